"""Which contest each row polls, however the file spreads that over its columns."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from forecast.elections.states import STATES
from forecast.readers.cells import values
from forecast.readers.cells.grid import Table, header_key

_CLASSES = {"classi": 1, "classii": 2, "classiii": 3}


def contests(table: Table, office: str = "", state: str = "") -> pd.DataFrame:
    """`office`, `state`, `district`, `special`, `senate_class` and `cycle`, blank where nothing says.

    What a row leaves unsaid comes from the name of its tab in a workbook, or else from `office` and `state`.
    """
    tab = _tab(table.tab)
    races = table.parse("office", values.race, tab)
    named = pd.DataFrame(races.tolist(), races.index, list(values.Race._fields))

    states = table.parse("state", values.state, "")
    in_cell = named["state"].where(table.text("office") != "", "")
    for column, stated in (("district", table.parse("district", _state_before, "")), ("office", in_cell)):
        if (conflict := (stated != "") & (states != "") & (stated != states)).any():
            table.complain(states.index[conflict], column, "is not in the row's state.")
        states = states.mask(states == "", stated)
    states = states.mask(states == "", tab.state or state)

    district = table.parse("district", values.district).astype(float)
    district = district.fillna(table.parse("state", _district_after).astype(float)).fillna(named["district"])

    seat = table.parse("seat_name", header_key, "")
    offices = named["office"].astype(object).mask(named["office"] == "", tab.office or office)
    nowhere = (states == "") & district.isna() & ("state" in table.fields)
    offices = offices.mask(
        (offices == "house") & ((states == values.NATIONAL) | (seat == "generic") | nowhere), "generic"
    )
    return pd.DataFrame(
        {
            "office": offices,
            "state": states,
            "district": district.where(offices.isin(["house", "president", ""])),
            "special": table.parse("special", values.flag).astype(float).fillna(named["special"]),
            "senate_class": seat.map(_CLASSES).astype(float),
            "cycle": named["cycle"],
        }
    )


def _tab(name: str) -> values.Race:
    with suppress(ValueError):
        return values.race(name)
    with suppress(ValueError):
        return values.Race(state=place) if (place := values.state(name)) in STATES else values.Race()
    return values.Race()


def _state_before(district: str) -> str:
    """The NY in `NY-17`."""
    found = re.match(r"([A-Z]{2})\W", district.upper())
    return found[1] if found and found[1] in STATES else ""


def _district_after(state: str) -> float:
    """The 2 in `Maine CD-2`."""
    found = re.search(r"\d\d?$", state)
    return float(found[0]) if found else np.nan
