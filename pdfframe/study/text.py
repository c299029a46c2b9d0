"""Studies as text: the YAML file, and the steps in a result's provenance."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from ..datasets.catalog import catalog
from ..framework.errors import InputError, unknown
from ..framework.files import atomic, expanded
from ..framework.kinds import check
from ..framework.provenance import describe
from ..framework.yaml_files import check_fields, read_yaml, yaml_text
from .steps import OFF, Step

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
    fields = ("format", "title", "adaptive", "steps", "outputs")
    content = check_fields("A study", read_yaml(path), fields)
    if not isinstance(adaptive := content.get("adaptive", False), bool):
        raise InputError(f"`adaptive` is true or false, not {adaptive!r}.")
    if content.get("format", FORMAT_VERSION) not in (FORMAT_VERSION, str(FORMAT_VERSION)):
        raise InputError(f"Its format is {content['format']!r}; this pdfframe reads format 1.")
    steps, outputs = content.get("steps"), content.get("outputs") or {}
    if not isinstance(steps, dict) or not steps or not isinstance(outputs, dict):
        raise InputError("A study needs `steps`. They, and any `outputs`, are mappings from names.")
    steps = {str(name): _tidied(name, step) for name, step in steps.items()}
    outputs = {str(file): _name(given) for file, given in outputs.items()}
    check_outputs(outputs, steps)
    title = str(content.get("title") or "")
    return {"title": title, "adaptive": adaptive, "steps": steps, "outputs": outputs}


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


def plain(value: Any) -> Any:
    """A value as text can hold it."""
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if value is None or isinstance(
        value, str | int | float | np.generic | np.ndarray | os.PathLike
    ):
        return describe(value.item() if isinstance(value, np.generic) else value)
    raise InputError(f"A {type(value).__name__} cannot be written down. Make it a step of its own.")


def as_yaml(heading: dict[str, Any], steps: dict[str, Step], outputs: dict[str, Any]) -> str:
    written = {name: step.as_mapping() for name, step in steps.items()}
    content = {"format": FORMAT_VERSION, **heading, "steps": written, "outputs": outputs}
    return yaml_text(plain({name: value for name, value in content.items() if value}))


def write(
    path: Path,
    heading: dict[str, Any],
    steps: dict[str, Step],
    outputs: dict[str, Any],
    overwrite: bool,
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
        scratch.write_text(as_yaml(heading, steps, outputs), encoding="utf-8")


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
