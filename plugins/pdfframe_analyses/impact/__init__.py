"""What new measurements would do to the PDFs."""
