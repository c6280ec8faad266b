"""The one exception that a user is meant to read."""

from collections.abc import Iterable
from typing import Any

from forecast.notes import Note


class ForecastError(ValueError):
    """A problem that the user can mend. Its `note` has the problem's kind and values, and the remedy.

    It takes a `Note`, the arguments of one, or a plain message.
    """

    def __init__(self, problem: str, template: str | None = None, /, **values: Any) -> None:
        if template is not None:
            problem = Note(problem, template, **values)
        super().__init__(problem)
        self.note = problem if isinstance(problem, Note) else Note("error", "{text}", text=problem)


def note_of(problem: Exception, otherwise: str) -> Note:
    """The note of an error that is being passed on. One from a library gets the kind `otherwise`."""
    return problem.note if isinstance(problem, ForecastError) else Note(otherwise, "{text}", text=str(problem))


def damage(problem: Exception) -> str:
    """What is wrong with a stored file, as a clause, from the error that reading it raised."""
    return f"it has no {problem}" if isinstance(problem, KeyError) else str(problem).rstrip(".")


def no_such(what: str, name: Any, choices: Iterable[str], *, kind: str) -> ForecastError:
    """For a name that is none of the choices."""
    template, remedy = "There is no {what} {name!r}.", "Choose from: {choices}."
    return ForecastError(kind, template, remedy=remedy, what=what, name=name, choices=list(choices))
