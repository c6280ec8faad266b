"""The presidential elections: races, results, polls and growth."""

from historical_data.president.joining import with_president

__all__ = ["with_president"]
