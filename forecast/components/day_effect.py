"""d: how opinion on a poll's days differs from opinion on election day."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from forecast.components.rows import Rows
from forecast.components.terms import Array, Coefficient, Component, Effect, Scale, Term

NATIONAL = Scale("day_effect.national", "National drift over 30 days", 1.5, national=True)
TREND = Scale("day_effect.trend", "A campaign's steady national drift over a year", 2, national=True)
RACE = Scale("day_effect.race", "A race's own drift over 30 days", 2.5)
PACE = Coefficient("day_effect.pace", "Change in the drift's pace with the log of the days left", doubt=0.25)
PRESIDENT = Coefficient("day_effect.president", "Change in a state's own drift for the president", -0.5, doubt=0.5)

# The walk takes a step between each two of these days out and is linear in between, which bounds its cost.
KNOTS = np.array([0, 2, 4, 7, 11, 16, 22, 30, 40, 52, 67, 90, 120, 165, 230, 330, 480, 730, 1500])


def walk_loadings(days_out: Array) -> Array:
    """Each day's loading on each step of a walk that starts on election day and has variance 1 at 30 days."""
    length = np.diff(KNOTS)
    return np.clip((days_out[:, None] - KNOTS[:-1]) / length, 0, 1) * np.sqrt(length / 30)


@dataclass(frozen=True)
class DayEffect(Component):
    """Two walks that run backward from zero on election day: the nation's, and the race's own.

    A campaign also has a direction, so over a year the nation moves further than its weekly steps add up to. Finished
    campaigns show how far, as a straight line. A forecast takes a walk of the same size in its place, because to
    extend a line would turn a good old poll into a falling trend, and good news must help.
    """

    label = "Drift until election day"

    def polls(self, polls: Rows) -> Iterator[Term]:
        walk = walk_loadings(polls.days_out)
        pace = {PACE: np.log((KNOTS[:-1] + KNOTS[1:]) / 2 / 15)}
        yield Effect(NATIONAL, loading=walk, widen=pace)
        line = polls.days_out / 365
        as_walk = walk * np.sqrt(30 * (KNOTS[:-1] + KNOTS[1:])) / 365  # at each knot its variance is the line's
        yield Effect(TREND, loading=line if polls.finished.any() else as_walk)
        widen = {**pace, PRESIDENT: polls.electoral_college[:, None]}
        yield Effect(RACE, by=(polls.race,), loading=walk * ~polls.national[:, None], widen=widen)
