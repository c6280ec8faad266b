"""Finished elections: what a model is fitted on, and where a coming election's seats come from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from forecast.elections.election import Election
from forecast.elections.offices import OFFICES, Office


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """Finished elections. The archive, the simulation and a user's folder are three sources of one.

    cycles: the years whose races it holds, in order.
    election: gives the election of one of those years, or of one of the `early` ones.
    roster: gives every seat, with its lean and its holder, as it stood before a year.
    digest: changes whenever any of its data does.
    early: earlier years of which only the national votes and some polls are known. They are fitted on, never forecast.
    """

    cycles: tuple[int, ...]
    election: Callable[[int], Election]
    roster: Callable[[int], pd.DataFrame]
    digest: str
    early: tuple[int, ...] = ()
    offices: Mapping[str, Office] = field(default_factory=OFFICES.copy)
    notes: tuple[str, ...] = ()
    simulated: bool = False

    def before(self, cycle: int) -> list[Election]:
        """Every election before that year, oldest first."""
        return [self.election(year) for year in (*self.early, *self.cycles) if year < cycle]
