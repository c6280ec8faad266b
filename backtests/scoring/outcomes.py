"""What happened in an election: in each race, in each chamber and in the nation."""

import numpy as np
import pandas as pd

from forecast.elections.election import Election
from forecast.results.chambers import chambers

NATION = "US"


def outcomes(election: Election) -> pd.DataFrame:
    """By race id: `cycle`, `office`, `actual_margin`, `dem_won`, and `contested` if it counts toward skill.

    `dem_won` is blank while a race is undecided. A national popular vote fills no seat, so it does not count.
    """
    races = election.races.set_index("race_id")
    results = election.results.set_index("race_id").reindex(races.index)
    opposed, winner = races["certain"] == "", winners(election)
    return pd.DataFrame(
        {
            "cycle": election.cycle,
            "office": races["office"],
            "actual_margin": results["margin"].where(opposed),
            "dem_won": (winner == "DEM").astype("Int64").mask(winner == ""),
            "contested": opposed & ~(races["summed"] & (races["state"] == NATION)),
        }
    )


def winners(election: Election) -> pd.Series:
    """The caucus that won each race, by its id, or an empty string if it is undecided."""
    races = election.races.set_index("race_id")
    declared = election.results.set_index("race_id")["winner"].reindex(races.index, fill_value="")
    return declared.where(declared != "", races["certain"])


def seat_outcomes(election: Election) -> pd.DataFrame:
    """By office: `actual_dem_seats` so far, the `undecided_seats`, and `dem_control` once that is settled."""
    races, winner = election.races, winners(election).to_numpy()
    won, open_ = ((races["seats"] * (winner == side)).groupby(races["office"]).sum() for side in ("DEM", ""))
    rows = {}
    for office, chamber in chambers(election.as_of(election.date)).items():
        least, needed = chamber.holdovers.dem + won[office], chamber.needed.get("DEM", np.nan)
        control = 1 if least >= needed else 0 if least + open_[office] < needed else pd.NA
        rows[office] = (least, open_[office], control)
    columns = ["actual_dem_seats", "undecided_seats", "dem_control"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).astype("Int64")
