"""The real elections. The first use downloads and parses the sources; later ones read the cache."""

import gc
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from importlib.resources import files
from typing import Any, NamedTuple

import pandas as pd

from forecast.elections.election import Election
from forecast.elections.history import History, years_in_words
from forecast.elections.seats import shipped_roster
from forecast.elections.vintages import vintage_before
from forecast.elections.winners import shipped_winners
from forecast.errors import ForecastError
from historical_data import cache
from historical_data.years import EARLY, PINNED, folders, years

CYCLES = tuple(year for year in years() if year % 2 == 0)

# All that the parsed form depends on. The list of sources, with their checksums, is in `historical_data`.
_TABLES = sorted(str(file) for file in (files("forecast") / "data").iterdir() if file.name.endswith(".csv"))
_PARSING = ("historical_data", "forecast/readers", "forecast/elections", *_TABLES)


class Finished(NamedTuple):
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
    digest = cache.source_digest(*_PARSING, *map(str, folders().values()))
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
    parts = [*(_election(cycle).ledger for cycle in (*EARLY, *years())), _part("unplaced")]
    return pd.concat(parts).drop(columns="named", errors="ignore").sort_values(["file", "row"], ignore_index=True)


def roster(before: int) -> pd.DataFrame:
    """Every seat, as it stood after the last election before that year."""
    if (last := _last_before(before)) is None:
        problem, remedy = "The archive knows no seats before {year}.", "Choose a year after {first}."
        raise ForecastError("no_seats_before", problem, remedy=remedy, year=before, first=PINNED[0])
    return _part("rosters")[last] if last in PINNED else _finished(last).roster


def winners(before: int) -> pd.DataFrame:
    """Everyone who had won a seat in Congress or a governorship by the last election before that year."""
    if (last := _last_before(before)) is None:
        return shipped_winners(before)
    return _part("winners")[last] if last in PINNED else _finished(last).winners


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
        with _collecting_seldom():
            return published.read(file, pd.concat(load(year).races.assign(cycle=year) for year in file.cycles))

    files = published.files_of(cycles, offices)
    tables = [cache.cached(_folder(), file.source, partial(parsed, file)) for file in files]
    return published.joined(tables, cycles, offices)


def fundraising_matches() -> pd.DataFrame:
    """Each nominee's match in each of the FEC's files, or why there is none.

    Examples
    --------
    >>> fundraising_matches().query("cycle == 2022")  # doctest: +SKIP
    """
    return pd.concat([_part("nominees"), *(_finished(cycle).nominees for cycle in folders())], ignore_index=True)


def is_parsed() -> bool:
    return (cache.cache_folder() / _folder() / "nominees").is_file()


def _folder() -> str:
    return f"parsed/{cache.source_digest(*_PARSING)}"


def _last_before(cycle: int) -> int | None:
    return max((year for year in years() if year < cycle), default=None)


def _election(cycle: int) -> Election:
    return _finished(cycle).election if cycle in folders() else _part(str(cycle))


def _finished(cycle: int) -> Finished:
    digest = cache.source_digest(*(str(folder) for year, folder in folders().items() if year <= cycle))
    return _read_finished(cycle, digest, str(cache.cache_folder()))


@lru_cache(maxsize=8)
def _read_finished(cycle: int, digest: str, place: str) -> Finished:
    def read() -> Finished:
        from historical_data.finished import read_finished

        return Finished(*read_finished(cycle, _parsed_history(tuple(year for year in years() if year < cycle))))

    return cache.cached(_folder(), f"{cycle}-{digest}", read)


def _part(name: str) -> Any:
    return _read(name, str(cache.cache_folder()))


@lru_cache(maxsize=64)
def _read(name: str, place: str) -> Any:
    """`place` keeps two caches' contents apart in memory."""
    if (found := cache.lookup(_folder(), name)) is not None:
        return found
    return _parsed(place)[name]


@lru_cache(maxsize=1)
def _parsed(place: str) -> dict[str, Any]:
    """Kept in memory too, since a read-only cache would otherwise have each part parse all the sources again."""
    from historical_data.assembly import assemble

    with _collecting_seldom():
        return {key: cache.store(_folder(), key, part) for key, part in assemble(PINNED).items()}


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Parsing makes millions of small objects, and Python would spend a fifth of the time seeking cycles in them."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
