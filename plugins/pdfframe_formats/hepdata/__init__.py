"""Tables and whole records of HEPData."""
