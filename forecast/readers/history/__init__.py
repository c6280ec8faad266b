"""A user's finished elections: a folder with a subfolder for each year."""
