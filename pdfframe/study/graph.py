"""A lazy, reactive graph of steps. The app, the command line and notebooks all run this."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from itertools import count
from pathlib import Path
from typing import Any

import param
import xarray as xr

from ..datasets.io import save, writer_for
from ..framework.errors import Cancelled, InputError, PdfframeError, unknown
from ..framework.files import check_writable, expanded
from ..framework.kinds import kind_of
from . import text
from .keys import identity, keys_of, located, texts_in
from .references import Bindings, references_in, resolved
from .results import Results
from .runner import Runner
from .script import as_python
from .steps import Step, ancestors, check_used

MAX_STEPS = 200
_serial = count()


class Study:
    """Named steps, each computed when it is asked for and again only if what it rests on changed.

    A step is a mapping: `do` names a verb, `input` an earlier step, `using` a plugin, and the other
    keys are options, any of which may be another step's result, as `{"step": name}`. An option
    may also be a widget, a Param or an `rx`, which the study then follows.
    """

    def __init__(
        self,
        steps: Mapping[str, Any] | None = None,
        title: str = "",
        outputs: dict[str, Any] | None = None,
        folder: Path | None = None,
        adaptive: bool = False,
    ) -> None:
        self.title = title
        #: For each file that `run` writes, the step to save or a mapping with `step` and options.
        self.outputs = dict(outputs or {})
        #: The paths in these first steps are relative to it; those given later are not.
        self.folder = folder and Path(folder).absolute()
        #: Whether a step that cannot take its input hands it on, where it would else fail.
        self.adaptive = adaptive
        self._steps = _ordered({name: resolved(step) for name, step in (steps or {}).items()})
        self._written = frozenset(texts_in(self.steps))
        self._bindings = Bindings(self._follow)
        self._bindings.bind({name: references_in(step) for name, step in (steps or {}).items()})
        self._signals: dict[str, _Signal] = {}
        self._provided: dict[str, tuple[int, Any]] = {}
        self._results = Results()
        self._runner: Runner | None = None
        self._watchers: list[Callable[[Any], None]] = []

    @classmethod
    def open(cls, source: str | os.PathLike[str]) -> "Study":
        """Read a study file, or a study that a catalog names."""
        path = text.find(source)
        try:
            return cls(**text.read(path), folder=path.parent)
        except InputError as error:
            named = os.fspath(path) in str(error)
            raise InputError(str(error) if named else f"{path}: {error}") from None

    @classmethod
    def behind(cls, result: xr.Dataset) -> "Study":
        """The study whose last step, "result", makes a result again from its provenance."""
        return cls(text.steps_behind(result))

    @property
    def steps(self) -> dict[str, dict[str, Any]]:
        """The steps as a study file has them, each after those it needs."""
        return {name: step.as_mapping() for name, step in self._steps.items()}

    @property
    def graph(self) -> dict[str, Step]:
        """The steps as records, each after those it needs."""
        return dict(self._steps)

    def __iter__(self) -> Iterator[str]:
        return iter(self._steps)

    def add(self, name: str, do: str, input: str | None = None, /, **options: Any) -> None:
        """Add a step, or replace the one of this name."""
        self.update({name: {"do": do, **({"input": input} if input else {}), **options}})

    def set(self, name: str, /, **options: Any) -> None:
        """Change some options of a step. A plain value takes the place of a reference."""
        bound = self._bindings.of_step.get(name, {})
        self.update({name: self._step(name).changed(bound | options)})

    def update(self, steps: Mapping[str, Any]) -> None:
        """Add or replace steps, or with None remove them, as one change."""
        before = self._replace(steps)
        self._bindings.bind({name: references_in(step) for name, step in steps.items()})
        self._announce(before)

    def provide(self, name: str, value: Any, step: Any = None) -> None:
        """Let `value` be a step's result until the step changes. `step` says how files make it."""
        before = self._replace({name: step or Step("load", using=name)})
        self._bindings.bind({name: {}})
        self._provided = {**self._provided, name: (next(_serial), value)}
        self._announce(before)

    def restore(self, snapshot: "Study") -> None:
        """Go back to the steps and the provided results of a snapshot."""
        before = self.keys()
        self._bindings.bind({name: {} for name in self._steps})
        self._steps, self._provided = snapshot._steps, snapshot._provided
        self._announce(before)

    def rx(self, name: str, background: bool = False) -> Any:
        """A step's result as a `param.rx`, which follows all that the step rests on.

        In the `background`, a change cancels the work before it, and the last result stays
        until the next is there.
        """
        self._step(name)
        if background:
            self._runner = self._runner or Runner(self, slow_steps_wait=False)
            return self._runner.rx(name)
        signal = self._signals.setdefault(name, _Signal())
        return param.rx(param.bind(lambda _: self[name], signal.param.outdated))

    def watch(self, callback: Callable[[Any], None]) -> None:
        """Call `callback(names)` with the steps that go out of date at each change."""
        self._watchers.append(callback)

    def snapshot(self) -> "Study":
        """A copy that later changes do not reach, and that shares the results made so far."""
        copy = Study(None, self.title, self.outputs, self.folder, self.adaptive)
        copy._steps, copy._provided = self._steps, self._provided
        copy._results, copy._written = self._results, self._written
        return copy

    def copy(self, steps: Mapping[str, Any], adaptive: bool = False) -> "Study":
        """A study of other steps, with this one's title, folder and provided results."""
        copy = Study(steps, self.title, folder=self.folder, adaptive=adaptive)
        copy._provided = {name: value for name, value in self._provided.items() if name in steps}
        copy._written = self._written
        return copy

    def for_visitor(self, steps: Mapping[str, Any]) -> "Study":
        """An adaptive study of some of these steps. Such studies make equal results only once."""
        copy = self.copy(steps, adaptive=True)
        copy._results = Results(scope=(self.folder, Path.cwd()))
        return copy

    def key(self, name: str) -> str:
        """A digest of a step and of all it rests on."""
        self._step(name)
        return self.keys(ancestors(self._steps, [name]))[name]

    def keys(self, names: list[str] | None = None) -> dict[str, str]:
        """The `key` of each step."""
        steps = {name: self._steps[name] for name in names or self._steps}
        return keys_of(steps, {name: p[0] for name, p in self._provided.items()}, self._located)

    def ready(self, name: str, key: str | None = None) -> bool:
        """Whether the step's result is at hand."""
        return name in self._provided or self._results.has(name, key or self.key(name))

    def adapted(self, name: str, results: Mapping[str, Any]) -> Step:
        """The step as it is run, if its input is among these results."""
        step = self._steps[name]
        if not self.adaptive or step.input is None or step.input not in results:
            return step
        fits = [o for o in step.needs[1:] if self._steps[o].do == "fit" and o in results]
        lacks_a_fit = step.do == "analyse" and any(kind_of(results[o]) != "fit" for o in fits)
        return step.suited_to(None if lacks_a_fit else results[step.input])

    def result(self, name: str, keys: Mapping[str, str]) -> Any:
        """`study[name]`, for a caller that has the keys already."""
        if name in self._provided:
            return self._provided[name][1]

        def make() -> Any:
            inputs = {other: self.result(other, keys) for other in self._steps[name].needs}
            with _within(f"Step {name}"):
                return self._located(self.adapted(name, inputs)).run(inputs)

        return self._results.get(name, keys[name], make, self._steps)

    def __getitem__(self, name: str) -> Any:
        self._step(name)
        keys, needed = self.keys(ancestors(self._steps, [name])), {name}
        for other in reversed(keys):
            if other in needed and not self.ready(other, keys[other]):
                needed.update(self._steps[other].needs)
        # The earliest goes first, so that a long chain needs no deep recursion.
        return [self.result(other, keys) for other in keys if other in needed][-1]

    def check(self) -> None:
        """Refuse a mistyped plugin, option or output now, and not after the steps before it."""
        for name, step in self._steps.items():
            with _within(f"Step {name}"):
                step.check_names()
        check_used(self._steps)
        text.check_outputs(self.outputs, self._steps)
        for file, given in self.outputs.items():
            with _within(f"Output {file}"):
                options = text.output_of(given)[1]
                writer_for(Path(file), options.pop("format", None))(**options)

    def run(self, folder: str | os.PathLike[str], overwrite: bool = False) -> list[Path]:
        """Write the outputs into a folder."""
        self.check()
        plan = {expanded(folder) / file: given for file, given in self.outputs.items()}
        for path in plan:
            check_writable(path, overwrite)
        for path, given in plan.items():
            name, options = text.output_of(given)
            result = self[name]
            with _within(f"Output {path.name}"):
                save(result, path.absolute(), overwrite=overwrite, **options)
        return list(plan)

    def to_yaml(self) -> str:
        """The text of the study's file."""
        return text.as_yaml(self._heading(), self._steps, self.outputs)

    def to_python(self) -> str:
        """A script that takes the same steps."""
        return as_python(self._all_located(), self.outputs)

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Write the study's file."""
        text.write(expanded(path), self._heading(), self._all_located(), self.outputs, overwrite)

    def __repr__(self) -> str:
        lines = [f"Study {self.title}".strip()]
        for name, step in self._steps.items():
            what = " ".join(str(word) for word in (step.do, step.input, step.using) if word)
            lines.append(f"  {'●' if self.ready(name) else '○'} {name}: {what}")
        return "\n".join(lines)

    def _heading(self) -> dict[str, Any]:
        return {"title": self.title, "adaptive": self.adaptive}

    def _step(self, name: str) -> Step:
        if name not in self._steps:
            raise unknown("step", name, self._steps)
        return self._steps[name]

    def _follow(self, values: dict[str, dict[str, Any]]) -> None:
        self._announce(self._replace({n: self._steps[n].changed(v) for n, v in values.items()}))

    def _replace(self, steps: Mapping[str, Any]) -> dict[str, str]:
        """Put these steps in place, and return the keys as they were."""
        merged = {**self._steps, **{name: resolved(step) for name, step in steps.items()}}
        ordered = _ordered({name: step for name, step in merged.items() if step is not None})
        before = self.keys()
        self._provided = {
            name: value
            for name, value in self._provided.items()
            if name in ordered and identity(ordered[name]) == identity(self._steps[name])
        }
        self._steps = ordered
        return before

    def _located(self, step: Step) -> Step:
        return located(step, self.folder, self._written)

    def _all_located(self) -> dict[str, Step]:
        return {name: self._located(step) for name, step in self._steps.items()}

    def _announce(self, before: dict[str, str]) -> None:
        self._results.keep_only(self._steps)
        changed = {name for name, key in self.keys().items() ^ before.items()}
        for callback in self._watchers if changed else ():
            callback(changed)
        for name in self._steps:
            if name in changed and name in self._signals:
                self._signals[name].param.trigger("outdated")


class _Signal(param.Parameterized):
    outdated = param.Event(doc="Fires when the result of a step goes out of date.")


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except Cancelled:
        raise
    except PdfframeError as error:
        raise type(error)(f"{place}: {error}") from None
    except Exception as error:
        error.add_note(place)
        raise


def _ordered(given: Mapping[str, Any]) -> dict[str, Step]:
    """The checked steps, in their own order as far as their needs allow."""
    if len(given) > MAX_STEPS:
        raise InputError(f"A study may have {MAX_STEPS} steps, and this one has {len(given)}.")
    steps = {name: Step.of(name, step) for name, step in given.items()}
    for name, step in steps.items():
        for other in (other for other in step.needs if other not in steps):
            raise InputError(f"Step {name}: {unknown('step', other, steps)}")
    graph = {name: step.needs for name, step in steps.items()}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        raise InputError(f"Steps need each other: {' → '.join(error.args[1])}.") from None
    ordered: dict[str, Step] = {}

    def place(name: str) -> None:
        if name not in ordered:
            for other in graph[name]:
                place(other)
            ordered[name] = steps[name]

    for name in steps:
        place(name)
    return ordered
