"""The envelope of SOMPDF, and its three forms."""
