"""The data and covariance files of xFitter."""
