"""The controls of the page, each a function of the visitor's work."""
