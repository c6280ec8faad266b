"""The statistics: polls and fundamentals in, win probabilities out."""
