"""The national House vote of the elections before the archive's first, from MIT's file."""

import numpy as np
import pandas as pd

from forecast.elections.offices import generic_id
from forecast.elections.states import STATES
from historical_data import sources
from historical_data.record.mit_house import _NOT_VOTES

EARLY_CYCLES = tuple(range(1976, 1998, 2))
# Minnesota's Republicans were Independent-Republicans from 1975 to 1995.
_SIGNS = {"^DEMOCRAT": 1, "^(?:INDEPENDENT.)?REPUBLICAN": -1}


def read_national_vote() -> pd.DataFrame:
    """Each early cycle's result. As in later ones, all of a candidate's ballot lines count for their party."""
    lines = sources.read("mit_house").fillna({"candidate": "", "party": ""})
    lines = lines[lines["year"].isin(EARLY_CYCLES) & lines["state_po"].isin(list(STATES))]
    lines = lines[~lines["candidate"].str.fullmatch(_NOT_VOTES) & ~lines["runoff"].eq(True)]
    sign = sum(value * lines["party"].str.contains(party) for party, value in _SIGNS.items())
    # Someone whom both parties nominated belongs to the one on whose line they had more votes.
    person = [lines[name] for name in ("year", "state_po", "district", "candidate")]
    side = np.sign((sign * lines["candidatevotes"]).groupby(person).transform("sum")).where(lines["candidate"] != "", 0)
    lead, total = (
        votes.groupby(lines["year"]).sum() for votes in (side * lines["candidatevotes"], lines["candidatevotes"])
    )
    return pd.DataFrame({"cycle": lead.index, "race_id": lead.index.map(generic_id), "margin": 100 * lead / total})
