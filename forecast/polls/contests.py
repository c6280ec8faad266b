"""Which contest each row polls, however the file spreads that over its columns."""

import re

import numpy as np
import pandas as pd

from forecast.reading import values
from forecast.reading.table import Table, header_key
from forecast.states import STATES

_CLASSES = {"classi": 1, "classii": 2, "classiii": 3}


def contests(table: Table, defaults: dict[str, str]) -> pd.DataFrame:
    """`office`, `state`, `district`, `special` and `senate_class`, blank where neither file nor `defaults` says."""
    races = table.parse("office", values.race, values.Race())
    named = pd.DataFrame(races.tolist(), races.index, list(values.Race._fields))

    state = table.parse("state", values.state, "")
    for column, stated in (("district", table.parse("district", _state_before, "")), ("office", named["state"])):
        if (conflict := (stated != "") & (state != "") & (stated != state)).any():
            table.complain(state.index[conflict], column, "is not in the row's state.")
        state = state.mask(state == "", stated)
    state = state.mask(state == "", defaults["state"])

    district = table.parse("district", values.district).astype(float)
    district = district.fillna(table.parse("state", _district_after).astype(float)).fillna(named["district"])

    seat = table.parse("seat_name", header_key, "")
    office = named["office"].astype(object).mask(named["office"] == "", defaults["office"])
    nowhere = (state == "") & district.isna() & ("state" in table.fields)
    office = office.mask((office == "house") & ((state == values.NATIONAL) | (seat == "generic") | nowhere), "generic")
    return pd.DataFrame(
        {
            "office": office,
            "state": state,
            "district": district.where(office.isin(["house", "president", ""])),
            "special": table.parse("special", values.flag).astype(float).fillna(named["special"]),
            "senate_class": seat.map(_CLASSES).astype(float),
        }
    )


def _state_before(district: str) -> str:
    """The NY in `NY-17`."""
    found = re.match(r"([A-Z]{2})\W", district.upper())
    return found[1] if found and found[1] in STATES else ""


def _district_after(state: str) -> float:
    """The 2 in `Maine CD-2`."""
    found = re.search(r"\d\d?$", state)
    return float(found[0]) if found else np.nan
