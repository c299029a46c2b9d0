"""PDFs and their evolution: the x grid, shapes, theories, processes and published sets."""
