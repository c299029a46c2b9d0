"""A recipe with its files open: the bins and factors behind each point."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import Bilinear, Linear, Qcd

from .grid_file import GridFile
from .recipe import File, Operand, Recipe, read_factors, recipe_for

#: N3LO gets the NNLO cross sections.
LOOPS = {"lo": 1, "nlo": 2, "nnlo": 3, "n3lo": 3}


@dataclass(frozen=True)
class _Share:
    """What one bin of a grid adds to a row. With no `nnlo` K-factor, NNLO is the grid's own."""

    grid: GridFile
    bin: int
    factor: float
    nnlo: float | None
    at_nnlo: float

    def at(self, loops: int) -> tuple[int, float]:
        """The grid's order, and the factor on it."""
        if loops < 3:
            return loops, self.factor
        factor = self.factor * self.at_nnlo
        return (3, factor) if self.nnlo is None else (2, factor * self.nnlo)


Row = tuple[_Share, ...]


class Formula:
    """Each point is its row `above`, over its row `below` if that holds anything."""

    def __init__(self, recipe: Recipe) -> None:
        paths = {piece.file.path for operand in recipe.operands for piece in operand.pieces}
        self._grids = {path: GridFile(path) for path in sorted(paths)}
        if len({grid.hadrons for grid in self._grids.values()}) > 1:
            raise pf.InputError(f"{recipe.name} mixes grids for one hadron and for two.")
        columns = [self._shares(operand) for operand in recipe.operands]
        size, half = max(map(len, columns)), len(columns) // 2
        for number, operand in enumerate(recipe.operands):
            if recipe.operation == "ratio" and number >= half and len(columns[number]) == 1:
                columns[number] *= size
            if len(columns[number]) != size:
                raise pf.InputError(
                    f"{_names(operand)} has {len(columns[number])} bins, where another operand of "
                    f"{recipe.name} has {size}."
                )
        self.above: list[Row] = []
        self.below: list[Row] = []
        for shares in zip(*columns, strict=True):
            row = () if None in shares else tuple(filter(None, shares))
            minus = tuple(replace(share, factor=-share.factor) for share in row[half:])
            above, below = {
                "sum": (row, ()),
                "ratio": (row[:half], row[half:]),
                "asymmetry": (row[:half] + minus, row),
            }[recipe.operation]
            self.above.append(above)
            self.below.append(below)

    def _shares(self, operand: Operand) -> list[_Share | None]:
        """One for each point; None in a gap."""
        grids = [self._grids[piece.file.path] for piece in operand.pieces]
        count = sum(grid.bins for grid in grids)
        nnlo = _factors(operand.nnlo, count, operand).tolist() if operand.nnlo else [None] * count
        always = np.prod([_factors(files, count, operand) for files in operand.factors or [[]]], 0)
        at_nnlo = _factors(operand.at_nnlo, count, operand)
        factors = zip(always.tolist(), nnlo, at_nnlo.tolist(), strict=True)
        shares: list[_Share | None] = []
        for piece, grid in zip(operand.pieces, grids, strict=True):
            shares += [None] * piece.gap
            for number, (factor, k, correction) in zip(range(grid.bins), factors, strict=False):
                shares.append(_Share(grid, number, piece.scale * factor, k, correction))
        if operand.bins and operand.bins[1] > len(shares):
            raise pf.InputError(f"{_names(operand)} has {len(shares)} bins, not {operand.bins[1]}.")
        return shares[slice(*operand.bins or [None])]

    def outline(self) -> dict[str, Array]:
        """What a fit must know of each point, so that it need not open the files."""
        grids = self._grids.values()
        reach = {grid: grid.reach() for grid in grids}
        logs = {grid: [grid.has_logs(loops) for loops in (1, 2, 3)] for grid in grids}
        distinct = {row: number for number, row in enumerate(dict.fromkeys(self.below))}
        found = defaultdict(list)
        for above, below in zip(self.above, self.below, strict=True):
            shares = [share for share in above + below if share.factor]
            limits = np.array([[1, np.inf, 0], *(reach[s.grid][s.bin] for s in shares)])
            found["x_min"].append(limits[:, 0].min())
            found["q_min"].append(limits[:, 1].min())
            found["q_max"].append(limits[:, 2].max())
            found["divisor"].append(distinct[below] if below else -1)
            # These three have a column for each order.
            found["held"].append(
                [all(s.at(n)[0] <= s.grid.loops for s in shares) for n in (1, 2, 3)]
            )
            found["varies"].append(
                [all(s.at(n)[0] == n and logs[s.grid][n - 1] for s in shares) for n in (1, 2, 3)]
            )
            sides = (above, below) if below else (above,)
            found["empty"].append(
                [not all(any(s.at(n)[1] for s in side) for side in sides) for n in (1, 2, 3)]
            )
        hadrons = np.array(next(iter(grids)).hadrons)
        return {"hadrons": hadrons, **{name: np.array(own) for name, own in found.items()}}


class Weigher:
    """Turns rows into terms for one theory, and reads each bin once."""

    def __init__(self, qcd: Qcd) -> None:
        self._theory = qcd.theory
        alphas = cache(lambda q2, ratio: qcd.alphas(ratio * np.sqrt(q2)))
        self._read = cache(lambda grid, n, loops, *mu: list(grid.terms(n, loops, alphas, *mu)))

    def terms(self, rows: list[Row], varies: Array) -> Iterator[Linear | Bilinear]:
        """The rows marked in `varies` follow the theory's scales."""
        for number, (row, varied) in enumerate(zip(rows, varies, strict=True)):
            scales = (self._theory.mu_r, self._theory.mu_f) if varied else ()
            for share in row:
                loops, factor = share.at(LOOPS[self._theory.order])
                for term in self._read(share.grid, share.bin, loops, *scales) if factor else ():
                    if isinstance(term, Linear):
                        yield replace(term, rows=term.rows + number, weights=factor * term.weights)
                    else:
                        yield replace(term, row=number, weights=factor * term.weights)


def outline_of(label: str, recipe: Recipe | None = None) -> dict[str, Array]:
    """`Formula.outline`, cached. A label changes with the content of its files."""
    return pf.cached("grids", [label], lambda: Formula(recipe or recipe_for(label)).outline())


def _names(operand: Operand) -> str:
    return " with ".join(piece.file.path.name for piece in operand.pieces)


def _factors(files: list[File], count: int, operand: Operand) -> Array:
    if not files:
        return np.ones(count)
    values = np.concatenate([read_factors(file.path) for file in files])
    # The factor of a total that divides every point may be repeated for each of them.
    if len(values) != count and not (count == 1 and len(set(values)) == 1):
        names = " with ".join(str(file.path) for file in files)
        raise pf.InputError(
            f"{names} has {len(values)} factors for the {count} bins of {_names(operand)}."
        )
    return values[:count]
