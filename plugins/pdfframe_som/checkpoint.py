"""A run's state in a file of plain arrays, with enough of the problem to know it again."""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

import pdfframe as pf

from .families import Families
from .generation import State

_ARRAYS = ("best", "anchor", "history", "records", "living", "parents", "codes")


class Checkpoint:
    """The file of one run. It never replaces a file that belongs to anything else."""

    def __init__(self, path: Any, problem: pf.Problem, settings: dict[str, Any]) -> None:
        self._path, self._settings = Path(path).expanduser(), settings
        # Residuals tell apart data, errors, theories, shapes and users' functions alike.
        near = problem.start + np.outer([0, 1e-3], problem.scales * np.cos(problem.varied))
        self._probe = np.r_[problem.origin, problem.varied, problem.residuals(near).ravel()]

    def read(self) -> State | None:
        """The state to go on from, or None if there is no file yet."""
        if not self._path.exists():
            return None
        try:
            with self._path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
                stored = dict(archive)
            settings, probe = json.loads(str(stored["settings"])), stored["probe"]
            state = _state(stored)
        except (OSError, ValueError, KeyError, zipfile.BadZipFile):
            raise self._refusal("is not a som-ga checkpoint, or is damaged") from None
        for name, value in self._settings.items():
            if settings.get(name) != value:
                raise self._refusal(f"was made with {name}={settings.get(name)!r}, not {value!r}")
        if probe.shape != self._probe.shape or not np.allclose(
            probe, self._probe, rtol=1e-7, atol=1e-7, equal_nan=True
        ):
            raise self._refusal("is of a fit with other data, cuts, theory, shape or start")
        return state

    def write(self, state: State) -> None:
        """A kill at any moment leaves either the last state or this one."""
        arrays = {name: getattr(state, name) for name in _ARRAYS}
        arrays |= vars(state.families) if state.families else {}
        arrays |= {name: np.array([each[name] for each in state.maps]) for name in state.maps[0]}
        try:
            with pf.atomic(self._path, overwrite=True) as scratch, scratch.open("wb") as file:
                np.savez(file, settings=json.dumps(self._settings), probe=self._probe, **arrays)
        except OSError as error:
            raise pf.InputError(f"Cannot write {self._path}: {error.strerror}.") from None

    def _refusal(self, why: str) -> pf.InputError:
        return pf.InputError(f"{self._path} {why}. It is kept; name another checkpoint.")


def _state(stored: dict[str, Any]) -> State:
    names = [name for name in stored if name.startswith("map_")]
    maps = tuple({n: stored[n][i] for n in names} for i in range(len(stored["map_iteration"])))
    learnt = [stored[name] for name in Families.__annotations__ if "axes" in stored]
    families = Families(*learnt) if learnt else None
    return State(**{name: stored[name] for name in _ARRAYS}, families=families, maps=maps)
