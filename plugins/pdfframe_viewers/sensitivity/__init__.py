"""Views of which data bear on which observable."""
