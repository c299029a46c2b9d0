"""Which points and experiments constrain what."""
