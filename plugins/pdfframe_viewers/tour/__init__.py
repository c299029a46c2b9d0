"""The tour viewer: its scene, its player in the browser, and its saved figures."""
