"""Each figure is a function that draws on the `ax` that it is given, or on a new one, and returns it."""
