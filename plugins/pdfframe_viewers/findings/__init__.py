"""Views of what disagrees in a fit, and of α_s."""
