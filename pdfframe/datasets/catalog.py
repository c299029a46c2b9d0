"""The catalogs in use, as one."""

import os

from ..framework.catalog_file import Catalog, check_names, read_catalog
from ..framework.registry import registry


def catalog() -> Catalog:
    """All registered catalogs as one. One that reuses a name is reported and left out."""
    merged = Catalog({}, {})
    for path in registry().catalog_paths():
        with registry().reporting(os.fspath(path)):
            found = read_catalog(path)
            check_names(found, merged)
            merged.entries.update(found.entries)
            merged.studies.update(found.studies)
            registry().broken.pop(os.fspath(path), None)
    return merged
