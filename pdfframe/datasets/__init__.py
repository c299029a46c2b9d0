"""Measurements, and how datasets are found, loaded and saved."""
