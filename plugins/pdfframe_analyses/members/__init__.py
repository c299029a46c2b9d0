"""Other members for the same errors: replicas, Hessian sets and compressed sets."""
