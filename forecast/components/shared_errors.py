"""Errors that like races share. They hardly show in one race's odds, and they decide the seat totals."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from forecast.components.rows import Rows
from forecast.components.terms import Component, Effect, Scale, Term
from forecast.elections.electors import profiles


@dataclass(frozen=True)
class SharedErrors(Component):
    """The same effects in the fundamentals and in the polls, each with its own size."""

    label = "Errors shared by like races"

    def races(self, races: Rows) -> Iterator[Term]:
        return _effects(races, "prior", "Swing")

    def polls(self, polls: Rows) -> Iterator[Term]:
        return _effects(polls, "polls", "Polling bias")


def _effects(rows: Rows, where: str, what: str) -> Iterator[Term]:
    def scale(name: str, among: str, centre: float) -> Scale:
        return Scale(f"shared_errors.{where}.{name}", f"{what} shared by {among}", centre)

    here = ~rows.national & ~rows.electoral_college
    yield Effect(scale("division", "a Census division", 1), by=(rows.division,), loading=here)
    yield Effect(scale("lean", "seats that lean one way, for 20 points of lean", 1), loading=here * rows.lean / 20)
    yield Effect(scale("close", "close seats", 1), loading=here * np.exp(-((rows.lean / 15) ** 2)))
    # What all states have in common is the national error already.
    unlike_nation = (here & rows.demographics.any(axis=1))[:, None] * (
        rows.demographics - profiles().to_numpy().mean(axis=0)
    )
    yield Effect(scale("demographics", "like states", 1), loading=unlike_nation)
