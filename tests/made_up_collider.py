"""A made-up process that is quadratic in the PDFs, with an answer that needs no FK table."""

import numpy as np

import pdfframe as pf
from pdfframe.toolkit import Bilinear, Operator

UP, ANTI_UP, GLUON = (pf.PARTONS.index(number) for number in (2, -2, 21))


class Luminosity(pf.Process):
    """u ū + g g / 100 at one rapidity, or the asymmetry between the two beams' roles."""

    key = "made-up-luminosity"
    names = ("made-up sum", "made-up asymmetry")
    labels = ("xa", "xb", "scale")

    def operator(self, points, qcd):
        odd = points["process"] == "made-up asymmetry"
        divisors = np.where(odd, len(odd) + np.cumsum(odd) - 1, -1)

        def term(row, point, sign):
            channels = np.zeros((1, 11, 11))
            channels[0, UP, ANTI_UP], channels[0, ANTI_UP, UP] = 1, sign
            channels[0, GLUON, GLUON] = 0.01 * (sign > 0)
            q, xa, xb = (points[name][[point]] for name in ("scale", "xa", "xb"))
            return Bilinear(row, q, xa, xb, channels, qcd.alphas(q).reshape(1, 1, 1, 1))

        def terms():
            for point, divisor in enumerate(divisors):
                yield term(point, point, -1 if divisor >= 0 else 1)
                if divisor >= 0:
                    yield term(divisor, point, 1)

        return Operator(terms, divisors)

    def images(self, points):
        return {"x": points["xa"], "x2": points["xb"], "mu": points["scale"]}


def points(count=24):
    rng = np.random.default_rng(0)
    return {
        "xa": rng.uniform(0.02, 0.5, count),
        "xb": 10 ** rng.uniform(-3.5, -1.5, count),
        "scale": 10 ** rng.uniform(0.7, 2.5, count),
        "process": np.array(Luminosity.names)[np.arange(count) % 2],
    }


def directly(source, along):
    """(member, point), from `pf.evaluate`."""
    (ua, va, ga), (ub, vb, gb) = (
        pf.evaluate(source, ["u", "ubar", "g"], along[x], along["scale"]).values.swapaxes(0, 1)
        for x in ("xa", "xb")
    )
    total = ua * vb + va * ub + 0.01 * ga * gb
    even = total * pf.alphas(source, along["scale"]).values
    return np.where(along["process"] == "made-up sum", even, (ua * vb - va * ub) / total)


def measured(source):
    along = points()
    truth = directly(source, along)[0]
    return pf.measurements(truth, 0.02 * abs(truth), dataset="made-up collider", **along)
