"""What in a fit disagrees, and what it hangs on."""
