"""What runs in the browser: native controls that Python describes, and the visit itself."""
