"""Studies as text: the YAML file, a Python script, and the steps in a result's provenance."""

import builtins
import json
import keyword
import os
import re
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from ..datasets.catalog import catalog
from ..framework.errors import InputError, unknown
from ..framework.files import atomic, check_fields, expanded, read_yaml, yaml_text
from ..framework.kinds import check
from ..framework.provenance import describe
from .steps import OFF, Step, without_off

FORMAT_VERSION = 1
_STEP_FIELDS = ("do", "input", "using")


def find(source: str | os.PathLike[str]) -> Path:
    """The file of a study given by its path or by its name in a catalog."""
    path = expanded(source)
    if isinstance(source, str) and not os.path.isfile(path):  # noqa: PTH113  (never raises)
        studies = catalog().studies
        if source in studies:
            return studies[source]
        if not path.suffix and len(path.parts) < 2:
            raise unknown("study", source, studies)
    return path.absolute()


def read(path: Path) -> dict[str, Any]:
    """The title, steps and outputs in a study file."""
    content = check_fields("A study", read_yaml(path), ("format", "title", "steps", "outputs"))
    if content.get("format", FORMAT_VERSION) not in (FORMAT_VERSION, str(FORMAT_VERSION)):
        raise InputError(f"Its format is {content['format']!r}; this pdfframe reads format 1.")
    steps, outputs = content.get("steps"), content.get("outputs") or {}
    if not isinstance(steps, dict) or not steps or not isinstance(outputs, dict):
        raise InputError("A study needs `steps`. They, and any `outputs`, are mappings from names.")
    steps = {str(name): _tidied(name, step) for name, step in steps.items()}
    outputs = {str(file): _name(given) for file, given in outputs.items()}
    check_outputs(outputs, steps)
    return {"title": str(content.get("title") or ""), "steps": steps, "outputs": outputs}


def _name(given: Any) -> Any:
    return str(given) if type(given) is int else given


def _tidied(name: Any, step: Any) -> Any:
    """The step with `do`, its verb, `input` and `using` in lower case. Options keep theirs."""
    if not isinstance(step, dict):
        return step
    own = [key for key in step if str(key).lower() in _STEP_FIELDS]
    fields = check_fields(f"Step {name}", {key: step[key] for key in own}, _STEP_FIELDS)
    if isinstance(fields.get("do"), str):
        fields["do"] = fields["do"].lower()
    options = {key: value for key, value in step.items() if key not in own}
    return {key: _name(value) for key, value in fields.items()} | options


def output_of(given: Any) -> tuple[str, dict[str, Any]]:
    """The step that an output saves, and the options of `pf.save`."""
    options = dict(given) if isinstance(given, dict) else {"step": given}
    return str(options.pop("step", None)), options


def check_outputs(outputs: dict[str, Any], steps: dict[str, Any]) -> None:
    """Refuse outputs that name no step, leave the folder of results or replace each other."""
    seen = set()
    for file, given in outputs.items():
        path, (name, options) = Path(file), output_of(given)
        if path.anchor or ".." in path.parts or not path.parts:
            raise InputError(f"The output {file!r} would not lie within the folder of results.")
        if (folded := str(path).casefold()) in seen:
            raise InputError(f"The output {file} is given twice.")
        seen.add(folded)
        if name not in steps:
            raise InputError(f"Output {file}: {unknown('step', name, steps)}")
        for option in options:
            if option == "overwrite" or not isinstance(option, str):
                raise InputError(f"Output {file}: {option!r} cannot be set in a study.")


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if value is None or isinstance(
        value, str | int | float | np.generic | np.ndarray | os.PathLike
    ):
        return describe(value.item() if isinstance(value, np.generic) else value)
    raise InputError(f"A {type(value).__name__} cannot be written down. Make it a step of its own.")


def as_yaml(title: str, steps: dict[str, Step], outputs: dict[str, Any]) -> str:
    written = {name: step.as_mapping() for name, step in steps.items()}
    content = {"format": FORMAT_VERSION, "title": title, "steps": written, "outputs": outputs}
    return yaml_text(_plain({name: value for name, value in content.items() if value}))


def write(
    path: Path, title: str, steps: dict[str, Step], outputs: dict[str, Any], overwrite: bool
) -> None:
    """Files in the folder of `path`, or below, are named from there, so that it can be moved."""
    folder = path.absolute().parent

    def relative(value: Any) -> Any:
        if isinstance(value, list):
            return [relative(item) for item in value]
        if not isinstance(value, Path):
            return value
        if not (value := value.absolute()).is_relative_to(folder):
            return value
        name = value.relative_to(folder).as_posix()
        return f"./{name}" if name in catalog().entries or name.lower() == OFF else name

    steps = {name: step.mapped(relative) for name, step in steps.items()}
    with atomic(path, overwrite) as scratch:
        scratch.write_text(as_yaml(title, steps, outputs), encoding="utf-8")


class _Code(str):
    """Text that appears unquoted within the repr of a list or dict."""

    __repr__ = str.__str__


def as_python(steps: dict[str, Step], outputs: dict[str, Any]) -> str:
    variables: dict[str, _Code] = {}
    for name in steps:
        word = re.sub(r"\W|^(?=\d)|^$", "_", name, flags=re.ASCII)
        while keyword.iskeyword(word) or word in (*vars(builtins), "pf", *variables.values()):
            word += "_"
        variables[name] = _Code(word)

    def call(verb: str, positional: list[Any], options: dict[str, Any]) -> str:
        usable = {k: v for k, v in options.items() if k.isidentifier() and not keyword.iskeyword(k)}
        words = [*map(repr, positional), *(f"{k}={v!r}" for k, v in usable.items())]
        others = {k: v for k, v in options.items() if k not in usable}
        return f"pf.{verb}({', '.join(words + ([f'**{others!r}'] if others else []))})"

    lines = ["import pdfframe as pf", ""]
    steps, passed = without_off({name: step.mapped(_plain) for name, step in steps.items()})
    variables |= {name: variables.get(other or "", _Code(None)) for name, other in passed.items()}
    for name, step in steps.items():
        lines.append(f"{variables[name]} = {call(step.do, *step.arguments(variables.get))}")
    for file, given in _plain(outputs).items():
        name, options = output_of(given)
        lines.append(call("save", [variables[name], file], options))
    return "\n".join(lines) + "\n"


def steps_behind(result: xr.Dataset) -> dict[str, dict[str, Any]]:
    """The steps in a result's provenance. A step that occurs twice becomes one."""
    steps: dict[str, dict[str, Any]] = {}
    names: dict[str, str] = {}

    def unfold(value: Any, name: str | None = None) -> Any:
        if isinstance(value, list):
            return [unfold(item) for item in value]
        if not isinstance(value, dict):
            return value
        if value.keys() == {"object"}:
            raise InputError(f"This result cannot be made again: it rests on {value['object']}.")
        if value.keys() != {"made_by"}:
            return {key: unfold(item) for key, item in value.items()}
        record = value["made_by"]
        step, source = {"do": record["do"]}, unfold(record.get("input"))
        if isinstance(source, dict) and record["do"] != "load":
            step["input"] = source["step"]
        if using := record.get("using") or (record["do"] == "load" and source):
            step["using"] = using
        step |= {key: unfold(item) for key, item in record["options"].items()}
        text = json.dumps(step)
        if text not in names:
            same = sum(other["do"] == step["do"] for other in steps.values())
            names[text] = name or step["do"] + (f"_{same + 1}" if same else "")
            steps[names[text]] = step
        return {"step": names[text]}

    try:
        unfold(describe(check(result)), "result")
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise InputError("This result cannot be made again: its provenance is damaged.") from None
    return steps
