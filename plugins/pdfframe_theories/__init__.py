"""Built-in theories."""

import pdfframe as pf


@pf.hookimpl
def pdfframe_theories() -> list[type]:
    return pf.plugins_in(__name__, "theory")


@pf.hookimpl
def pdfframe_dis_responses(flavours: int, loops: int, sin2_theta: float) -> pf.Array:
    from .hoppet import dis_responses

    return dis_responses(flavours, loops, sin2_theta)
