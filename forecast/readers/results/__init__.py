"""A results file of any layout, as the results of an election's races."""
