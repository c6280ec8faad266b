"""Notes as a newspaper's reader needs them. What is said to the author stays in the terminal."""

import datetime as dt
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from forecast.elections.offices import GENERIC, OFFICES, Office
from forecast.notes import Audience, Caucus, Margin, Note, RaceId, as_note
from reports import formats
from reports.candidates import INITIALS, UNNAMED


class PlainNote(NamedTuple):
    kind: str
    text: str
    listed: list[str]


def plain_notes(notes: Iterable[str], offices: Mapping[str, Office] = OFFICES) -> list[PlainNote]:
    """The notes for readers, without their remedies, and with races, dates and margins in words."""
    show = partial(_in_words, offices=offices)
    return [
        PlainNote(note.kind, note.fact(show), [show(item) for item in note.listed])
        for note in map(as_note, notes)
        if note.audience == Audience.READER
    ]


def _in_words(value: Any, offices: Mapping[str, Office]) -> Any:
    match value:
        case Note():
            return value.fact(partial(_in_words, offices=offices))
        case RaceId():
            return _race(value, offices)
        case Caucus():
            return UNNAMED[INITIALS[value]]
        case Margin():
            return formats.margin(round(value)).removesuffix(".0")
        case dt.date():
            return formats.day(value)
    return value


def _race(race_id: str, offices: Mapping[str, Office]) -> str:
    """An id with no place, such as `2028-president`, is of the whole office."""
    office = race_id.partition("-")[2]
    if office == GENERIC:
        return "the national House vote"
    return offices[office].label if office in offices else formats.race_name(race_id, offices)
