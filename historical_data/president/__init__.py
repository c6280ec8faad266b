"""The presidential elections: races, results, polls and growth."""
