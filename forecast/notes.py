"""What the product tells people, as data. Code chooses and rewords notes by their kind and values, never their text."""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from string import Formatter
from typing import Any

from forecast.wording import count


class Audience(StrEnum):
    """The author runs the commands and has the files. A reader sees only the published page."""

    AUTHOR = "author"
    READER = "reader"


class RaceId(str):
    """A value that names a race, so that a page can show the race's name in its place."""


class Caucus(str):
    """A value that is `DEM`, `REP` or `OTHER`, which a page shows as "the Democrat" and so on."""


class Margin(float):
    """A value that is a lead in points, Democrat minus Republican: `+5` in a terminal, and `D+5` on a page."""

    def __str__(self) -> str:
        return f"{self:+.0f}"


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
        The facts: text, numbers, dates, `RaceId`s, other notes, and lists of these. Besides Python's own formats,
        `{n:#poll}` gives "1 poll" or "2 polls". A list has commas between its items: `{names:and}` or `{names:or}`
        puts that word before the last, `{names:;}` has semicolons, `{names:5}` counts those after the fifth, and
        `{names:lines}`, at the end of the template, gives each a line.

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
        gap = "\n" if template.endswith(":lines}") else " "
        note = super().__new__(cls, _Wording().vformat(f"{template}{gap}{remedy}".rstrip(), (), values))
        note.kind, note.template, note.audience, note.remedy, note.values = kind, template, audience, remedy, values
        return note

    def __getnewargs_ex__(self) -> tuple[tuple[str, str], dict[str, Any]]:
        return (self.kind, self.template), {"audience": self.audience, "remedy": self.remedy, **self.values}

    def fact(self, show: Callable[[Any], Any]) -> str:
        """The sentence without its remedy and its `listed` items, with each value as `show` gives it.

        Parameters
        ----------
        show : turns a value, such as a date or a race's id, into what should stand in its place.

        Examples
        --------
        >>> Note("runoff", "{state} holds a runoff.", remedy="Give its day.", state="ga").fact(str.upper)
        'GA holds a runoff.'
        """
        return _Fact(show).vformat(self.template, (), self.values).rstrip()

    @property
    def listed(self) -> Sequence[Any]:
        """The items that stand under the sentence, each on a line of its own."""
        names = [name for _, name, form, _ in Formatter().parse(self.template) if name and form == "lines"]
        return [item for name in names for item in self.values[name]]

    def to_dict(self) -> dict[str, Any]:
        """The note in the plain types of JSON. Its `text` is for other programs, and is not read back."""
        values = {name: _plain(value) for name, value in self.values.items()}
        about = {"kind": self.kind, "audience": self.audience.value, "template": self.template, "remedy": self.remedy}
        return {"text": str(self), **about, "values": values}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Note":
        """The note that `to_dict` stored.

        Parameters
        ----------
        stored : what `to_dict` gave.

        Examples
        --------
        >>> Note.from_dict(Note("close", "{race} is close.", race=RaceId("2028-senate-NC")).to_dict())
        '2028-senate-NC is close.'
        """
        values = {name: _typed(value) for name, value in stored["values"].items()}
        audience = Audience(stored["audience"])
        return cls(stored["kind"], stored["template"], audience=audience, remedy=stored["remedy"], **values)


def as_note(text: str) -> Note:
    """A program's own plain sentence is meant for readers."""
    return text if isinstance(text, Note) else Note("text", "{text}", audience=Audience.READER, text=text)


class _Wording(Formatter):
    """Fills a template. A field is a plain name, so a stored template can reach nothing but its values."""

    def get_field(self, field_name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[Any, str]:
        return kwargs[field_name], field_name

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec.startswith("#"):
            return count(value, format_spec[1:])
        if not isinstance(value, list | tuple):
            return format(value, format_spec)
        items = [self.format_field(item, "") for item in value]
        if format_spec == "lines":
            return "".join(f"\n  {item}" for item in items)
        if format_spec.isdigit() and len(items) > (most := int(format_spec)):
            return f"{', '.join(items[:most])} and {len(items) - most:,} more"
        if format_spec in ("and", "or") and len(items) > 1:
            return f"{', '.join(items[:-1])} {format_spec} {items[-1]}"
        return "; ".join(items) if format_spec == ";" else ", ".join(items)


class _Fact(_Wording):
    def __init__(self, show: Callable[[Any], Any]) -> None:
        self.show = show

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list | tuple):
            return "" if format_spec == "lines" else super().format_field(value, format_spec)
        return super().format_field(value.fact(self.show) if isinstance(value, Note) else self.show(value), format_spec)


# The values that JSON has no type for are stored as {tag: value}.
_TAGS: dict[str, tuple[type, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "note": (Note, Note.to_dict, Note.from_dict),
    "race": (RaceId, str, RaceId),
    "caucus": (Caucus, str, Caucus),
    "margin": (Margin, float, Margin),
    "date": (dt.date, lambda day: f"{day:%Y-%m-%d}", dt.date.fromisoformat),
}


def _plain(value: Any) -> Any:
    for tag, (kind, store, _) in _TAGS.items():
        if isinstance(value, kind):
            return {tag: store(value)}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    value = value.item() if hasattr(value, "item") else value  # NumPy's numbers
    return value if value is None or isinstance(value, int | float) else str(value)


def _typed(stored: Any) -> Any:
    if isinstance(stored, dict):
        ((tag, value),) = stored.items()
        return _TAGS[tag][2](value)
    return [_typed(item) for item in stored] if isinstance(stored, list) else stored
