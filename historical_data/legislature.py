"""An invented legislature, to try a history of one's own on. Like the simulated history, it shows only the method."""

import datetime as dt
from collections.abc import Iterable

import numpy as np
import pandas as pd

from forecast.elections.calendar import president_on
from forecast.elections.election import Election
from forecast.elections.offices import GENERIC, OFFICES, Office, generic_id, race_id
from historical_data.simulated import INCUMBENCY, TRUTH, simulated_polls

OFFICE = "assembly"
POLLS_PER_RACE = {OFFICE: 3, GENERIC: 25}


def simulated_legislature(
    cycles: Iterable[int] = range(2013, 2025, 2), *, seats: int = 99, seed: int = 0
) -> list[Election]:
    """Invented elections to an `assembly`, held each May, in which the winners are the next one's holders.

    Parameters
    ----------
    cycles
        The years.
    seats
        How many districts there are.
    seed
        The same seed gives the same elections.

    Examples
    --------
    >>> [len(election.races) for election in simulated_legislature([2021, 2023], seats=25)]
    [25, 25]
    """
    random = np.random.default_rng([seed, seats])
    lean = random.normal(0, 16, seats).round(1)
    holder = np.where(lean + random.normal(0, 8, seats) > 0, "DEM", "REP")
    elections = []
    for cycle in sorted(cycles):
        day, districts = dt.date(cycle, 5, 4), range(1, seats + 1)
        incumbent = np.where(random.random(seats) < 0.75, holder, "")
        ids = [race_id(cycle, OFFICE, "", district) for district in districts]
        races = pd.DataFrame({"race_id": ids, "office": OFFICE, "state": "", "district": districts, "lean": lean})
        races = races.assign(holder=holder, incumbent=incumbent)
        mood = random.normal(0, TRUTH["fundamentals.mood"])
        margin = lean + mood + INCUMBENCY * ((incumbent == "DEM") * 1.0 - (incumbent == "REP"))
        margin += random.normal(0, TRUTH["fundamentals.national"]) + random.normal(
            0, TRUTH["fundamentals.house.sd"], seats
        )
        holder = np.where(margin > 0, "DEM", "REP")
        whole = {"race_id": generic_id(cycle), "office": GENERIC, "state": "US", "margin": mood, "lean": 0.0}
        truth = pd.concat([races.assign(margin=margin, winner=holder), pd.DataFrame([whole])], ignore_index=True)
        elections.append(
            Election(
                cycle=cycle,
                date=day,
                president=president_on(day),
                races=races,
                polls=simulated_polls(truth, day, random, POLLS_PER_RACE).round({"margin": 1}),
                results=truth[["race_id", "margin", "winner"]].round({"margin": 2}),
                simulated=True,
                offices={**OFFICES, OFFICE: Office("Assembly", size=seats)},
            )
        )
    return elections
