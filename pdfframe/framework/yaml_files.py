"""Users' YAML files: read within limits, with errors that name the line, and written back."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from .errors import InputError, unknown

MAX_YAML_BYTES = 10_000_000
MAX_YAML_DEPTH = 30


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Safe YAML with plain decimal numbers, which refuses a repeated key."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"{key.value!r} is given twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    """Quotes the text that `_Loader`, or any other, would read as something else."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


# YAML 1.1 reads 1e-3 as text, 010 as eight, the point 544:25 as a time, and 2024-1-2 as a date.
_TAG = "tag:yaml.org,2002:"
_NUMBERS = {
    "int": r"[-+]?[0-9]+$",
    "float": r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$|[-+]?\.(?i:inf)$|\.(?i:nan)$",
}
_Loader.yaml_implicit_resolvers = {
    first: [rule for rule in rules if rule[0] in (f"{_TAG}bool", f"{_TAG}null")]
    for first, rules in _Loader.yaml_implicit_resolvers.items()
}
for _kind, _pattern in _NUMBERS.items():
    for _class in _Loader, _Dumper:
        _class.add_implicit_resolver(_TAG + _kind, re.compile(_pattern), "-+.0123456789")
_Loader.add_constructor(f"{_TAG}int", lambda _, node: int(node.value))


def yaml_text(content: Any) -> str:
    """YAML that `parse_yaml` reads as `content`."""
    text = yaml.dump(
        content,
        None,
        _Dumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=100,
    )
    return str(text)


@contextmanager
def as_utf8(origin: object) -> Iterator[None]:
    """Explain a failure to decode the text of `origin`."""
    try:
        yield
    except UnicodeError:
        raise InputError(f"{origin} is not UTF-8 text. Save it again as UTF-8.") from None


def read_yaml(path: Path) -> Any:
    """Parse a user's YAML file."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    if not os.access(path, os.R_OK):
        raise InputError(f"{path} cannot be read: permission denied.")
    if path.stat().st_size > MAX_YAML_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_YAML_BYTES:,} bytes.")
    with as_utf8(path):
        return parse_yaml(path.read_text(encoding="utf-8-sig"), str(path))


def parse_yaml(content: str, path: str) -> Any:
    """Parse YAML text that came from `path`. Aliases are refused: they can expand without bound."""
    try:
        depth = 0
        for event in yaml.parse(content, _Loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_YAML_DEPTH:
                raise InputError(f"{path} is nested more than {MAX_YAML_DEPTH} levels deep.")
            if isinstance(event, yaml.AliasEvent):
                raise InputError(f"{path}: write out the alias *{event.anchor} in full.")
        return yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        raise InputError(f"{path}{_problem(content, error)}.") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not YAML text: {error}") from None
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        # PyYAML lets these out for a value that does not suit its tag, like `!!int x`.
        raise InputError(f"{path} holds a value that cannot be read: {error}") from None


def _problem(content: str, error: yaml.MarkedYAMLError) -> str:
    if error.problem_mark is None:
        return f": {error.problem}"
    rows = content.split("\n")[: error.problem_mark.line + 1]
    # YAML notices a false blank on its own line or the next.
    for number, row in list(enumerate(rows, 1))[-2:]:
        if re.match(r" *\t", row):
            return f", line {number}: indent with spaces, not tabs"
        if "\xa0" in row:
            return f", line {number}: replace its no-break spaces with plain ones"
    shown = f", in {rows[-1].strip()[:60]!r}" if rows[-1].strip() else ""
    return f", line {len(rows)}: {error.problem}{shown}"


def check_fields(what: str, given: Any, known: tuple[str, ...]) -> dict[str, Any]:
    """The mapping `given` with its fields in lower case, if it has none outside `known`."""
    if not isinstance(given, dict):
        raise InputError(f"{what} must be a mapping with fields among: {', '.join(known)}.")
    fields: dict[str, Any] = {}
    for field, value in given.items():
        name = str(field).strip().lower()
        if name not in known:
            raise InputError(f"{what}: {unknown('field', field, known)}")
        if name in fields:
            raise InputError(f"{what}: {name!r} is given twice.")
        fields[name] = value
    return fields
