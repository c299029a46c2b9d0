"""netCDF-4, in which every kind of dataset is kept whole."""
