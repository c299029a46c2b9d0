"""Lagrange-multiplier scans: of one observable, of a band, and by shifted data."""
