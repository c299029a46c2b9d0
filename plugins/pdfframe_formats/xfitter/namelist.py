"""The layout of xFitter's files: a Fortran namelist, then rows of numbers."""

import re
from pathlib import Path

import pdfframe as pf

from ..sheets.cells import to_number
from ..sheets.rows import as_lines, parse_rows
from ..sheets.sheet import MAX_COLUMNS, Sheet, check_size
from ..text import read_text

_TOKEN = re.compile(
    r"""!.*|(?P<key>[a-z]\w{0,40})\s*(?:\(\s*(?P<index>\d{1,5})\s*\))?\s*=|(?P<end>&end\b|/)"""
    r"""|(?:(?P<times>\d{1,9})\*)?(?P<value>"[^"]*"|'[^']*'|[^\s,!/]+)""",
    re.IGNORECASE,
)


def opens(group: str, line: str) -> bool:
    return "&" in line and bool(re.match(rf"\s*&{group}\b", line, re.IGNORECASE))


class Namelist:
    """The fields of one group, by their names in lower case, and the rows below it."""

    def __init__(self, path: Path, group: str) -> None:
        self.path, self.group = path, group
        self.lines = read_text(path).rstrip().split("\n")
        fields, self.end = self._parse()
        self.fields = {name: values for name, values in fields.items() if any(values)}

    def _parse(self) -> tuple[dict[str, list[str]], int]:
        start = next((n for n, line in enumerate(self.lines) if opens(self.group, line)), None)
        if start is None:
            raise pf.InputError(f"{self.path} has no &{self.group} namelist.")
        fields: dict[str, list[str]] = {}
        values: list[str] = []
        place = 0
        for number, line in enumerate(self.lines[start:], start + 1):
            for token in _TOKEN.finditer(line):
                if token["end"]:
                    return fields, number
                if token["key"]:
                    values = fields.setdefault(token["key"].lower(), [])
                    place = max(int(token["index"] or 1) - 1, 0)
                elif token["value"]:
                    times = int(token["times"] or 1)
                    if place + times > MAX_COLUMNS or len(fields) > 100:
                        raise pf.InputError(
                            f"{self.path}, line {number}: the namelist is too long."
                        )
                    values += [""] * (place - len(values))
                    values[place : place + times] = [token["value"].strip("\"'").strip()] * times
                    place += times
        raise self.refusal(f"&{self.group} has no end. The file is cut off.")

    def refusal(self, problem: str) -> pf.InputError:
        return pf.InputError(f"{self.path}: {problem}")

    def all(self, name: str) -> list[str]:
        return self.fields.get(name.lower(), [])

    def first(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    def required(self, name: str) -> list[str]:
        if not self.all(name):
            raise self.refusal(f"&{self.group} does not give {name}.")
        return self.all(name)

    def number(self, name: str, text: str) -> float:
        number = to_number(text, ".")
        if number is None or not abs(number) < 1e300:
            raise self.refusal(f"{name} must be a number, but it is {text!r}.")
        return number

    def count(self, name: str) -> int:
        count = self.number(name, self.required(name)[0])
        if count < 1:
            raise self.refusal(f"{name} must be positive.")
        return int(count)

    def logicals(self, name: str) -> list[bool]:
        letters = [entry.lstrip(".")[:1].lower() for entry in self.all(name)]
        if set(letters) - {"t", "f"}:
            raise self.refusal(f"each entry of {name} must be true or false.")
        return [letter == "t" for letter in letters]

    def rows(self, count: int, counted_by: str, names: list[str]) -> Sheet:
        """The rows that are neither comments nor in further namelists, such as &PlotDesc."""
        rows, numbers, inside = [], [], False
        for number, line in enumerate(self.lines[self.end :], self.end + 1):
            text = line.strip().lower()
            if inside or text.startswith("&"):
                inside = not re.search(r"(&end|^/|\s/)\s*(![^']*)?$", text)
            elif text.strip(",\x1a") and text[0] not in "*!#":
                rows.append(text.partition("!")[0].replace(",", " "))
                numbers.append(number)
        if len(rows) != count:
            raise self.refusal(
                f"{counted_by} is {count}, but there are {len(rows)} rows. The file is cut off, "
                "or was edited."
            )

        def where(row: int) -> str:
            return f"{self.path}, line {numbers[row]}"

        # Fortran reads as many cells as it is told to, and leaves the rest of the row.
        width = max(len(names), min(len(row.split()) for row in rows))
        check_size(self.path, count, width)
        arrays, _ = parse_rows(as_lines("\n".join(rows)), None, width, where, ".")
        return Sheet(str(self.path), "", dict(zip(names, arrays, strict=False)), where, ".")
