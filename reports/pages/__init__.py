"""The HTML pages. Each is one file, which asks nothing of the network."""
