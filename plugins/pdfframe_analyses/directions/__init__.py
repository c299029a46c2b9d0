"""What directions and clusters in the space of responses say about the PDFs."""
