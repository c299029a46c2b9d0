"""Built-in processes."""

import pdfframe as pf


@pf.hookimpl
def pdfframe_processes() -> list[type]:
    return pf.plugins_in(__name__, "process")
