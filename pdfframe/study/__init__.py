"""Studies: named steps that are computed on demand, and again only when they must be."""
