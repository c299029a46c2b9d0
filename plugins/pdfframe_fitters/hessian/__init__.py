"""The Hessian method."""
