"""What happened in an election: in each race, in each chamber and in the nation."""

import numpy as np
import pandas as pd

from forecast.elections.election import Election
from forecast.elections.electors import NATION
from forecast.elections.offices import generic_id
from forecast.results.chambers import chambers


def outcomes(election: Election) -> pd.DataFrame:
    """By race id: `cycle`, `office`, `state`, `actual_margin`, `dem_won`, `contested` and `winner`.

    `dem_won` is blank while a race is undecided. Only contested races count toward skill, and a national popular
    vote, which fills no seat, is not one.
    """
    races = election.races.set_index("race_id")
    results = election.results.set_index("race_id").reindex(races.index)
    opposed, winner = races["certain"] == "", winners(election)
    return pd.DataFrame(
        {
            "cycle": election.cycle,
            "office": races["office"],
            "state": races["state"],
            "actual_margin": results["margin"].where(opposed),
            "dem_won": (winner == "DEM").astype("Int64").mask(winner == ""),
            "contested": opposed & ~races.index.isin(national_ids(election)),
            "winner": winner,
        }
    )


def national_ids(election: Election) -> list[str]:
    """The ids of the national House vote and of any popular vote."""
    races = election.races
    return [generic_id(election.cycle), *races["race_id"][races["summed"] & (races["state"] == NATION)]]


def winners(election: Election) -> pd.Series:
    """The caucus that won each race, by its id, or an empty string if it is undecided."""
    races = election.races.set_index("race_id")
    declared = election.results.set_index("race_id")["winner"].reindex(races.index, fill_value="")
    return declared.where(declared != "", races["certain"])


def seat_outcomes(election: Election) -> pd.DataFrame:
    """By office: `seats`, `dem_holdovers`, `actual_dem_seats` so far, `undecided_seats` and `dem_control`."""
    races, winner = election.races, winners(election).to_numpy()
    won, open_ = ((races["seats"] * (winner == side)).groupby(races["office"]).sum() for side in ("DEM", ""))
    rows = {}
    for office, chamber in chambers(election.as_of(election.date)).items():
        least, needed = chamber.holdovers.dem + won[office], chamber.needed.get("DEM", np.nan)
        control = 1 if least >= needed else 0 if least + open_[office] < needed else pd.NA
        rows[office] = (chamber.seats, chamber.holdovers.dem, least, open_[office], control)
    columns = ["seats", "dem_holdovers", "actual_dem_seats", "undecided_seats", "dem_control"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).astype("Int64")
