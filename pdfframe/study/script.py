"""A study as a plain Python script."""

import builtins
import keyword
import re
from typing import Any

from .steps import Step, without_off
from .text import output_of, plain

_OWN_NAMES = ("pf", "count", "Path", "folder")
_NEW_FOLDER = """
# Each run writes into a new folder, so that no earlier result is replaced.
folder = next(Path(f"results-{n}") for n in count(1) if not Path(f"results-{n}").exists())"""


class _Code(str):
    """Text that appears unquoted within the repr of a list or dict."""

    __repr__ = str.__str__


def as_python(steps: dict[str, Step], outputs: dict[str, Any]) -> str:
    variables: dict[str, _Code] = {}
    for name in steps:
        word = re.sub(r"\W|^(?=\d)|^$", "_", name, flags=re.ASCII)
        while keyword.iskeyword(word) or word in (
            *vars(builtins),
            *_OWN_NAMES,
            *variables.values(),
        ):
            word += "_"
        variables[name] = _Code(word)

    def call(verb: str, positional: list[Any], options: dict[str, Any]) -> str:
        usable = {k: v for k, v in options.items() if k.isidentifier() and not keyword.iskeyword(k)}
        words = [*map(repr, positional), *(f"{k}={v!r}" for k, v in usable.items())]
        others = {k: v for k, v in options.items() if k not in usable}
        return f"pf.{verb}({', '.join(words + ([f'**{others!r}'] if others else []))})"

    lines = ["from itertools import count", "from pathlib import Path", ""] if outputs else []
    lines += ["import pdfframe as pf", ""]
    steps, passed = without_off({name: step.mapped(plain) for name, step in steps.items()})
    variables |= {name: variables.get(other or "", _Code(None)) for name, other in passed.items()}
    for name, step in steps.items():
        lines.append(f"{variables[name]} = {call(step.do, *step.arguments(variables.get))}")
        if step.do in ("fit", "compare", "analyse"):
            lines.append(f"print({name + ':'!r}, pf.summary({variables[name]}))")
    lines += [_NEW_FOLDER] if outputs else []
    for file, given in plain(outputs).items():
        name, options = output_of(given)
        saving = call("save", [variables[name], _Code(f"folder / {file!r}")], options)
        lines.append(f"print('Wrote', {saving})")
    return "\n".join(lines) + "\n"
