"""What other forecasters said before the archive's elections."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from historical_data import archive, attached, electindex, sources

COLUMNS = ["forecaster", "race_id", "days_out", "p_dem", "margin_mean", "transcribed"]
FIVETHIRTYEIGHT = "FiveThirtyEight"


def rival_forecasts(cycles: Collection[int] | None = None, offices: Collection[str] | None = None) -> pd.DataFrame:
    """Other forecasters' published forecasts: `forecaster, race_id, days_out, p_dem, margin_mean, transcribed`.

    FiveThirtyEight's are those of its model that is most like this one. Where an independent carried the Democratic
    side, `p_dem` is as a rule the independent's chance. A `transcribed` row was copied out by a language model, and
    the others are read from pinned files.

    Parameters
    ----------
    cycles, offices
        Only these.

    Examples
    --------
    >>> rival_forecasts([2026]).query("forecaster == 'ElectIndex'")  # doctest: +SKIP
    """
    theirs = archive.fivethirtyeight(cycles, offices).query("model in ('classic', 'only')")
    tables = [theirs.assign(forecaster=FIVETHIRTYEIGHT, transcribed=False)]
    for cycle, path in attached.beside_results("rivals.csv").items():
        if cycles is None or cycle in cycles:
            tables.append(_of_offices(_listed(path, cycle), cycle, offices).assign(transcribed=True))
    for name, source in sources.in_layout("electindex_forecast").items():
        if cycles is None or source.cycle in cycles:
            rows = _of_offices(electindex.forecast(name, archive.load(source.cycle).races), source.cycle, offices)
            tables.append(rows.assign(forecaster=source.publisher, transcribed=False))
    return pd.concat(tables, ignore_index=True)[COLUMNS]


def _listed(path: Path, cycle: int) -> pd.DataFrame:
    rows = pd.read_csv(path, parse_dates=["forecast_date"])
    return rows.assign(days_out=(pd.Timestamp(archive.load(cycle).date) - rows["forecast_date"]).dt.days)


def _of_offices(rows: pd.DataFrame, cycle: int, offices: Collection[str] | None) -> pd.DataFrame:
    races = archive.load(cycle).races
    return rows if offices is None else rows[rows["race_id"].isin(races["race_id"][races["office"].isin(offices)])]
