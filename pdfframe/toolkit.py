"""Helpers for the authors of plugins."""

from .datasets.download import fetch
from .framework.catalog_file import Entry

__all__ = ["Entry", "fetch"]
