"""The fundamentals of the two national margins: the House vote, and the popular vote for president."""

from collections.abc import Iterator

import numpy as np

from forecast.components.rows import Rows
from forecast.components.terms import Array, Coefficient, Noise, Scale, Shift, Slope, Term, era_decay, or_zero, side

MIDTERM = Coefficient("fundamentals.midterm", "Midterm, for the president's party", -4, doubt=4)
APPROVAL = Coefficient("fundamentals.approval", "President's net approval", 0.1, doubt=0.15)
MOOD = Scale("fundamentals.mood", "Error of the national vote before any poll", 6, doubt=0.4, national=True)
# Past elections always have a fresh approval rating and a known president, so these two stay at their priors.
NO_APPROVAL = Scale("fundamentals.no_approval", "Further error where approval is unknown or old", 4)
NO_PRESIDENT = Scale("fundamentals.no_president", "Further error where the president's party is unknown", 6)

VOTE = "fundamentals.popular_vote"
VOTE_APPROVAL = Coefficient(f"{VOTE}.approval", "President's net approval", 0.1, doubt=0.15)
VOTE_INCUMBENT = Coefficient(f"{VOTE}.incumbent", "The president runs again", 2, doubt=3)
VOTE_GROWTH = Coefficient(f"{VOTE}.growth", "Economic growth", 0.7, doubt=0.7)
VOTE_HOUSE = Coefficient(f"{VOTE}.house", "The national House vote", 0.6, doubt=0.3)
# With no ticket-splitting the two national votes would move point for point, and so the two centres add up to 1.
VOTE_STRAIGHT = Coefficient(
    f"{VOTE}.house.straight_tickets", "The House vote, as ticket-splitting fades", 0.4, doubt=0.3
)
VOTE_EARLIER = Coefficient(f"{VOTE}.fading", "Widening in earlier years", doubt=0.4)
VOTE_SD = Scale(f"{VOTE}.sd", "Error of the popular vote before any poll", 5, doubt=0.4, national=True)

USUAL_GROWTH = 2.5  # percent a year
MOST_GROWTH = 4.0  # voters are taken to respond no further beyond this many points from the usual
# The days in which the correlation of net approval with its later self falls to 1/e, in the polls of 1945-1996.
APPROVAL_DECAY_DAYS = 675


def house_vote(nation: Rows) -> Iterator[Term]:
    president, (approval, unknown) = side(nation.president), _approval(nation)
    yield Shift(MIDTERM, president * (nation.cycle % 4 != 0))
    yield Shift(APPROVAL, president * approval)
    yield Noise(MOOD)
    yield Noise(NO_APPROVAL, unknown)
    yield Noise(NO_PRESIDENT, president == 0)


def popular_vote(vote: Rows) -> Iterator[Term]:
    """It follows the House vote, which is how the polls of either inform the other.

    As ticket-splitting fades it follows more closely. The fit learns by how much, against the elections up to 1998.
    """
    president, (approval, unknown) = side(vote.president), _approval(vote)
    straighter = 2 - era_decay(vote)
    yield Slope(VOTE_HOUSE)
    yield Slope(VOTE_STRAIGHT, straighter / 2)
    yield Shift(VOTE_APPROVAL, president * approval)
    yield Shift(VOTE_INCUMBENT, side(vote.incumbent))
    growth = or_zero(vote.covariate("growth") - USUAL_GROWTH).clip(-MOST_GROWTH, MOST_GROWTH)
    yield Shift(VOTE_GROWTH, president * growth * _persistence(vote, "growth"))
    yield Noise(VOTE_SD, widen={VOTE_EARLIER: -straighter})
    yield Noise(NO_APPROVAL, unknown, widen={VOTE_EARLIER: -straighter})


def _approval(rows: Rows) -> tuple[Array, Array]:
    """The net approval to expect on election day, and how much of its standard deviation is still unknown."""
    persistence = _persistence(rows, "approval") * (side(rows.president) != 0)
    return persistence * or_zero(rows.covariate("approval")), np.sqrt(1 - persistence**2)


def _persistence(rows: Rows, name: str) -> Array:
    """The share of a reading that lasts until election day: zero where there is none."""
    return or_zero(np.exp(-rows.covariate_days_out(name) / APPROVAL_DECAY_DAYS))
