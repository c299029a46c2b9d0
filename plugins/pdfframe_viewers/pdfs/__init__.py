"""Views of parton distributions and their bands."""
