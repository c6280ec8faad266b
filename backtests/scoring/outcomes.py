"""What happened in an election: in each race, in each chamber and in the nation."""

import numpy as np
import pandas as pd

from forecast.elections.election import Election
from forecast.elections.offices import generic_id
from forecast.elections.states import NATION
from forecast.results.chambers import chambers
from forecast.results.control import Outcomes, control
from forecast.results.simulation import CODES


def outcomes(election: Election) -> pd.DataFrame:
    """By race id: `cycle`, `office`, `state`, `actual_margin`, `dem_won`, `contested`, `winner` and `provisional`.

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
            "provisional": races.index.isin(provisional_ids(election)),
        }
    )


def national_ids(election: Election) -> list[str]:
    """The ids of the national House vote and of any popular vote."""
    races = election.races
    return [generic_id(election.cycle), *races["race_id"][races["summed"] & (races["state"] == NATION)]]


def national_outcomes(election: Election) -> pd.DataFrame:
    """By the id of each national vote: its `actual_margin`, and whether that is `provisional`."""
    actual = margins(election).reindex(national_ids(election))
    return pd.DataFrame({"actual_margin": actual, "provisional": actual.index.isin(provisional_ids(election))})


def provisional_ids(election: Election) -> pd.Series:
    """The ids of the results that are not certified."""
    return election.results["race_id"][election.results["provisional"]]


def margins(election: Election) -> pd.Series:
    """The margins that polls and forecasts may be judged by, by race id."""
    return election.results[~election.results["rough"]].set_index("race_id")["margin"]


def winners(election: Election) -> pd.Series:
    """The caucus that won each race, by its id, or an empty string if it is undecided."""
    races = election.races.set_index("race_id")
    declared = election.results.set_index("race_id")["winner"].reindex(races.index, fill_value="")
    return declared.where(declared != "", races["certain"])


def seat_outcomes(election: Election) -> pd.DataFrame:
    """By office: `seats`, `dem_holdovers`, `actual_dem_seats`, `undecided_seats`, `dem_control` and `provisional`.

    The seats are those won so far. Control is blank until it is the same whichever party wins all that is undecided.
    """
    snapshot = election.as_of(election.date)
    races, winner, counted = election.races, winners(election).to_numpy(), chambers(snapshot)
    dem, rep, undecided = (
        (races["seats"] * (winner == side)).groupby(races["office"]).sum() for side in ("DEM", "REP", "")
    )
    undecided += pd.Series({office: chamber.undecided_seats for office, chamber in counted.items()})
    to_dem = np.array([1, 0])  # two cases: all that is undecided goes to the Democrats, or none of it does
    totals = {
        office: (
            chamber.holdovers.dem + dem[office] + to_dem * undecided[office],
            chamber.holdovers.rep + rep[office] + (1 - to_dem) * undecided[office],
        )
        for office, chamber in counted.items()
    }
    sides = 2 * to_dem - 1
    codes = np.array([[CODES[side]] * 2 if side else sides for side in winner], dtype=int).reshape(-1, 2)
    either_way = {office: won == 1 for office, won in control(snapshot, Outcomes(totals, codes), sides).items()}
    settled = {office: int(best) for office, (best, worst) in either_way.items() if best == worst}
    rows = [
        (
            chamber.seats,
            chamber.holdovers.dem,
            chamber.holdovers.dem + dem[office],
            undecided[office],
            settled.get(office),
        )
        for office, chamber in counted.items()
    ]
    columns = ["seats", "dem_holdovers", "actual_dem_seats", "undecided_seats", "dem_control"]
    table = pd.DataFrame(rows, list(counted), columns, dtype="Int64")
    return table.assign(provisional=table.index.isin(races["office"][races["race_id"].isin(provisional_ids(election))]))
