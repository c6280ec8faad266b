"""A third candidate who could win gets a margin of their own, against the stronger of the two sides."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from forecast.components.day_effect import steps
from forecast.components.rows import Rows
from forecast.components.sampling import Sampling
from forecast.components.terms import Coefficient, Component, Effect, Noise, Scale, Shift, Term
from forecast.elections.election import Snapshot
from forecast.models.model import Model

# The mean share in the polls, in percent, from which a third candidate is forecast at all.
LEAST_SHARE = 10.0


@dataclass(frozen=True)
class ThirdCandidate(Component):
    """Their margin has no party, so it shares nothing with other races, and its prior is wide."""

    label = "Third candidate"

    def polls(self, polls: Rows) -> Iterator[Term]:
        yield Shift(Coefficient("third.overstated", "How far polls overstate a third candidate", doubt=5))
        yield Effect(Scale("third.house", "A third candidate's house effect", 3), by=(polls.pollster, polls.race))
        yield Effect(Scale("third.bias", "A third candidate's polling bias", 6), by=(polls.race,))
        drift = Scale("third.drift", "A third candidate's drift over 30 days", 6)
        yield Effect(drift, by=(polls.race,), loading=steps(polls.days_out))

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


def third_contests(snapshot: Snapshot) -> Snapshot:
    """The races whose polls show a strong third candidate, with each poll's margin being that candidate's."""
    polls = snapshot.polls.dropna(subset=["other", "dem", "rep"])
    strong = polls[polls.groupby("race_id")["other"].transform("mean") >= LEAST_SHARE]
    return replace(
        snapshot,
        races=snapshot.races[snapshot.races["race_id"].isin(strong["race_id"])],
        polls=strong.assign(margin=strong["other"] - np.maximum(strong["dem"], strong["rep"])),
    )
