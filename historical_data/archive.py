"""The real elections. A year's sources are downloaded and parsed when it is first asked for, and then cached."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from forecast.elections.election import Election
from forecast.elections.history import History, years_in_words
from forecast.elections.seats import shipped_roster
from forecast.elections.tables import POLLED
from forecast.elections.vintages import vintage_before
from forecast.elections.winners import shipped_winners
from forecast.errors import ForecastError
from historical_data import cache, parts
from historical_data.parts import part
from historical_data.years import EARLY, PINNED, folders, years

CYCLES = tuple(year for year in years() if year % 2 == 0)


class FolderYear(NamedTuple):
    """An election from a folder, the seats and the winners that it leaves, and its `nominees` with their money."""

    election: Election
    roster: pd.DataFrame
    winners: pd.DataFrame
    nominees: pd.DataFrame


def archived_history() -> History:
    """The seats and winners of a year that is shipped are taken from there, so a coming election needs no download."""

    def shipped_or(parsed: Callable[[int], pd.DataFrame], shipped: Callable[[int], pd.DataFrame], before: int) -> Any:
        # The pinned odd years fill no seat that is up before the next vintage.
        main_years = [year for year in years() if year < before and (year % 2 == 0 or year in folders())]
        return (shipped if main_years[-1:] == [vintage_before(before)] else parsed)(before)

    return replace(
        _parsed_history(years()),
        roster=partial(shipped_or, roster, shipped_roster),
        winners=partial(shipped_or, winners, shipped_winners),
    )


def _parsed_history(cycles: tuple[int, ...]) -> History:
    digest = cache.source_digest(*parts.PARSING, *map(str, folders().values()))
    odd = tuple(year for year in cycles if year % 2)
    return History(cycles, _election, roster, digest, early=EARLY, off_years=odd, archived=True, winners=winners)


def load(cycle: int) -> Election:
    """One year's races, polls and results.

    Parameters
    ----------
    cycle
        A year from 1998 on. An odd one has only governors' races.

    Examples
    --------
    >>> load(2022).results  # doctest: +SKIP
    """
    if cycle not in years():
        problem, remedy = "The archive has {years}, and not {year}.", "For another election, give your own poll files."
        raise ForecastError("no_such_year", problem, remedy=remedy, years=years_in_words(years()), year=cycle)
    return _election(cycle)


def history(through: int | None = None) -> list[Election]:
    """The archive's even years from 1998, oldest first.

    Parameters
    ----------
    through
        The last year to include, if not the latest.

    Examples
    --------
    >>> history(through=2020)[-1]  # doctest: +SKIP
    """
    return [load(cycle) for cycle in years() if cycle % 2 == 0 and cycle <= (through or cycle)]


def ledger() -> pd.DataFrame:
    """Every row of every poll source, with its fate and the reason.

    Examples
    --------
    >>> ledger()["fate"].value_counts()  # doctest: +SKIP
    """
    ledgers = [*(_election(cycle).ledger for cycle in (*EARLY, *years())), _unplaced()]
    return pd.concat(ledgers).drop(columns=POLLED, errors="ignore").sort_values(["file", "row"], ignore_index=True)


def roster(before: int) -> pd.DataFrame:
    """Every seat, as it stood after the last election before that year."""
    if (last := _last_before(before)) is None:
        problem, remedy = "The archive knows no seats before {year}.", "Choose a year after {first}."
        raise ForecastError("no_seats_before", problem, remedy=remedy, year=before, first=PINNED[0])
    return _left_by(last)[0] if last in PINNED else _finished(last).roster


def winners(before: int) -> pd.DataFrame:
    """Everyone who had won a seat in Congress or a governorship by the last election before that year."""
    if (last := _last_before(before)) is None:
        return shipped_winners(before)
    return _left_by(last)[1] if last in PINNED else _finished(last).winners


def fivethirtyeight(cycles: Collection[int] | None = None, offices: Collection[str] | None = None) -> pd.DataFrame:
    """FiveThirtyEight's forecasts that the archive holds: `race_id, model, days_out, p_dem, margin_mean`.

    Parameters
    ----------
    cycles, offices
        Only these. Each file is downloaded and parsed when it is first needed.

    Examples
    --------
    >>> fivethirtyeight([2018], ["senate"]).query("days_out == 0")  # doctest: +SKIP
    """
    from historical_data import published

    def parsed(file: published.File) -> pd.DataFrame:
        return published.read(file, pd.concat(load(year).races.assign(cycle=year) for year in file.cycles))

    files = published.files_of(cycles, offices)
    tables = [cache.cached(parts.folder(), file.source, partial(parsed, file)) for file in files]
    return published.joined(tables, cycles, offices)


def fundraising_matches() -> pd.DataFrame:
    """Each nominee's match in each of the FEC's files, or why there is none.

    Examples
    --------
    >>> fundraising_matches().query("cycle == 2022")  # doctest: +SKIP
    """
    from historical_data.assembly import money

    pinned = (money(cycle)[1] for cycle in PINNED)
    return pd.concat([*pinned, *(_finished(cycle).nominees for cycle in folders())], ignore_index=True)


def is_parsed(through: int = PINNED[-1]) -> bool:
    """Whether the cache has every pinned year up to that one."""
    return all(parts.is_cached(_pinned, cycle) for cycle in (*EARLY, *PINNED) if cycle <= through)


def parse_backwards(through: int) -> None:
    """Caches the pinned years from that one back, to meet another process that needs them in order."""
    from historical_data.polls.upshot import upshot_answers

    upshot_answers()  # every year needs them, and the other process starts with the results
    for cycle in reversed(PINNED):
        if cycle <= through:
            _pinned(cycle)


def _last_before(cycle: int) -> int | None:
    return max((year for year in years() if year < cycle), default=None)


def _election(cycle: int) -> Election:
    return _finished(cycle).election if cycle in folders() else _pinned(cycle)


# The parts below import the parsers only when they run, so that a command with a full cache need not.


@part
def _pinned(cycle: int) -> Election:
    from historical_data.assembly import assemble

    return assemble(cycle)


@part
def _left_by(cycle: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    from historical_data.record import record

    return record(cycle).roster, record(cycle).winners


@part
def _unplaced() -> pd.DataFrame:
    from historical_data.polls.choosing import unplaced

    return unplaced()


def _finished(cycle: int) -> FolderYear:
    folders_so_far = (str(folder) for year, folder in folders().items() if year <= cycle)
    return _from_folder(cycle, cache.source_digest(*folders_so_far))


@part
def _from_folder(cycle: int, digest: str) -> FolderYear:
    from historical_data.finished import read_finished

    return FolderYear(*read_finished(cycle, _parsed_history(tuple(year for year in years() if year < cycle))))
