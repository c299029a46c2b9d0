"""Text files and spreadsheets, split into named columns."""
