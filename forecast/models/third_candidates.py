"""A third candidate who could win gets a margin of their own, against the stronger of the two sides."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forecast.components.day_effect import walk_loadings
from forecast.components.rows import Rows
from forecast.components.sampling import Sampling
from forecast.components.terms import Array, Coefficient, Component, Effect, Noise, Scale, Shift, Term
from forecast.elections.election import Snapshot
from forecast.elections.parties import ALL_SIDES
from forecast.elections.states import NATION
from forecast.models.model import Model
from forecast.notes import Audience, Note

# A third candidate's chance is phased in between these recent shares in the polls, in percent. Below them, a margin
# that drifts as a contender's does would give an also-ran a chance.
FRINGE, CONTENDER = 5.0, 15.0
OMITTED = 0.5  # a poll that leaves the candidate out counts as this much of one that finds no support
HALF_LIFE = 30  # days, of a poll's weight in the recent share
# A third candidate for president with this recent share may carry the states where it holds. If they have this part of
# the electors, the election turns on where that vote lies, which no past election in the fit can tell.
MAJOR, MANY_ELECTORS = 25.0, 0.25
STATE_SD = 8.0  # of a state's margin for a third candidate, about what the nation's implies: a judgement
THREE_CORNERED = Note(
    "three_cornered",
    "No odds of the presidency are stated. A third candidate is too strong for the model to say who would win it, and "
    "the chances in each state are rough.",
    audience=Audience.READER,
)


@dataclass(frozen=True)
class ThirdCandidate(Component):
    """Their margin has no party, so it shares nothing with other races, and its prior is wide."""

    label = "Third candidate"

    def polls(self, polls: Rows) -> Iterator[Term]:
        yield Shift(Coefficient("third.overstated", "How far polls overstate a third candidate", doubt=5))
        yield Effect(Scale("third.house", "A third candidate's house effect", 3), by=(polls.pollster, polls.race))
        yield Effect(Scale("third.bias", "A third candidate's polling bias", 6), by=(polls.race,))
        drift = Scale("third.drift", "A third candidate's drift over 30 days", 6)
        yield Effect(drift, by=(polls.race,), loading=walk_loadings(polls.days_out))

    def races(self, races: Rows) -> Iterator[Term]:
        yield Shift(Coefficient("third.centre", "A third candidate's margin before any poll", -25, doubt=15))
        yield Noise(Scale("third.spread", "Error of that margin", 20))


THIRD = Model(
    "third",
    {"sampling": Sampling(), "third": ThirdCandidate()},
    without=("sampling.floor", "sampling.record"),
    # Most third candidates finish far behind, so a fitted spread would drag down the rare one who leads.
    fixed={"sampling.scale": 1.0, "third.spread": 30.0},
)


def third_strength(snapshot: Snapshot) -> pd.Series:
    """By race id: from 0 for a third candidate on the fringe of the recent polls, smoothly to 1 for a contender."""
    x = ((_recent_share(snapshot) - FRINGE) / (CONTENDER - FRINGE)).clip(0, 1)
    return x**2 * (3 - 2 * x)  # the smoothstep, which is level at both ends


def three_cornered(snapshot: Snapshot, office: str) -> bool:
    """Whether this is an Electoral College with a third candidate too strong for the model to say who wins it."""
    if not snapshot.offices[office].electoral_college or not ((share := _recent_share(snapshot)) >= MAJOR).any():
        return False
    races = snapshot.races[snapshot.races["office"] == office]
    major = share.reindex(races["race_id"]).to_numpy() >= MAJOR
    nationwide = major[races["state"] == NATION].any()
    return bool(nationwide or races["seats"][major].sum() >= MANY_ELECTORS * races["seats"].sum())


def _recent_share(snapshot: Snapshot) -> pd.Series:
    """By race id, the third candidate's percentage."""
    polls = snapshot.polls
    if not _three_way(snapshot).any():
        return pd.Series(dtype=float)
    race, ids = pd.factorize(polls["race_id"])
    age = (np.datetime64(snapshot.as_of) - polls["end_date"].to_numpy()) / np.timedelta64(1, "D")
    weight = 0.5 ** (age / HALF_LIFE) * np.where(_three_way(snapshot), 1, OMITTED * polls["dem"].notna().to_numpy())
    found = np.bincount(race, weight * np.nan_to_num(polls["other"].to_numpy()))
    return pd.Series(found / np.maximum(np.bincount(race, weight), 1e-300), ids)


def third_contests(snapshot: Snapshot, race_ids: pd.Index) -> Snapshot:
    """Those races, with each poll's margin being the third candidate's."""
    polls = snapshot.polls[_three_way(snapshot) & snapshot.polls["race_id"].isin(race_ids).to_numpy()]
    dem, rep, other = (polls[side].to_numpy() for side in ALL_SIDES)
    return replace(
        snapshot,
        races=snapshot.races[snapshot.races["race_id"].isin(race_ids)].assign(summed=False),
        polls=polls.assign(margin=other - np.maximum(dem, rep)),
    )


def _three_way(snapshot: Snapshot) -> Array:
    return np.all([~np.isnan(snapshot.polls[side].to_numpy()) for side in ALL_SIDES], axis=0)
