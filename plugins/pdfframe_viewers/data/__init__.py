"""Views of points: where they lie, their pulls, their table and their projections."""
