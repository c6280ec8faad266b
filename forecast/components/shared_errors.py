"""Errors that like races share. They hardly show in one race's odds, and they decide the seat totals."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from forecast.components.rows import Rows
from forecast.components.terms import Component, Effect, Scale, Term
from forecast.elections.demographics import usual_factors


@dataclass(frozen=True)
class SharedErrors(Component):
    """The same effects in the fundamentals and in the polls, each with its own size.

    The same voters decide every office, so the president's states share the regional and demographic effects.
    """

    label = "Errors shared by like races"

    def races(self, races: Rows) -> Iterator[Term]:
        return _effects(races, "prior", "Swing")

    def polls(self, polls: Rows) -> Iterator[Term]:
        return _effects(polls, "polls", "Polling bias")


def _effects(rows: Rows, where: str, what: str) -> Iterator[Term]:
    def scale(name: str, among: str, centre: float) -> Scale:
        return Scale(f"shared_errors.{where}.{name}", f"{what} shared by {among}", centre)

    local, below_president = ~rows.national, ~rows.national & ~rows.electoral_college
    yield Effect(scale("division", "a Census division", 1), by=(rows.division,), loading=local)
    lean = below_president * rows.lean / 20
    yield Effect(scale("lean", "seats that lean one way, for 20 points of lean", 1), loading=lean)
    yield Effect(scale("close", "close seats", 1), loading=below_president * np.exp(-((rows.lean / 15) ** 2)))
    # What all places have in common is the national error already, and what goes with the lean has its own terms.
    # A district with only its state's demographics takes its state's lean here, so its own is not read as demographic.
    usual = usual_factors(rows.profile_lean)
    unusual = (local & rows.demographics.any(axis=1))[:, None] * (rows.demographics - usual)
    yield Effect(scale("demographics", "places with like people", 1), loading=unusual)
