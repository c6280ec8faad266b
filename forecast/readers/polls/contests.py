"""Which contest each row polls, however the file spreads that over its columns."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from forecast.elections.offices import GENERIC, OFFICES, Office
from forecast.elections.states import STATES
from forecast.readers.cells import values
from forecast.readers.cells.grid import Table, header_key

_CLASSES = {"classi": 1, "classii": 2, "classiii": 3}


def contests(table: Table, office: str = "", state: str = "", offices: Mapping[str, Office] = OFFICES) -> pd.DataFrame:
    """`office`, `state`, `district`, `special`, `senate_class` and `cycle`, blank where nothing says.

    What a row leaves unsaid comes from its id or subject, or its tab in a workbook, or else from `office` and `state`.
    """
    districted = [key for key, kind in offices.items() if kind.districts]
    electoral = [key for key, kind in offices.items() if kind.electoral_college]
    numbered = office if office in districted + electoral else "house"
    named = _races(table.parse("office", lambda cell: values.race(cell, offices, numbered), values.Race()))
    titles = [table.text("race_id"), table.text("topic") + " " + table.text("subject"), [table.tab] * len(named)]
    titled = list(zip(*(titles[2:] if "office" in table.fields else titles), strict=True))
    read = {texts: _titled(texts, offices) for texts in set(titled)}
    hint = _races(pd.Series([read[texts] for texts in titled], named.index))
    named = named.mask(named["office"] == "", hint.assign(state=""), axis=0)
    held = named["office"].replace("", office)

    own = held.isin([key for key in offices if values.is_own(key, offices)])
    places = pd.concat(
        [
            _federal_places(replace(table, cells=table.cells[~own]), named["state"][~own]),
            _own_places(replace(table, cells=table.cells[own]), named["state"][own]),
        ]
    ).reindex(named.index)
    states = places["state"].mask(places["state"] == "", hint["state"].replace("", state))
    district = places["district"].astype(float).fillna(named["district"])

    seat = table.parse("seat_name", header_key, "")
    nowhere = (states == "") & district.isna() & ("state" in table.fields)
    held = held.mask(held.isin(districted) & ((states == values.NATIONAL) | (seat == GENERIC) | nowhere), GENERIC)
    return pd.DataFrame(
        {
            "office": held,
            "state": states.mask(held.isin(electoral) & (states == ""), values.NATIONAL),
            "district": district.where(held.isin([*districted, *electoral, ""])),
            "special": table.parse("special", values.flag).astype(float).fillna(named["special"]),
            "senate_class": seat.map(_CLASSES).astype(float),
            "cycle": named["cycle"],
        }
    )


def _races(races: pd.Series) -> pd.DataFrame:
    return pd.DataFrame(races.tolist(), races.index, list(values.Race._fields)).astype(
        {"office": object, "state": object}
    )


def _titled(titles: tuple[str, ...], offices: Mapping[str, Office]) -> values.Race:
    """The first race or state that any of these names. A title may name neither, as `Sheet1` does."""
    for title in filter(None, map(str.strip, titles)):
        with suppress(ValueError):
            return values.race(title, offices)
        if values.place(title) in STATES:
            return values.Race(state=values.place(title))
    return values.Race()


def _federal_places(table: Table, in_race: pd.Series) -> pd.DataFrame:
    """The state and district, either of which may be in the other's column, as `NY-17` or `Maine CD-2`."""
    states = table.parse("state", values.state, "")
    for column, stated in (("district", table.parse("district", _state_before, "")), ("office", in_race)):
        conflict = (stated != "") & (stated != values.NATIONAL) & (states != "") & (stated != states)
        table.complain(states.index[conflict], column, "is not in the row's state.")
        states = states.mask(states == "", stated)
    district = table.parse("district", values.district).astype(float)
    return pd.DataFrame(
        {"state": states, "district": district.fillna(table.parse("state", _district_after).astype(float))}
    )


def _own_places(table: Table, in_race: pd.Series) -> pd.DataFrame:
    """A district that is not just a number, such as `12A` or `Kent North`, is part of the place's name."""
    seats = table.parse("district", _own_district, ("", np.nan))
    states = table.parse("state", values.place, "")
    states = states.mask(states == "", in_race)
    places = [
        place if place == seat else f"{place} {seat}".strip() for place, (seat, _) in zip(states, seats, strict=True)
    ]
    return pd.DataFrame({"state": places, "district": [number for _, number in seats]}, states.index, dtype=object)


def _own_district(cell: str) -> tuple[str, float]:
    found = re.fullmatch(r"(?i)(?:district|[a-z]{2})?\W*(\d{1,3})(\.0|st|nd|rd|th)?( district)?", cell)
    return ("", int(found[1])) if found else (values.name(cell), np.nan)


def _state_before(district: str) -> str:
    """The NY in `NY-17`."""
    found = re.match(r"([A-Z]{2})\W", district.upper())
    return found[1] if found and found[1] in STATES else ""


def _district_after(state: str) -> float:
    """The 2 in `Maine CD-2`."""
    found = re.search(r"\d\d?$", state)
    return float(found[0]) if found else np.nan
