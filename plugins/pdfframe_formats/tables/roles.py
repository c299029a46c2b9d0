"""Which part each column of a table of measurements plays."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import pdfframe as pf

from ..questions import ask
from ..sheets.sheet import Sheet, coordinate_name
from .error_columns import ErrorColumn, parse_error
from .spellings import meaning

_SPEAKS_OF_PERCENT = re.compile(
    r"[^\d\s%][ \t]*(%|per ?cent)|\b(relative|fractional) (err|unc)|\bare (relative|fraction)", re.I
)


@dataclass
class Columns:
    """The header of each role, the errors by header, and the labels' headers by name."""

    roles: dict[str, str] = field(default_factory=dict)
    errors: dict[str, ErrorColumn] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)


def sort_columns(
    sheet: Sheet, kept: set[str], known: Mapping[str, ErrorColumn], needs_error: bool
) -> Columns:
    """Give each column its part. One with numbers and no part may be an error, so it stops."""
    found = Columns()
    has_value = any(meaning(name).role == "value" for name in sheet.columns.keys() - kept)
    strangers = []
    for header in sheet.columns:
        role = "" if header in known else meaning(header).role if header else "index"
        role = role if role != "sigma" else "" if has_value else "value"
        if header in kept or header.startswith("label:") or role == "label":
            found.labels[coordinate_name(header.removeprefix("label:"))] = header
        elif role:
            if found.roles.setdefault(role, header) != header:
                raise pf.InputError(
                    f"{sheet.origin}: both {found.roles[role]!r} and {header!r} give the {role}. "
                    "Leave one out with ignore=."
                )
        elif error := known.get(header) or parse_error(header):
            found.errors[header] = error
        elif sheet.is_numeric(header) or sheet.holds_errors(header):
            strangers.append(header)
        else:
            found.labels[coordinate_name(header)] = header
    problems = [] if "value" in found.roles else ["no column holds the value"]
    problems += ["no column holds an error"] if needs_error and not found.errors else []
    if strangers:
        listed = ", ".join(map(repr, strangers[:12])) + (", …" if strangers[12:] else "")
        problems.append(f"these columns are not understood, and may be errors: {listed}")
    if not problems:
        return found
    message = (
        f"{sheet.origin}, header: {'; '.join(problems)}. Known names include x, q2, y, value, "
        "stat, uncor, cor:NAME and norm, with % for percent. Rename columns with columns=, keep "
        "them with labels= or drop them with ignore=. If these are not measurements, load them "
        'with format="table".'
    )
    if len(problems) > 1 or not strangers:
        raise pf.InputError(message)
    question = f"Which of the columns {listed} are not errors, and can be kept as labels?"
    raise ask(message, question, "labels")


def heed_notes(sheet: Sheet, errors: Mapping[str, ErrorColumn], unmarked: list[str]) -> None:
    """Refuse errors with no unit in their names, if a title or comment may put them in percent."""
    for note in filter(_SPEAKS_OF_PERCENT.search, sheet.notes if unmarked else ()):
        words = set(re.findall(r"[a-z]+", note.casefold()))
        named = [
            h for h, e in errors.items() if any(w.startswith(e.name[:4].casefold()) for w in words)
        ]
        if not named or "all" in words or set(named) & set(unmarked):
            raise ask(
                f"{sheet.origin}: the line {note.strip()[:80]!r} speaks of percent, but the name "
                f"of the error {unmarked[0]!r} does not. Name it '{unmarked[0]} %' or "
                f"'{unmarked[0]} abs', or set errors_in=.",
                f"The file says {note.strip()[:80]!r}. In which unit is the error {unmarked[0]!r}?",
                "errors_in",
            )
