"""What other forecasters said before the archive's elections."""

from pathlib import Path

import pandas as pd

from historical_data import archive, attached, electindex, sources

COLUMNS = ["forecaster", "race_id", "days_out", "p_dem", "margin_mean"]
FIVETHIRTYEIGHT = "FiveThirtyEight"


def rival_forecasts() -> pd.DataFrame:
    """Other forecasters' published forecasts: `forecaster, race_id, days_out, p_dem, margin_mean`.

    FiveThirtyEight's are those of its model that is most like this one. Where an independent carried the Democratic
    side, `p_dem` is as a rule the independent's chance.

    Examples
    --------
    >>> rival_forecasts().query("forecaster == 'ElectIndex'")  # doctest: +SKIP
    """
    tables = [archive.fivethirtyeight().query("model in ('classic', 'only')").assign(forecaster=FIVETHIRTYEIGHT)]
    tables += [_listed(path, cycle) for cycle, path in attached.beside_results("rivals.csv").items()]
    for name, source in sources.in_layout("electindex_forecast").items():
        races = archive.load(source.cycle).races
        tables.append(electindex.forecast(name, races).assign(forecaster=source.publisher))
    return pd.concat(tables, ignore_index=True)[COLUMNS]


def _listed(path: Path, cycle: int) -> pd.DataFrame:
    rows = pd.read_csv(path, parse_dates=["forecast_date"])
    return rows.assign(days_out=(pd.Timestamp(archive.load(cycle).date) - rows["forecast_date"]).dt.days)
