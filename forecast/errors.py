"""The one exception that a user is meant to read."""


class ForecastError(ValueError):
    """A problem that the user can mend. The message gives the problem, then the remedy."""
