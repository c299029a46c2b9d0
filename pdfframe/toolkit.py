"""Helpers for the authors of plugins."""

from .datasets.download import download, fetch, file_in
from .fitting.fitter import flag_at_limit
from .fitting.quantities import parse_quantity, quantity_points
from .fitting.result import prior_share
from .fitting.settings import model_like
from .fitting.tolerance import Tolerance, ToleranceOptions, delta_chi2_option
from .framework.catalog_file import Entry
from .framework.integrity import require_same_members, require_whole, sealed
from .qcd.operator import Bilinear, Linear, Operator
from .qcd.process import Axis, Points, Qcd, axis_of, with_images
from .qcd.shape import FreeArray
from .qcd.theory import cached_for

__all__ = [
    "Axis",
    "Bilinear",
    "Entry",
    "FreeArray",
    "Linear",
    "Operator",
    "Points",
    "Qcd",
    "Tolerance",
    "ToleranceOptions",
    "axis_of",
    "cached_for",
    "delta_chi2_option",
    "download",
    "fetch",
    "file_in",
    "flag_at_limit",
    "model_like",
    "parse_quantity",
    "prior_share",
    "quantity_points",
    "require_same_members",
    "require_whole",
    "sealed",
    "with_images",
]
