"""The measurements in the `nnpdf-data` package."""
