"""Errors from missing orders, by varying the scales."""
