"""A forecast, and what is asked of it."""
