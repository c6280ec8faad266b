"""What the product tells people, as data. Code chooses and rewords notes by their kind and values, never their text."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Any


class Audience(StrEnum):
    """The author runs the commands and has the files. A reader sees only the published page."""

    AUTHOR = "author"
    READER = "reader"


class RaceId(str):
    """A value that names a race, so that a page can show the race's name in its place."""


class Note(str):
    """A sentence that knows what it is about.

    Parameters
    ----------
    kind
        A short name, such as `unknown_holders`, that stays the same when the wording changes.
    template
        The fact, with a `{field}` for each value. A user's text is always a value, and never part of the template.
    audience
        Whether a published page shows it too.
    remedy
        What the author can do about it. It may have fields, and no reader sees it.
    **values
        The facts. A list or a tuple is shown with commas between its items. `{names:and}` or `{names:or}` puts that
        word before the last, `{names:5}` counts those after the fifth, and `{names:lines}` gives each a line.

    Examples
    --------
    >>> note = Note("undecided", "Undecided: {races}.", remedy="Give their winners.", races=["MN-1", "LA-5"])
    >>> note, note.kind, len(note.values["races"])
    ('Undecided: MN-1, LA-5. Give their winners.', 'undecided', 2)
    """

    kind: str
    template: str
    audience: Audience
    remedy: str
    values: Mapping[str, Any]

    def __new__(
        cls, kind: str, template: str, /, *, audience: Audience = Audience.AUTHOR, remedy: str = "", **values: Any
    ) -> "Note":
        note = super().__new__(cls, _filled(f"{template} {remedy}".rstrip(), values, lambda value: value))
        note.kind, note.template, note.audience, note.remedy, note.values = kind, template, audience, remedy, values
        return note

    def __getnewargs_ex__(self) -> tuple[tuple[str, str], dict[str, Any]]:
        return (self.kind, self.template), {"audience": self.audience, "remedy": self.remedy, **self.values}

    def fact(self, show: Callable[[Any], Any]) -> str:
        """The sentence without its remedy, with each value as `show` gives it.

        Parameters
        ----------
        show : turns a value, such as a date or a race's id, into what should stand in its place.

        Examples
        --------
        >>> Note("runoff", "{state} holds a runoff.", remedy="Give its day.", state="ga").fact(str.upper)
        'GA holds a runoff.'
        """
        return _filled(self.template, self.values, show)


class _Items(list[Any]):
    """A list as it reads in a sentence."""

    def __format__(self, form: str) -> str:
        items = [str(item) for item in self]
        if form == "lines":
            return "\n".join(items)
        if form.isdigit() and len(items) > int(form):
            return f"{', '.join(items[: int(form)])} and {len(items) - int(form):,} more"
        if form in ("and", "or") and len(items) > 1:
            return f"{', '.join(items[:-1])} {form} {items[-1]}"
        return ", ".join(items)


def _filled(template: str, values: Mapping[str, Any], show: Callable[[Any], Any]) -> str:
    def shown(value: Any) -> Any:
        return _Items(map(shown, value)) if isinstance(value, list | tuple) else show(value)

    return template.format_map({name: shown(value) for name, value in values.items()})
