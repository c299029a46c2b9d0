"""Views of self-organising maps."""
