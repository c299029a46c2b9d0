"""From measurements and a model to a fit: χ², its derivatives, and errors."""
