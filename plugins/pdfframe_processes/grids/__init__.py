"""Measurements that PineAPPL grids predict."""
