"""Views of a fit and of its scans."""
