"""The offices of a user's own that a races file names."""

import re
from collections.abc import Mapping
from dataclasses import replace

from forecast.elections.names import plain
from forecast.elections.offices import OFFICES, Office
from forecast.elections.seats import shipped_roster
from forecast.readers.cells import values
from forecast.readers.cells.grid import Table
from forecast.readers.polls.contests import SENATE_CLASSES, contests


def named_in(races: Table | None, known: Mapping[str, Office]) -> dict[str, Office]:
    """The offices of a races file that are not known yet."""
    found: dict[str, Office] = {}
    for cell in races.text("office" if "office" in races.fields else "race_id").unique() if races else ():
        try:
            values.race(cell, {**known, **found})
        except ValueError:
            name = in_id[1] if (in_id := re.match(r"\d{4}-([^-]+)", cell)) else re.sub(r"\W+\d+$", "", cell)
            if office_key(name) and office_key(name) not in known:
                found[office_key(name)] = Office(office_label(name))
    return found


def namesakes(races: Table | None, known: Mapping[str, Office]) -> dict[str, Office]:
    """A legislature's chambers that go by the names of Congress's. They lie in one place, with too many districts."""
    if races is None:
        return {}
    chambers = [name for name, office in OFFICES.items() if office.size and not office.electoral_college]
    maybe = {name: f"state_{name}" for name in chambers if f"state_{name}" not in known}
    offices = {own: Office(OFFICES[name].label) for name, own in maybe.items()}
    rows, roster = contests(replace(races, problems=[]), offices={**known, **offices}), shipped_roster()
    found = {}
    for name, own in maybe.items():
        seats = rows[rows["office"] == own]
        # A file of the US Senate may have a seat's class where the district would be.
        in_congress = roster["state"][roster["office"] == name].value_counts().clip(lower=len(SENATE_CLASSES))
        beyond = seats["district"] > seats["state"].map(in_congress).fillna(0)
        if seats["state"].nunique() == 1 and beyond.mean() > 0.5:
            found[own] = offices[own]
    return found


def office_key(name: str) -> str:
    """An office's name as it stands in a race's id, whose parts are joined by hyphens."""
    return "_".join(re.findall(r"[^\W_]+", plain(name)))


def office_label(name: str) -> str:
    return name.replace("_", " ").title() if name.islower() else name
