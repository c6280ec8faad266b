"""The notes on computed national votes."""

from forecast.readers.results.national import computed_notes

__all__ = ["computed_notes"]
