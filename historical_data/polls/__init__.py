"""The archive's polls, one module for each kind of source."""
