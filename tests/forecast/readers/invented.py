"""Elections that have nothing but the ids of their races."""

import datetime as dt

import pandas as pd

from forecast import Election
from forecast.elections.calendar import election_day
from forecast.elections.offices import OFFICES
from forecast.elections.race_index import RaceIndex
from forecast.readers.cells.hints import NO_HINTS
from forecast.readers.fundraising.totals import filers_of, fundraising_on


def races_of(*ids):
    rows = []
    for race_id in ids:
        _, office, *parts = race_id.split("-")
        state = next((part for part in parts if part.isupper()), "")
        district = next((int(part) for part in parts if part.isdecimal()), 0)
        rows.append((race_id, office, state, district, "special" in parts, 0.0))
    return pd.DataFrame(rows, columns=["race_id", "office", "state", "district", "special", "lean"])


def index_of(*ids, offices=OFFICES):
    return RaceIndex(races_of(*ids), int(ids[0][:4]), offices)


def election_of(*ids, offices=OFFICES):
    cycle = int(ids[0][:4])
    return Election(cycle, election_day(cycle), "", races_of(*ids), None, offices=offices)


def read_fundraising(source, races, *, cycle, as_of=dt.date.max, hints=NO_HINTS):
    return fundraising_on(as_of, filers_of(cycle, source, hints), races)
