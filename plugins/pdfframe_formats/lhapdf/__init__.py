"""LHAPDF 6 sets (arXiv:1412.7420), read and written with no LHAPDF installed."""
