"""Numbers that depend on the PDFs: named quantities, moments and luminosities."""
