"""Self-organising maps: as a reducer, and as the guide of a genetic fit."""

import pdfframe as pf


@pf.hookimpl
def pdfframe_fitters() -> list[type]:
    return pf.plugins_in(__name__, "fitter")


@pf.hookimpl
def pdfframe_reducers() -> list[type]:
    return pf.plugins_in(__name__, "reducer")
