"""Helpers for the authors of plugins."""

from .datasets.download import download, fetch
from .framework.catalog_file import Entry

__all__ = ["Entry", "download", "fetch"]
