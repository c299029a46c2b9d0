"""The process role: the physics that leads from evolved PDFs to one kind of measurement."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import xarray as xr

from ..framework.errors import InputError
from ..framework.kinds import Array
from ..framework.plugin import Options, Plugin
from ..framework.registry import registry
from .operator import Operator

#: The labels of some points, each an array along them.
Points = Mapping[str, Array]


@dataclass(frozen=True)
class Qcd:
    """What a process knows of the PDFs that its operator will meet, be they fitted or published."""

    #: The `pf.Theory`, for its order, scheme and scales.
    theory: Any
    mc: float
    mb: float
    #: α_s, and the number of active quarks, at each Q in GeV.
    alphas: Callable[[Array], Array]
    flavours: Callable[[Array], Array]
    #: Where the PDFs are known.
    x_min: float
    q_min: float
    q_max: float


@dataclass(frozen=True)
class Axis:
    """How to plot one dataset: against the label `along`, a curve for each value of `series`."""

    along: str = "row"
    title: str = "Point"
    log: bool = False
    series: tuple[str, ...] = ()


class Process(Plugin):
    """Predicts the points whose label `process` is among its `names`.

    Its options become options of every theory, or of cuts and fits where it lists them so.
    """

    role = "process"
    names: ClassVar[tuple[str, ...]] = ()
    #: Processes are asked in falling order, so a higher one can take points from a built-in.
    priority: ClassVar[int] = 0
    #: The labels that an operator rests on. It gets those that the data have, and no others.
    labels: ClassVar[tuple[str, ...]] = ()
    #: The options that `keeps` reads. None must lift each.
    cut_options: ClassVar[tuple[str, ...]] = ()
    #: The options that `parameters` and an operator's `factors` read.
    fit_options: ClassVar[tuple[str, ...]] = ()
    #: Names for `pf.evaluate`, such as F2p, each with the labels of such a point bar x and q2.
    quantities: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    #: Set this to keep FK tables on disk. Edits to the class's folder renew them.
    revision: ClassVar[int | None] = None

    @classmethod
    def claims(cls, name: object) -> bool:
        return name in cls.names

    @classmethod
    def check_beside(cls, others: Iterable[Any]) -> None:
        """Options of one name are one option, so another default would change the other's fits."""
        for other in others:
            for name, theirs in other.declared().items():
                if name in cls.declared() and cls.declared()[name].default != theirs.default:
                    raise InputError(
                        f"The process {other.key} has an option {name} too, with another default. "
                        f"Give that of {cls.key} another name."
                    )

    def operator(self, points: Points, qcd: Qcd) -> Operator:
        """The weights on the PDFs for these points. Leave long work to its `terms`."""
        raise NotImplementedError

    def obstacles(self, points: Points, qcd: Qcd) -> dict[str, Array]:
        """Each reason why a point may not be predicted, and whether it applies to each point."""
        return {}

    def parts(self, points: Points) -> Array | None:
        """A name for each point, if some are better held in FK tables of their own."""
        return None

    def parameters(self) -> dict[str, Any]:
        """A `pf.Free` for each parameter of its own that a fit varies, by name."""
        return {}

    def keeps(self, points: Points) -> Array | bool:
        """Whether each point passes the cuts."""
        return True

    def faults(self, points: Points) -> Iterator[tuple[str, Array, Array]]:
        """Rules that any measurement obeys: the words, the values, and which of them are good."""
        return iter(())

    def images(self, points: Points) -> Points:
        """`x` and `mu` at which each point probes the PDFs, and `x2` if it probes two."""
        return {}

    def axis(self, points: Points) -> Axis:
        """How to plot the points of one dataset."""
        return Axis()

    def describe(self, point: Mapping[str, Any]) -> str:
        """One point in a few words, for messages."""
        return str(point.get("process", self.key))

    @classmethod
    def options_for(cls, place: str) -> dict[str, Any]:
        """The Params that appear among the options of a "theory", a "cut" or a "fit"."""
        places = dict.fromkeys(cls.cut_options, "cut") | dict.fromkeys(cls.fit_options, "fit")
        return {n: p for n, p in cls.declared().items() if places.get(n, "theory") == place}

    @classmethod
    def given(cls, *hosts: Any) -> "Process":
        """With the options that a theory, cuts or a fit's settings hold for it."""
        held = {n: getattr(h, n) for h in hosts for n in cls.declared() if hasattr(h, n)}
        return cls(**held)


class WithProcessOptions(Options):
    """Options that also hold those of every process, for the `places` named."""

    places: ClassVar[tuple[str, ...]] = ()

    def __init__(self, **options: Any) -> None:
        borrowed = self.of_processes()
        given = {name: options.pop(name) for name in borrowed if name in options}
        super().__init__(**options)
        for name, option in borrowed.items():
            setattr(self, name, option.default)
        for process in registry().plugins("process").values():
            if own := {name: given[name] for name in process.declared() if name in given}:
                checked = process(**own)
                for name in own:
                    setattr(self, name, getattr(checked, name))

    @classmethod
    def of_processes(cls) -> dict[str, Any]:
        """The Params that processes add."""
        processes = registry().plugins("process").values()
        return {
            name: option
            for place in cls.places
            for process in processes
            for name, option in process.options_for(place).items()
        }

    @classmethod
    def declared(cls) -> dict[str, Any]:
        return cls.of_processes() | super().declared()


class Labels(Mapping[str, Array]):
    """The labels of some of the points, each fetched when it is first read."""

    def __init__(self, data: xr.Dataset, rows: Any = slice(None)) -> None:
        along = {str(name): data.variables[name] for name in data.coords}
        self._variables = {name: v for name, v in along.items() if v.dims == ("point",)}
        self._rows, self._read = rows, dict[str, Array]()

    def __getitem__(self, name: str) -> Array:
        if name not in self._read:
            self._read[name] = self._variables[name].values[self._rows]
        return self._read[name]

    def __contains__(self, name: object) -> bool:
        return name in self._variables

    def __iter__(self) -> Iterator[str]:
        return iter(self._variables)

    def __len__(self) -> int:
        return len(self._variables)


def by_process(data: xr.Dataset) -> dict[Any, Array]:
    """Whether each point belongs to each process class; under None, to no process."""
    names = data.variables["process"].values if "process" in data.variables else None
    left = np.ones(data.sizes["point"], bool)
    found: dict[Any, Array] = {}
    if names is None:
        return {None: left}
    for name in set(names[np.r_[True, names[1:] != names[:-1]][: len(names)]].tolist()):
        owner = registry().claimant("process", name)
        found[owner] = found.get(owner, ~left) | (names == name)
    return dict(sorted(found.items(), key=lambda item: item[1].argmax()))


def governed(kind: Any, claims: dict[Any, Array], data: xr.Dataset, ask: Any) -> Iterator[Any]:
    """The rows and `ask(labels)` for a process's own points, and for those of no process.

    The second answer to every process whose labels they have, or a typo would spare them all.
    """
    for owner in (owner for owner in (kind, None) if owner in claims):
        try:
            yield np.flatnonzero(claims[owner]), ask(Labels(data, claims[owner]))
        except KeyError as lacking:
            if owner is not None:
                raise InputError(f"The process {kind.key} needs the label {lacking}.") from None


def with_images(data: xr.Dataset) -> xr.Dataset:
    """With the labels `x`, `mu` and perhaps `x2`: where each point probes the PDFs."""
    own = Labels(data)
    columns = {
        name: own[name].astype(float)
        for name in ("x", "x2", "mu")
        if name in own and own[name].dtype.kind in "iuf"
    }
    for kind, rows in by_process(data).items():
        points = Labels(data, rows)
        images = kind().images(points) if kind else {}
        if not kind and "q2" in own and "mu" not in own:
            images = {"mu": np.sqrt(points["q2"])}
        for name, values in images.items():
            columns.setdefault(name, np.full(len(rows), np.nan))[rows] = values
    return data.assign_coords({name: ("point", values) for name, values in columns.items()})


def axis_of(data: xr.Dataset) -> Axis:
    """How to plot the points of one dataset."""
    kind, rows = next(iter(by_process(data).items()))
    return kind().axis(Labels(data, rows)) if kind else Axis()
