"""An election built from a user's polls and races."""
