"""Runoffs: when one is held, and how far its margin lies from the first round's."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from forecast.components.rows import Rows
from forecast.components.terms import Array

# A leader who is their party's only candidate lacks a majority only if the lead is under the minor candidates' share.
MINOR_SHARE = 3.0
# A guess of each figure counts as this many past races.
GUESS_WEIGHT = 2.0


class Runoffs(NamedTuple):
    """`sd` is the runoff's error after a first round with one candidate a side, and `open_sd` after an open one.

    `open_rate` is how often a party that leads with several candidates still faces the other in a runoff.
    """

    sd: float = 5.0
    open_sd: float = 10.0
    open_rate: float = 0.5


class Rule(NamedTuple):
    """One race's runoff: its error, and its chance after a clear Democratic and a clear Republican lead."""

    sd: float
    after_dem_lead: float
    after_rep_lead: float

    def chance(self, margin: Array) -> Array:
        clear = np.where(margin > 0, self.after_dem_lead, self.after_rep_lead)
        return np.where(np.abs(margin) < MINOR_SHARE, 1.0, clear)


def dem_side_wins(runoff: Rule | None, margin: Array) -> Array:
    """The chance that the Democratic side beats the Republican one, at this margin in the first round."""
    ahead = np.heaviside(margin, 0.5)
    return ahead if runoff is None else ahead + runoff.chance(margin) * (ndtr(margin / runoff.sd) - ahead)


def rules(races: Rows, fitted: Runoffs) -> dict[int, Rule]:
    """By position, for the races whose law requires a majority."""
    held = np.flatnonzero(races.runoff)
    dem, rep = _split(races.take(held))
    sd = np.where(dem | rep, fitted.open_sd, fitted.sd)
    return {int(k): Rule(sd[i], dem[i] * fitted.open_rate, rep[i] * fitted.open_rate) for i, k in enumerate(held)}


def _split(races: Rows) -> list[Array]:
    """For each side, whether it has several candidates, or may have where the ballot is open and none is named."""
    sides = (races.dem_candidate, races.rep_candidate)
    return [np.array([";" in name for name in names], bool) | (races.open_ballot & (names == "")) for names in sides]


def past_runoffs(races: Rows, results: pd.DataFrame) -> pd.DataFrame:
    """For each race that required a majority, the runoff's `change`, or NaN if none was held."""
    races = races.take(np.flatnonzero(races.runoff))
    margin, runoff = (results[name].reindex(races.race_id).to_numpy() for name in ("margin", "runoff_margin"))
    dem, rep = _split(races)
    split_lead = np.where(margin > 0, dem, rep) & (np.abs(margin) >= MINOR_SHARE)
    return pd.DataFrame({"change": runoff - margin, "open": dem | rep, "split_lead": split_lead})


def fit_runoffs(past: pd.DataFrame) -> Runoffs:
    guess = Runoffs()

    def mean(values: pd.Series, guessed: float) -> float:
        return float((GUESS_WEIGHT * guessed + values.sum()) / (GUESS_WEIGHT + values.count()))

    squares = past["change"] ** 2
    return Runoffs(
        sd=mean(squares[~past["open"]], guess.sd**2) ** 0.5,
        open_sd=mean(squares[past["open"]], guess.open_sd**2) ** 0.5,
        open_rate=mean(past["change"][past["split_lead"]].notna(), guess.open_rate),
    )
