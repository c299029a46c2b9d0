"""The files of CTEQ-TEA and PDFSense."""
