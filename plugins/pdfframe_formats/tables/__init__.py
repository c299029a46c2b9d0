"""Measurements and tables of numbers, made from named columns."""
