"""A simulated history, drawn from known parameters. It shows that the method works, never that it is accurate.

It is written without the model's own code, so that it can serve as a check on it.
"""

import datetime as dt
from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.elections.calendar import election_day
from forecast.elections.election import Election, Holdovers
from forecast.elections.history import History
from forecast.elections.offices import GENERIC, generic_id, race_id
from forecast.elections.states import NATION, STATES
from forecast.elections.tables import COVARIATES
from forecast.errors import ForecastError
from historical_data.cache import source_digest

# The standard model's parameters, where they are not zero or one.
TRUTH = {
    "sampling.scale": 1.0,
    "sampling.floor": 1.5,
    "house_effect.shared": 2.0,
    "house_effect.race": 1.2,
    "house_effect.sponsor": 3.5,
    "house_effect.population": 1.0,
    "day_effect.national": 1.2,
    "day_effect.race": 3.0,
    "general_bias.national": 2.5,
    "general_bias.state": 2.4,
    "general_bias.race": 1.8,
    "fundamentals.midterm": -5.0,
    "fundamentals.approval": 0.15,
    "fundamentals.mood": 3.5,
    "fundamentals.national": 1.5,
    "fundamentals.state": 3.0,
    "fundamentals.senate.sd": 8.0,
    "fundamentals.house.sd": 6.0,
    "fundamentals.governor.sd": 11.0,
}
CYCLES = tuple(range(1998, 2026, 2))
INCUMBENCY = 6.0
POLLSTERS = 40
CAMPAIGN = 150  # days
POLLS_PER_RACE = {"senate": 14, "governor": 10, "house": 2, "generic": 80}
_STATES = np.array(list(STATES))


def takes_no_files() -> ForecastError:
    remedy = "Leave it out to forecast from your files."
    return ForecastError("simulated_with_files", "--simulated invents its own polls and races.", remedy=remedy)


def invented_history() -> History:
    """What `simulated=True` puts in the archive's place."""

    def roster(before: int) -> pd.DataFrame:
        raise takes_no_files()

    return History(CYCLES, simulated_election, roster, f"simulated-{source_digest('historical_data')}", simulated=True)


def simulated_history(cycles: Iterable[int] = CYCLES, *, house_seats: int = 435) -> list[Election]:
    """Invented elections, drawn from known parameters.

    Parameters
    ----------
    cycles
        The years.
    house_seats
        How many House races each has. Fewer are faster.

    Examples
    --------
    >>> [election.cycle for election in simulated_history([2020, 2022], house_seats=20)]
    [2020, 2022]
    """
    return [simulated_election(cycle, house_seats=house_seats) for cycle in cycles]


@cache
def simulated_election(cycle: int, *, house_seats: int = 435) -> Election:
    """One invented election. The same year always gives the same one.

    Parameters
    ----------
    cycle
        The year.
    house_seats
        How many House races it has.

    Examples
    --------
    >>> simulated_election(2022, house_seats=20).simulated
    True
    """
    random = np.random.default_rng([cycle, house_seats])
    president = "DEM" if (cycle - 1) // 8 % 2 else "REP"
    races = _races(cycle, house_seats, random)
    sign, approval = 1 if president == "DEM" else -1, random.normal(0, 15)
    mood = sign * (TRUTH["fundamentals.midterm"] * (cycle % 4 != 0) + TRUTH["fundamentals.approval"] * approval)
    mood += random.normal(0, TRUTH["fundamentals.mood"])
    margin = (
        races["lean"].to_numpy()
        + mood
        + INCUMBENCY * races["incumbent"].map({"DEM": 1, "REP": -1, "": 0}).to_numpy()
        + random.normal(0, TRUTH["fundamentals.national"])
        + _shared(races["state"].to_numpy(), TRUTH["fundamentals.state"], random)
        + random.normal(0, [TRUTH[f"fundamentals.{office}.sd"] for office in races["office"]])
    )
    nation = {"race_id": generic_id(cycle), "office": GENERIC, "state": NATION, "margin": mood, "lean": 0.0}
    truth = pd.concat([races.assign(margin=margin), pd.DataFrame([nation])], ignore_index=True)
    polls = simulated_polls(truth, election_day(cycle), random, POLLS_PER_RACE)
    held = 100 - int((races["office"] == "senate").sum())
    return Election(
        cycle=cycle,
        date=election_day(cycle),
        president=president,
        races=races,
        polls=polls,
        results=truth[["race_id", "margin"]].assign(winner=np.where(truth["margin"] > 0, "DEM", "REP")),
        ledger=polls[["poll_id", "pollster", "race_id"]].assign(file="simulated", row=polls.index + 2, fate="used"),
        covariates=pd.DataFrame(
            [(generic_id(cycle), "approval", pd.Timestamp(cycle, 1, 1), approval)], columns=list(COVARIATES)
        ),
        holdovers={"senate": Holdovers(held // 2, held - held // 2)},
        simulated=True,
    )


def _races(cycle: int, house_seats: int, random: np.random.Generator) -> pd.DataFrame:
    state_lean = np.random.default_rng(0).normal(0, 14, len(_STATES))
    order = np.arange(len(_STATES))
    seats = [("senate", k, 0) for k in order[(order + cycle // 2) % 3 > 0]]
    seats += [("governor", k, 0) for k in order[(order % 4 > 0) == (cycle % 4 > 0)]]
    seats += [("house", k % len(_STATES), k // len(_STATES) + 1) for k in range(house_seats)]
    races = pd.DataFrame(seats, columns=["office", "state", "district"])
    lean = state_lean[races["state"]] + (races["district"] > 0) * random.normal(0, 18, len(races))
    holder = np.where(lean + random.normal(0, 10, len(races)) > 0, "DEM", "REP")
    races = races.assign(state=_STATES[races["state"]], lean=lean.clip(-60, 60), holder=holder)
    return races.assign(
        race_id=[race_id(cycle, *seat) for seat in races[["office", "state", "district"]].to_numpy()],
        incumbent=np.where(random.random(len(races)) < 0.75, holder, ""),
        dem_candidate="Simulated Democrat",
        rep_candidate="Simulated Republican",
    )


def simulated_polls(
    truth: pd.DataFrame, day: dt.date, random: np.random.Generator, per_race: Mapping[str, int]
) -> pd.DataFrame:
    """Polls of the true margins for an election on `day`. `per_race` is how many a tied race gets, by office."""
    interest = truth["office"].map(per_race) * np.exp(-((truth["lean"] / 20) ** 2))
    race = np.repeat(np.arange(len(truth)), random.poisson(interest))
    n = len(race)
    state = truth["state"].to_numpy()[race]
    days_out = 2 + (random.beta(1, 2.5, n) * (CAMPAIGN - 2)).astype(int)
    pollster = (POLLSTERS * random.random(n) ** 2).astype(int)
    size = random.choice([400, 600, 800, 1200], n)
    sponsor = random.choice([1, 0, -1], n, p=[0.08, 0.84, 0.08])
    registered = random.random(n) < 0.25
    walks = random.normal(0, 30**-0.5, (len(truth) + 1, CAMPAIGN)).cumsum(axis=1)

    house = _shared(pollster, TRUTH["house_effect.shared"], random)
    house += _shared(pollster + POLLSTERS * race, TRUTH["house_effect.race"], random)
    house += TRUTH["house_effect.sponsor"] * sponsor + TRUTH["house_effect.population"] * registered
    drift = (
        TRUTH["day_effect.national"] * walks[-1, days_out - 1]
        + (state != NATION) * TRUTH["day_effect.race"] * walks[race, days_out - 1]
    )
    bias = random.normal(0, TRUTH["general_bias.national"]) + _shared(race, TRUTH["general_bias.race"], random)
    bias += (state != NATION) * _shared(state, TRUTH["general_bias.state"], random)
    noise = random.normal(0, np.hypot(TRUTH["sampling.scale"] * 100 / np.sqrt(size), TRUTH["sampling.floor"]))

    day_long = np.timedelta64(1, "D")
    middle = np.datetime64(day) - days_out * day_long
    return pd.DataFrame(
        {
            "poll_id": np.arange(n),
            "race_id": truth["race_id"].to_numpy()[race],
            "pollster": [f"Simulated Pollster {k + 1}" for k in pollster],
            "start_date": middle - day_long,
            "end_date": middle + day_long,
            "published": middle + 2 * day_long,
            "sample_size": size,
            "population": np.where(registered, "rv", "lv"),
            "partisan": np.array(["", "DEM", "REP"])[sponsor],
            "margin": truth["margin"].to_numpy()[race] + house + drift + bias + noise,
        }
    )


def _shared(group: Array, sd: float, random: np.random.Generator) -> Array:
    """One normal draw for each group, given to each of its members."""
    distinct, member = np.unique(group, return_inverse=True)
    return random.normal(0, sd, len(distinct))[member]
