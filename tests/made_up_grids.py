"""Small PineAPPL grids of random numbers, and PineAPPL's own convolution as the answer."""

from functools import cache

import numpy as np
from pineappl.boc import BinsWithFillLimits, Channel, Kinematics, Order, ScaleFuncForm, Scales
from pineappl.convolutions import Conv, ConvType
from pineappl.grid import Grid
from pineappl.interpolation import Interp, InterpolationMethod, MappingMethod, ReweightingMethod
from pineappl.pids import PidBasis
from pineappl.subgrid import ImportSubgridV1

import pdfframe as pf
from pdfframe.qcd.pdf_sets import GridValues

#: Powers of α_s, α, ln μ_R² and ln μ_F². The last is electroweak.
NLO = [(1, 2, 0, 0), (2, 2, 0, 0), (2, 2, 1, 0), (2, 2, 0, 1), (1, 3, 0, 0)]
CHANNELS = {
    1: [[([2], 1.0), ([-1], 0.5)], [([21], 0.1)]],
    2: [[([2, -1], 1.0), ([4, -3], 0.9)], [([0, 2], 0.1)], [([22, 1], 1.0)]],
}


def write_grid(path, hadrons=(2212, 2212), orders=NLO, bins=3, seed=0, q2=(100, 900), **changes):
    rng, count = np.random.default_rng(seed), len(hadrons)
    scale = ScaleFuncForm.Scale(0)
    how = ReweightingMethod.NoReweight, MappingMethod.ApplGridF2, InterpolationMethod.Lagrange
    grid = Grid(
        PidBasis.Pdg,
        [Channel(entries) for entries in CHANNELS[count]],
        [Order(*powers, 0) for powers in orders],
        BinsWithFillLimits.from_fill_limits(np.arange(bins + 1.0) ** 2 / 2),
        [Conv(ConvType(changes.get("polarised", False), False), pid) for pid in hadrons],
        [Interp(1e-6, 1.0, 10, 3, *how)] * (count + 1),
        [Kinematics.Scale(0), *map(Kinematics.X, range(count))],
        Scales(scale, scale, ScaleFuncForm.NoScale(0)),
    )
    for number in range(bins):
        nodes = [list(q2), *(np.sort(10 ** rng.uniform(-3, -0.4, 4))[::-1] for _ in hadrons)]
        for order, channel in np.ndindex(len(orders), len(CHANNELS[count])):
            weights = rng.uniform(0.1, 1, [len(own) for own in nodes])
            grid.set_subgrid(order, number, channel, ImportSubgridV1(weights, nodes).into())
    if changes.get("evolution_basis"):
        grid.rotate_pid_basis(PidBasis.Evol)
    grid.write_lz4(str(path))
    return path


def convolved(path, source, loops=2, mu_r=1.0, mu_f=1.0, bins=()):
    """For the first member of a set."""
    grid, source = Grid.read(str(path)), pf.pdfs(source).isel(member=[0])
    grid.rotate_pid_basis(PidBasis.Pdg)
    values = GridValues(source, pf.PARTONS)
    partons = cache(lambda x, q2: values.at(np.array([x]), np.sqrt([q2]))[0, :, 0])

    def xf(number, x, q2):
        return partons(x, q2)[pf.PARTONS.index(number or 21)] if number not in (22, 6, -6) else 0.0

    return grid.convolve(
        [Conv(ConvType(False, False), 2212)],
        [xf],
        cache(lambda q2: float(pf.alphas(source, q2**0.5)[0])),
        Order.create_mask(grid.orders(), loops, 0, True),
        np.array(bins, np.uint64),
        xi=[(mu_r, mu_f, 1.0)],
    )
