"""The one exception that a user is meant to read."""

from forecast.notes import Note


class ForecastError(ValueError):
    """A problem that the user can mend. Its `note` has the problem's kind and values, and the remedy."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.note = message if isinstance(message, Note) else Note("error", "{text}", text=message)
