"""Deep-inelastic scattering as a process."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from functools import partial
from typing import Any

import numpy as np
import param

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import Axis, Linear, Operator, Points, Qcd

from .corrections import Deuteron, Twists
from .kinematics import HEAVY, LEPTONS, RATIO, VOCABULARY, Kinematics, obstacles
from .observables import parton_weights
from .scales import scale_obstacles

_BLOCK = 2000


def _cut(default: float | None, label: str, doc: str, top: float | None = None) -> Any:
    step = 0.01 if top else 0.5
    return param.Number(default, bounds=(0, top), step=step, allow_None=True, label=label, doc=doc)


class Dis(pf.Process):
    """Deep-inelastic scattering: structure functions and cross sections."""

    key = "dis"
    revision = 1
    libraries = ("adani", "hoppet")
    names, observables, targets = VOCABULARY.values()
    leptons = tuple(LEPTONS)
    labels = tuple(field.name for field in fields(Kinematics))
    cut_options = ("q2_min", "w2_min", "q2_max", "x_min", "x_max")
    fit_options = ("higher_twist", "deuteron_correction")
    #: Photon exchange, per nucleon.
    quantities = {  # noqa: RUF012
        f"{function}{letter}": {"process": "EM", "observable": function, "target": target}
        for function in ("F2", "FL")
        for letter, target in {"p": "proton", "n": "neutron", "d": "deuteron", "": "proton"}.items()
    }

    target_mass = param.Boolean(True, doc="Correct for the target's mass (Georgi and Politzer).")
    q2_min = _cut(3.5, "Q² min (GeV²)", "Least Q² of a DIS point, in GeV².")
    w2_min = _cut(12.5, "W² min (GeV²)", "Least W² of a DIS point, in GeV².")
    q2_max = _cut(None, "Q² max (GeV²)", "Greatest Q² of a DIS point, in GeV².")
    x_min = _cut(None, "x min", "Least x of a DIS point.", 1)
    x_max = _cut(None, "x max", "Greatest x of a DIS point.", 1)
    higher_twist = param.Boolean(False, doc="Fit 1/Q² terms of the proton's and deuteron's F2.")
    deuteron_correction = param.Boolean(False, doc="Fit the deuteron's nuclear correction in x.")

    def operator(self, points: Points, qcd: Qcd) -> Operator:
        if hasattr(qcd.theory, "coefficients"):
            raise pf.InputError(
                f"The theory {qcd.theory.key} has `coefficients`, which would be ignored: "
                "coefficient functions belong to a process."
            )
        own = Kinematics.of(points)
        rows, ratios = own.with_denominators(), own.observable == RATIO
        divisors = np.where(ratios, len(ratios) + np.cumsum(ratios) - 1, -1)
        corrections = [kind(rows) for kind in self._corrections()]

        def factors(values: dict[str, Array]) -> Array:
            return np.prod([correction(values) for correction in corrections], axis=0)

        return Operator(partial(self._terms, rows, qcd), divisors, factors if corrections else None)

    def _corrections(self) -> list[Any]:
        wanted = {Twists: self.higher_twist, Deuteron: self.deuteron_correction}
        return [kind for kind, on in wanted.items() if on]

    def _terms(self, rows: Kinematics, qcd: Qcd) -> Iterator[Linear]:
        by_scale = np.argsort(rows.q2)
        with pf.progress("Weighing the DIS points", len(by_scale)) as report:
            for start in range(0, len(by_scale), _BLOCK):
                block = by_scale[start : start + _BLOCK]
                weights = parton_weights(rows[block], qcd, self.target_mass)
                yield Linear(block, np.sqrt(rows.q2[block]), weights)
                report(start + len(block))

    def obstacles(self, points: Points, qcd: Qcd) -> dict[str, Array]:
        own = Kinematics.of(points)
        return obstacles(own, qcd) | scale_obstacles(own.q2, qcd)

    def parameters(self) -> dict[str, pf.Free]:
        return {n: free for kind in self._corrections() for n, free in kind.parameters.items()}

    def keeps(self, points: Points) -> Array:
        def given(name: str) -> Array:
            if name not in points:
                raise pf.InputError(
                    f"Cuts on x, Q² and W² need x and q2, and this dataset lacks {name}."
                )
            return points[name]

        # Written as failures, so that a point with no kinematics stays, and is refused by name.
        fails = []
        for name in "x", "q2":
            low, high = getattr(self, f"{name}_min"), getattr(self, f"{name}_max")
            fails += [] if low is None else [given(name) < low]
            fails += [] if high is None else [given(name) > high]
        if self.w2_min is not None:
            # Nuclei are cut as in NNPDF4.0, whose uncertainties they carry: on W² less M².
            mass = pf.PROTON_MASS * (points.get("target", "") != "nucleus")
            fails.append(given("q2") * (1 - given("x")) / given("x") + mass**2 < self.w2_min)
        return ~np.any(fails, axis=0)

    def faults(self, points: Points) -> Iterator[tuple[str, Array, Array]]:
        # Beside Q², x and y are kinematics. Elsewhere they may be anything.
        if (q2 := points.get("q2")) is None:
            return
        yield "Q² must be positive", q2, np.isfinite(q2) & (q2 > 0)
        if (x := points.get("x")) is not None:
            yield "x must lie in (0, 1]", x, (x > 0) & (x <= 1)
        if (y := points.get("y")) is not None:
            if y.dtype.kind not in "iuf":
                raise pf.InputError(f"y must be one number for each point, not {str(y[0])!r}.")
            yield "y must lie in [0, 1]", y, np.isnan(y) | ((y >= 0) & (y <= 1))

    def images(self, points: Points) -> Points:
        return {"mu": np.sqrt(points["q2"])} if "q2" in points else {}

    def axis(self, points: Points) -> Axis:
        observable = points.get("observable", np.array([""]))
        if np.isin(observable, list(HEAVY)).all():
            return Axis("x", "x", log=True, series=("q2",))
        # These are binned in x, y and the beam's energy, which is in proportion to Q².
        series = ("x", "y") if (observable == "dsigma_dxdy").all() else ("x",)
        return Axis("q2", "Q² (GeV²)", log=True, series=series)

    def describe(self, point: Mapping[str, Any]) -> str:
        return "{process} {observable} on {target}, x = {x:g}, Q² = {q2:g} GeV²".format(**point)
