"""Regenerating what the repository ships and publishes."""
