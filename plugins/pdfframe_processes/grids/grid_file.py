"""One PineAPPL grid (Carrazza et al., arXiv:2008.12789) as weights on x f, at an order in QCD."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import Bilinear, Linear

#: For each hadron, the proton's parton that stands for each of its own.
_HADRONS = {
    2212: {},
    -2212: {n: -n for n in range(-5, 6)},
    2112: {1: 2, 2: 1, -1: -2, -2: -1},
}
#: Converted grids spread one fixed scale over a few nodes this close in ln Q².
_ONE_SCALE = 1e-3

#: α_s at some nodes in Q², with the scale multiplied by a ratio.
Coupling = Callable[[tuple[float, ...], float], Array]


@dataclass(frozen=True)
class _Order:
    index: int
    alphas: int
    log_r: int
    log_f: int


class GridFile:
    """`loops` counts the orders of QCD: 1 at LO. Photons, tops and electroweak terms drop out."""

    def __init__(self, path: Path) -> None:
        self.path, self._grid = path, _read(path)
        grid = self._grid
        self.hadrons, self.bins = len(grid.convolutions), grid.bins()
        self._widths = np.asarray(grid.bin_normalizations())
        self._channels = self._checked_channels()
        self._live = np.flatnonzero(self._channels.reshape(len(self._channels), -1).any(axis=1))
        powers = {order.alphas for order in self._orders(3, logs=False)}
        if not powers:
            raise pf.InputError(f"The grid {path} is empty.")
        self._born, self.loops = min(powers), len(powers)

    def _checked_channels(self) -> Array:
        """(channel, parton) or (channel, parton, parton)."""
        from pineappl.pids import PidBasis

        grid = self._grid
        kinds = [own.convolution_types for own in grid.convolutions]
        if self.hadrons > 2 or any(kind.polarized or kind.time_like for kind in kinds):
            raise pf.InputError(f"The grid {self.path} needs polarised PDFs or fragmentation.")
        if others := {own.pid for own in grid.convolutions} - _HADRONS.keys():
            raise pf.InputError(f"The grid {self.path} needs PDFs of the particle {min(others)}.")
        nodes = grid.evolve_info([True] * len(grid.orders()))
        if len(grid.kinematics) != self.hadrons + 1 or not np.array_equal(nodes.fac1, nodes.ren1):
            raise pf.InputError(f"The grid {self.path} has two scales, where one is needed.")
        if grid.pid_basis != PidBasis.Pdg:
            grid.rotate_pid_basis(PidBasis.Pdg)
        swaps = [_HADRONS[own.pid] for own in grid.convolutions]
        channels = np.zeros((len(grid.channels()), *self.hadrons * [len(pf.PARTONS)]))
        for channel, entries in zip(channels, grid.channels(), strict=True):
            for numbers, factor in entries:
                partons = [swap.get(n, n) or 21 for swap, n in zip(swaps, numbers, strict=True)]
                if set(partons) <= set(pf.PARTONS):
                    channel[tuple(map(pf.PARTONS.index, partons))] += factor
        return channels

    def _orders(self, loops: int, logs: bool) -> list[_Order]:
        from pineappl.boc import Order

        orders = self._grid.orders()
        chosen = np.flatnonzero(Order.create_mask(orders, loops, 0, logs)).tolist()
        powers = {index: orders[index].as_tuple() for index in chosen}
        return [_Order(index, own[0], own[2], own[3]) for index, own in powers.items()]

    def _subgrids(self, number: int, orders: list[_Order]) -> Iterator[tuple[_Order, int, Any]]:
        for order in orders:
            for channel in self._live.tolist():
                if not (subgrid := self._grid.subgrid(order.index, number, channel)).is_empty():
                    yield order, channel, subgrid

    def has_logs(self, loops: int) -> bool:
        """Whether it holds the terms that make up for a change of scales at this order."""
        top = self._born + loops - 1
        logs = [o for o in self._orders(loops, logs=True) if o.alphas == top and o.log_r + o.log_f]
        held = {order for number in range(self.bins) for order, *_ in self._subgrids(number, logs)}
        renormalised = top == 1 or any(order.log_r for order in held)
        return loops == 1 or (renormalised and any(order.log_f for order in held))

    def reach(self) -> Array:
        """(bin, 3): the least x, and the least and greatest Q, that have any weight."""
        found, orders = np.tile([1.0, np.inf, 0.0], (self.bins, 1)), self._orders(3, logs=False)
        for number, own in enumerate(found):
            for *_, subgrid in self._subgrids(number, orders):
                weights = subgrid.to_array(subgrid.shape)
                if not np.isfinite(weights).all():
                    raise pf.InputError(f"The grid {self.path} is damaged in bin {number}.")
                if weights.any():
                    _, (q2, *xs) = _trimmed(weights[None], subgrid.node_values)
                    own[:2] = np.minimum(own[:2], [min(x.min() for x in xs), q2.min() ** 0.5])
                    own[2] = max(own[2], q2.max() ** 0.5)
        return found

    def terms(
        self, number: int, loops: int, alphas: Coupling, mu_r: float = 1.0, mu_f: float = 1.0
    ) -> Iterator[Linear | Bilinear]:
        """The weights of one bin, as row 0."""
        by_nodes: dict[Any, dict[int, Array]] = {}
        orders = self._orders(loops, logs=(mu_r, mu_f) != (1, 1))
        for order, channel, subgrid in self._subgrids(number, orders):
            nodes = tuple(map(tuple, subgrid.node_values))
            logs = np.log(mu_r**2) ** order.log_r * np.log(mu_f**2) ** order.log_f
            factor = logs * alphas(nodes[0], mu_r) ** order.alphas / self._widths[number]
            own = by_nodes.setdefault(nodes, {})
            own[channel] = own.get(channel, 0) + (subgrid.to_array(subgrid.shape).T * factor).T
        for nodes, own in by_nodes.items():
            if not (weights := np.array(list(own.values()))).any():
                continue
            weights, (q2, *xs) = _trimmed(weights, nodes)
            if np.ptp(np.log(q2)) < _ONE_SCALE:
                shares = abs(weights).sum(axis=(0, *range(2, weights.ndim)))
                q2, weights = q2[[shares.argmax()]], weights.sum(axis=1, keepdims=True)
            q, channels = mu_f * np.sqrt(q2), self._channels[list(own)]
            # A subgrid weighs f, and our terms x f.
            if self.hadrons == 2:
                yield Bilinear(0, q, xs[0], xs[1], channels, weights / np.outer(*xs))
            else:
                on_partons = np.einsum("cp,cqx->qpx", channels, weights / xs[0])
                yield Linear(np.zeros(len(q), int), q, on_partons, xs[0])


def _trimmed(weights: Array, nodes: Any) -> tuple[Array, list[Array]]:
    """Weights (channel, Q², x, …) and their nodes, without the nodes that have no weight."""
    held, axes = weights != 0, set(range(weights.ndim))
    used = [held.any(axis=tuple(axes - {axis})) for axis in range(1, weights.ndim)]
    kept = [np.array(own)[mask] for own, mask in zip(nodes, used, strict=True)]
    return weights[:, *np.ix_(*used)], kept


def _read(path: Path) -> Any:
    from pineappl.grid import Grid

    try:
        return Grid.read(str(path))
    except BaseException as error:
        # Rust's panics are no `Exception`, and have no class to import.
        if type(error).__name__ != "PanicException" and not isinstance(error, Exception):
            raise
        raise pf.InputError(f"{path} is damaged, or is not a PineAPPL grid.") from None
