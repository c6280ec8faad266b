"""An election's `election.toml`, and the offices that its files define."""

import datetime as dt
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from forecast.elections.calendar import election_day
from forecast.elections.election import Holdovers, as_holdovers
from forecast.elections.offices import OFFICES, Office
from forecast.errors import ForecastError, note_of
from forecast.notes import Note
from forecast.readers.cells import date_text, values
from forecast.readers.cells.grid import Table
from forecast.readers.history.layout import Files
from forecast.readers.history.own_offices import named_in, namesakes, office_key, office_label

_KEYS = ("date", "president", "size", "simulated", "offices")
_OFFICE_KEYS = ("label", "size", "term", "holdovers")


@dataclass(frozen=True)
class Settings:
    """`offices` has the built-in ones and the user's own. `president` is blank where the file does not say."""

    date: dt.date
    president: str
    simulated: bool
    offices: Mapping[str, Office]
    holdovers: Mapping[str, Holdovers]
    notes: tuple[Note, ...]


def read_settings(files: Files, races: Table | None, known: Mapping[str, Office], *, alone: bool) -> Settings:
    """An office is as `known` from earlier elections, but for what this one's files say."""
    offices = {**known, **named_in(races, known)}
    notes = []
    for name, office in namesakes(races, offices).items():
        if not alone:
            raise ForecastError(
                "too_many_districts",
                "{races} has more {label} districts than Congress has there.",
                remedy="If it is a legislature's, add --no-archive, or call the office {name} in every file.",
                races=files.races,
                label=office.label,
                name=name,
            )
        offices[name] = office
        template = "Your {office} has too many districts to be Congress's, so its ids say {name}."
        notes.append(Note("office_renamed", template, office=office.label, name=name))
    try:
        said = tomllib.loads(files.settings.read_text(encoding="utf-8-sig")) if files.settings else {}
        _refuse_unknown(said, _KEYS, "Put an office's own under [offices.NAME].")
        keys = {office_key(text): name for text, name in values.own_names(offices).items()}
        tables = {
            keys.get(office_key(name), office_key(name)): _table(name, table)
            for name, table in _table("offices", said.get("offices", {})).items()
        }
        if "size" in said:
            own = [name for name in {**offices, **tables} if name not in OFFICES]
            if len(own) != 1:
                raise ForecastError(
                    "bad_setting",
                    "size is for an election with one office of your own.",
                    remedy="Put it under [offices.NAME].",
                )
            tables[own[0]] = {"size": said["size"], **tables.get(own[0], {})}
        for name, table in tables.items():
            offices[name] = _office(name, table, offices.get(name) or Office(office_label(name)))
        if not isinstance(simulated := said.get("simulated", False), bool):
            raise _bad("simulated", simulated, "Write true or false.")
        holdovers = {name: as_holdovers(table["holdovers"]) for name, table in tables.items() if "holdovers" in table}
        return Settings(_date(said, files), _president(said), simulated, offices, holdovers, tuple(notes))
    except tomllib.TOMLDecodeError as problem:
        raise ForecastError(
            "bad_settings",
            "{settings}: {problem}.",
            remedy='Write lines like president = "DEM".',
            settings=files.settings,
            problem=problem,
        ) from None
    except ValueError as problem:
        cause = note_of(problem, "bad_setting")
        raise ForecastError(cause.kind, "{file}: {problem}", file=files.settings, problem=cause) from None


def _bad(key: str, value: Any, remedy: str) -> ForecastError:
    return ForecastError("bad_setting", "{key} is {value!r}.", remedy=remedy, key=key, value=value)


def _table(name: str, table: Any) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise _bad(name, table, "Write [offices.assembly], and under it size = 99.")
    return table


def _refuse_unknown(table: Mapping[str, Any], keys: tuple[str, ...], remedy: str = "") -> None:
    if unknown := [key for key in table if key not in keys]:
        template, remedy = "{key!r} is no setting.", "Choose from: {choices}. " + remedy
        raise ForecastError("unknown_setting", template, remedy=remedy, key=unknown[0], choices=keys)


def _office(name: str, table: Mapping[str, Any], office: Office) -> Office:
    _refuse_unknown(table, _OFFICE_KEYS)
    for key in ("size", "term"):
        if key in table and not (type(table[key]) is int and table[key] > 0):
            raise _bad(key, table[key], "Give a whole number above zero.")
    changed = replace(office, label=str(table.get("label", office.label)))
    changed = replace(changed, size=table.get("size", office.size), term=table.get("term", office.term))
    if name in OFFICES and changed != office:
        raise ForecastError(
            "built_in_office",
            "{name} is a built-in office.",
            remedy="Give yours another name, such as state_{name}.",
            name=name,
        )
    return changed


def _date(said: Mapping[str, Any], files: Files) -> dt.date:
    cycle, day = files.cycle, None
    written = str(said.get("date", election_day(cycle)))
    try:
        if span := date_text.span(written):
            day = date_text.days(
                span, date_text.order_of([span], files.hints.date_order, f"date = {written!r}"), cycle
            )[1]
    except ForecastError as problem:
        if problem.note.kind == "ambiguous_dates":
            raise
    if day is None or day.year != cycle:
        raise ForecastError(
            "bad_date",
            "the date {written} is no day of {cycle}.",
            remedy="Write it as {usual}.",
            written=written,
            cycle=cycle,
            usual=election_day(cycle),
        )
    return day


def _president(said: Mapping[str, Any]) -> str:
    written = str(said.get("president", ""))
    if written and not values.side(written):
        raise _bad("president", written, 'Write the party, "DEM" or "REP".')
    return values.side(written)
