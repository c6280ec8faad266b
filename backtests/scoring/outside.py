"""Anyone's forecasts, read from a file and set beside what happened."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from backtests.refitting import election
from backtests.scoring.outcomes import outcomes
from forecast.elections.calendar import election_day
from forecast.elections.offices import OFFICES
from forecast.errors import ForecastError
from forecast.readers.cells import dates, values
from forecast.readers.cells.grid import Source, Table, header_key, read_tables, refuse_problems
from forecast.readers.cells.race_names import match_race
from forecast.results.odds import QUANTILES
from forecast.wording import count
from historical_data.archive import CYCLES

_KEYS = ("race_id", "p_dem", "days_out", "forecast_date", "model", "dem_won", "simulated")
_NUMBERS = ("margin_mean", "margin_sd", *QUANTILES, "kurtosis", "actual_margin")
FIELDS = {name: (header_key(name),) for name in (*_KEYS, *_NUMBERS)}


def read_forecasts(
    source: Source, *, offices: Iterable[str] = (), simulated: bool = False
) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """Each forecaster's predictions by name, and notes on the rows that cannot be scored.

    Outcomes come from the archive. For an election that it lacks, they come from the file's own `dem_won`
    and `actual_margin`. A `model` column splits the file only if some race and day has several forecasts.
    """
    table, *_ = read_tables(source, FIELDS)
    rows = _rows(table)
    if (table.parse("simulated", values.flag) == 1).any() and not simulated:
        raise ForecastError(f"{table.name} forecasts simulated elections. Score it with --simulated.")
    held = [cycle for cycle in CYCLES if cycle in set(rows["cycle"])]
    own = rows[~rows["cycle"].isin(held)].dropna(subset="dem_won").drop_duplicates("race_id").set_index("race_id")
    own = own[["cycle", "office", "actual_margin", "dem_won"]].assign(contested=True)
    truth = pd.concat([*(outcomes(election(cycle, simulated=simulated)) for cycle in held), own])
    spelling = {race.lower(): race for race in truth.index}
    ids = {
        name: match_race(name, spelling, cycle) for name, cycle in set(zip(rows["race_id"], rows["cycle"], strict=True))
    }
    rows = rows.drop(columns=truth.columns, errors="ignore").assign(race_id=rows["race_id"].map(ids))

    notes = []
    if len(unknown := rows.index[rows["race_id"].isna()]):
        listed = [f"{table.text('race_id')[row]} (row {row})" for row in unknown[:5]] + ["..."] * (len(unknown) > 5)
        notes.append(
            f"Left out: {count(len(unknown), 'row')} of {table.name} with no known result: {', '.join(listed)}."
        )
    if blank := int(rows["p_dem"].isna().sum()):
        notes.append(f"{table.name} has no p_dem in {count(blank, 'row')}, so only a margin there is scored.")
    rows = rows.join(truth, on="race_id", how="inner")
    rows = rows[rows["office"].isin(tuple(offices) or OFFICES)]
    if not rows["contested"].any():
        raise ForecastError(
            f"{table.name} has no contested race of these offices with a known result. "
            "Write ids like 2022-senate-PA, and add a dem_won column for years that the archive lacks."
        )

    several = rows.duplicated(["race_id", "days_out"]).any()
    rows["model"] = rows["model"].where(several & (rows["model"] != ""), Path(table.name).stem)
    repeated = rows.index[rows.duplicated(["model", "race_id", "days_out"])]
    table.complain(repeated, "race_id", "is forecast twice for one day. Delete one, or add a days_out or model column.")
    refuse_problems([table])
    return {name: part.reset_index(drop=True) for name, part in rows.groupby("model", sort=False)}, notes


def _rows(table: Table) -> pd.DataFrame:
    table.require("race_id", "p_dem")
    parts = table.text("race_id").str.lower().str.extract(r"^(\d{4})-([a-z]+)-")
    rows = pd.DataFrame(
        {
            "race_id": table.text("race_id"),
            "cycle": pd.to_numeric(parts[0]).fillna(0).astype(int),
            "office": parts[1],
            "model": table.text("model"),
            "p_dem": table.parse("p_dem", _probability).astype(float),
            "days_out": table.parse("days_out", values.whole).astype(float).fillna(0).astype(int),
            "dem_won": table.parse("dem_won", values.flag).astype(float),
            **{name: table.parse(name, values.margin).astype(float) for name in _NUMBERS},
        }
    )
    rows["dem_won"] = rows["dem_won"].fillna(np.sign(rows["actual_margin"]).map({1: 1, -1: 0}))
    if "forecast_date" in table.fields and "days_out" not in table.fields:
        spans = table.parse("forecast_date", dates.span, None)
        order = dates.choose_order(table, spans.dropna(), None)
        _, made = dates.resolve(table, "forecast_date", spans, order, rows["cycle"])
        held = pd.to_datetime(rows["cycle"].clip(lower=1900).map(election_day))
        rows["days_out"] = (held - made).dt.days.fillna(0).astype(int)
        table.fields["days_out"] = table.fields["forecast_date"]
    for name, bad, remedy in (
        ("days_out", rows["days_out"] < 0, "is after the election."),
        ("margin_sd", rows["margin_sd"] <= 0, "is not above zero."),
    ):
        if bad.any():
            table.complain(rows.index[bad], name, remedy)
    refuse_problems([table])
    return rows


def _probability(cell: str) -> float:
    value = values.number(cell.lstrip("<>")) / (100 if cell.endswith("%") else 1)
    if value < 0 or value > 1:
        raise ValueError("is not a probability from 0 to 1.")
    return value
