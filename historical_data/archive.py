"""The real elections. The first use downloads and parses the sources; later ones read the cache."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib.resources import files
from typing import Any

import pandas as pd

from forecast.elections.election import Election
from forecast.elections.history import History
from forecast.elections.seats import shipped_roster
from forecast.errors import ForecastError
from historical_data import cache

CYCLES = tuple(range(1998, 2026, 2))
ODD = tuple(range(1999, 2025, 2))  # governors only
YEARS = tuple(sorted((*CYCLES, *ODD)))
EARLY = tuple(range(1976, 1998, 2))  # national votes and polls only

# All that the parsed form depends on. The list of sources, with their checksums, is in `historical_data`.
_TABLES = sorted(str(file) for file in (files("forecast") / "data").iterdir() if file.name.endswith(".csv"))
_PARSING = ("historical_data", "forecast/readers", "forecast/elections", *_TABLES)


def archived_history() -> History:
    digest = cache.source_digest(*_PARSING)
    return History(YEARS, lambda cycle: _part(str(cycle)), _seats, digest, early=EARLY, off_years=ODD, archived=True)


def _seats(before: int) -> pd.DataFrame:
    """The last roster is shipped, so that a coming election needs no download."""
    return shipped_roster() if before > CYCLES[-1] else roster(before)


def load(cycle: int) -> Election:
    """One year's races, polls and results.

    Parameters
    ----------
    cycle
        A year from 1998 to 2024. An odd one has only governors' races.

    Examples
    --------
    >>> load(2022).results  # doctest: +SKIP
    """
    if cycle not in YEARS:
        raise ForecastError(
            "unknown_cycle",
            "The archive has the years from {first} to {last}, and not {cycle}.",
            remedy="For another election, give your own poll files.",
            first=YEARS[0],
            last=YEARS[-1],
            cycle=cycle,
        )
    return _part(str(cycle))


def history(through: int = CYCLES[-1]) -> list[Election]:
    """The archive's even years from 1998, oldest first.

    Parameters
    ----------
    through
        The last year to include.

    Examples
    --------
    >>> history(through=2020)[-1]  # doctest: +SKIP
    """
    return [load(cycle) for cycle in CYCLES if cycle <= through]


def ledger() -> pd.DataFrame:
    """Every row of every poll source, with its fate and the reason.

    Examples
    --------
    >>> ledger()["fate"].value_counts()  # doctest: +SKIP
    """
    parts = [*(_part(str(cycle)).ledger for cycle in (*EARLY, *YEARS)), _part("unplaced")]
    return pd.concat(parts).sort_values(["file", "row"], ignore_index=True)


def roster(before: int) -> pd.DataFrame:
    """Every seat, as it stood after the last even year before this one."""
    if before <= CYCLES[0]:
        raise ForecastError(
            "unknown_seats",
            "The archive knows no seats before {before}.",
            remedy="Choose a year after {first}.",
            before=before,
            first=CYCLES[0],
        )
    return _part("rosters")[max(cycle for cycle in CYCLES if cycle < before)]


def fivethirtyeight() -> pd.DataFrame:
    """FiveThirtyEight's forecasts that the archive holds: `race_id, model, days_out, p_dem, margin_mean`.

    Examples
    --------
    >>> fivethirtyeight().query("days_out == 0")  # doctest: +SKIP
    """
    return _part("published").copy()


def fundraising_matches() -> pd.DataFrame:
    """Each nominee's match in each of the FEC's files, or why there is none.

    Examples
    --------
    >>> fundraising_matches().query("cycle == 2022")  # doctest: +SKIP
    """
    return _part("nominees").copy()


def is_parsed() -> bool:
    return (cache.cache_folder() / _folder() / "published").is_file()


def _folder() -> str:
    return f"parsed/{cache.source_digest(*_PARSING)}"


def _part(name: str) -> Any:
    return _read(name, str(cache.cache_folder()))


@lru_cache(maxsize=32)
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
        return {key: cache.store(_folder(), key, part) for key, part in assemble(YEARS).items()}


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Parsing makes millions of small objects, and Python would spend a fifth of the time seeking cycles in them."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
