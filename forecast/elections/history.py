"""Finished elections: what a model is fitted on, and where a coming election's seats come from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from forecast.elections.election import Election
from forecast.elections.offices import OFFICES, Office
from forecast.elections.winners import shipped_winners
from forecast.errors import ForecastError
from forecast.notes import Note


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """Finished elections. The archive, the simulation and a user's folder are three sources of one.

    Parameters
    ----------
    cycles
        The years whose races it holds, in order.
    load
        Gives the election of one of those years, or of one of the `early` ones. Nothing is read until it is called.
    roster
        Gives every seat, with its lean and its holder, as it stood before a year.
    digest
        Changes whenever any of its data does.
    early
        Earlier years of which only the national votes and some polls are known. They are fitted on, never forecast.
    own
        The years that came from a user's folder.
    offices
        The built-in offices and the user's own, by name.
    notes
        Sentences that a user should read, such as which of the archive's years were replaced.
    simulated
        Whether any of it is invented.
    ledger
        The fate of each row of the user's poll and results files.
    off_years
        Those of `cycles` that have only a few governors' races. A backtest has them only on request, and a model
        learns from each along with the election after it.
    archived
        Whether it is the archive, alone or with a user's elections, so that a shipped fit can stand for the archive.
    winners
        Gives everyone who had won office before a year.
    hints_used
        Which of the `--column`, `--state` and `--office` options fitted its files.

    Examples
    --------
    >>> from historical_data import choose_history
    >>> history = choose_history(simulated=True)
    >>> history.last_before(2004), history.election(2002).cycle
    (2002, 2002)
    """

    cycles: tuple[int, ...]
    load: Callable[[int], Election]
    roster: Callable[[int], pd.DataFrame]
    digest: str
    early: tuple[int, ...] = ()
    own: tuple[int, ...] = ()
    offices: Mapping[str, Office] = field(default_factory=OFFICES.copy)
    notes: tuple[str, ...] = ()
    simulated: bool = False
    ledger: pd.DataFrame = field(default_factory=pd.DataFrame)
    off_years: tuple[int, ...] = ()
    archived: bool = False
    winners: Callable[[int], pd.DataFrame] = shipped_winners
    hints_used: frozenset[tuple[str, str]] = frozenset()

    @property
    def main_years(self) -> tuple[int, ...]:
        """The cycles that are no off years."""
        return tuple(year for year in self.cycles if year not in self.off_years)

    def __repr__(self) -> str:
        kind = "simulated history" if self.simulated else "history"
        main = self.main_years
        off = f", and {len(self.off_years)} off years" if self.off_years else ""
        return f"<{kind} of {len(main)} elections, {main[0]} to {main[-1]}{off}>"

    def election(self, cycle: int) -> Election:
        """That year's races, polls and results."""
        if cycle not in (*self.early, *self.cycles):
            remedy = "For a coming election, give your own poll files; add a finished one with --history."
            years = years_in_words(self.cycles)
            raise ForecastError(
                Note("no_such_year", "The history has {years}, and not {year}.", remedy=remedy, years=years, year=cycle)
            )
        return self.load(int(cycle))

    def before(self, cycle: int) -> list[Election]:
        """Every election before that year, oldest first."""
        return [self.load(year) for year in sorted((*self.early, *self.cycles)) if year < cycle]

    def through(self, cycle: int) -> "History":
        """This history as it stood after that year. Its last election is no off year, so a fit learns from it."""
        last = cycle if cycle in self.cycles else self.last_before(cycle + 1)
        return replace(
            self,
            cycles=tuple(year for year in self.cycles if year <= last),
            own=tuple(year for year in self.own if year <= last),
            off_years=tuple(year for year in self.off_years if year < last),
            roster=lambda before: self.roster(min(before, last + 1)),
            winners=lambda before: self.winners(min(before, last + 1)),
            digest=f"{self.digest}-{last}",
            archived=False,
        )

    def last_before(self, cycle: int) -> int:
        """The year of the latest election before this one, off years apart: the last that a fit for it has seen."""
        if cycle <= self.cycles[0]:
            problem = "No election before {year} is on hand to fit on, since the history starts in {first}."
            remedy = "Choose a later year, or add an earlier election with --history."
            raise ForecastError(Note("nothing_to_fit_on", problem, remedy=remedy, year=cycle, first=self.cycles[0]))
        return max(year for year in self.main_years if year < cycle)


def years_in_words(years: tuple[int, ...]) -> str:
    """`the even years from 1998 to 2024` where that is all of them, and otherwise a list."""
    if len(years) > 3 and years == tuple(range(years[0], years[-1] + 1)):
        return f"the years from {years[0]} to {years[-1]}"
    if len(years) > 3 and years == tuple(range(years[0], years[-1] + 1, 2)):
        return f"the {'odd' if years[0] % 2 else 'even'} years from {years[0]} to {years[-1]}"
    return ", ".join(map(str, years))
