"""Views of what directions and clusters say about the PDFs."""
