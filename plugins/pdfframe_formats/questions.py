"""Refusals that a reader's options can settle, in a form that the app can ask about."""

from collections.abc import Mapping, Sequence

import pdfframe as pf


def ask(
    message: str, question: str, *options: str, choices: Mapping[str, Sequence[str]] | None = None
) -> pf.InputError:
    """The error has `missing` options, a `question` free of Python, and the file's `choices`."""
    error = pf.InputError(message)
    vars(error).update(missing=list(options), question=question, choices=dict(choices or {}))
    return error
