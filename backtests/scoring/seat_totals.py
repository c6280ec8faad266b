"""The seat totals that a file of race forecasts implies, beside those that were won."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from backtests.scoring.groups import GROUP
from backtests.scoring.metrics import scored_chambers
from backtests.scoring.outcomes import seat_outcomes, winners
from forecast.elections.election import Election
from forecast.readers.cells import values
from forecast.readers.cells.grid import Source, read_tables, refuse_problems
from forecast.readers.cells.headers import header_key
from forecast.results.chambers import chambers

# What only a forecast's joint draws can tell, and so what a run's chambers.csv adds to its races.csv.
JOINT = ["p_dem_control", "dem_seats_p10", "dem_seats_p90"]
_FIGURES = ["cycle", "days_out", "seats", "dem_seats_mean", *JOINT]
_COLUMNS = [
    *GROUP,
    "seats",
    "dem_holdovers",
    "dem_seats_mean",
    *JOINT,
    "actual_dem_seats",
    "undecided_seats",
    "dem_control",
    "provisional",
]


def seat_totals(predictions: pd.DataFrame, elections: Iterable[Election]) -> pd.DataFrame:
    """By cycle, office and horizon, in the columns of a backtest's `chambers`.

    A whole chamber is counted, with its holdovers, where every contested race has a chance. Otherwise only the
    races that have one are.
    """
    rows = predictions.dropna(subset="p_dem")
    table = pd.concat(_totals(rows[rows["cycle"] == election.cycle], election) for election in elections)
    return _judged(table.reset_index(drop=True).reindex(columns=_COLUMNS))


def against_range(totals: pd.DataFrame) -> pd.Series:
    """Whether each total is `inside` its 80% range, `outside` it, or `undecided`. It is empty if there is no range.

    Seats that are still open leave a total undecided only if they could carry it across an end of the range.
    """
    low, high, least = (totals[name].astype(float) for name in ("dem_seats_p10", "dem_seats_p90", "actual_dem_seats"))
    most = least + totals["undecided_seats"].astype(float)
    cases = {"": low.isna(), "inside": (low <= least) & (most <= high), "outside": (most < low) | (high < least)}
    return pd.Series(np.select(list(cases.values()), list(cases), "undecided"), totals.index)


def _judged(totals: pd.DataFrame) -> pd.DataFrame:
    return scored_chambers(totals).assign(against_range=against_range(totals))


def _totals(rows: pd.DataFrame, election: Election) -> pd.DataFrame:
    races, winner = election.races.set_index("race_id"), winners(election)
    seats, opposed = races["seats"], races["certain"] == ""
    counts = pd.DataFrame(
        {
            "seats": seats,
            "actual_dem_seats": seats * (winner == "DEM"),
            "undecided_seats": seats * (winner == ""),
            "opposed": seats * opposed,
        }
    )
    rows = rows[[*GROUP, "race_id", "p_dem"]].join(counts, on="race_id")
    rows["dem_seats_mean"] = rows["seats"] * rows["p_dem"]
    table = rows.groupby(GROUP, as_index=False)[["dem_seats_mean", *counts]].sum().query("seats > 0")
    chamber = seat_outcomes(election).reindex(table["office"]).set_axis(table.index)
    whole = table.pop("opposed") == table["office"].map(counts["opposed"].groupby(races["office"]).sum())
    sure = (chamber["actual_dem_seats"] - table["actual_dem_seats"]).where(whole, 0).astype(int)
    expected = {office: one.expected_undecided for office, one in chambers(election.as_of(election.date)).items()}
    return table.assign(
        undecided_seats=chamber["undecided_seats"].where(whole, table["undecided_seats"]).astype(int),
        seats=chamber["seats"].where(whole, table["seats"]).astype(int),
        dem_holdovers=chamber["dem_holdovers"].where(whole, 0).astype(int),
        dem_seats_mean=table["dem_seats_mean"] + sure + table["office"].map(expected).where(whole, 0),
        actual_dem_seats=table["actual_dem_seats"] + sure,
        dem_control=chamber["dem_control"].where(whole),
        provisional=chamber["provisional"],
    )


def with_ranges(totals: pd.DataFrame, source: Source) -> pd.DataFrame:
    """The totals with the ranges and chances of control in a run's `chambers.csv`, where it is of the same forecast."""
    table, *_ = read_tables(source, {name: (header_key(name),) for name in ("office", *_FIGURES)})
    figures = pd.DataFrame({name: table.parse(name, values.number).astype(float) for name in _FIGURES})
    refuse_problems([table])
    theirs = figures.assign(office=table.text("office").astype("str")).drop_duplicates(GROUP, keep=False)
    theirs = totals[GROUP].astype({"cycle": float, "days_out": float}).merge(theirs, on=GROUP, how="left")
    # Its mean comes from draws, and so differs a little from the sum of the chances.
    tolerance = 0.05 + 0.02 * (theirs["dem_seats_p90"] - theirs["dem_seats_p10"])
    same = (theirs["seats"] == totals["seats"]) & (
        (theirs["dem_seats_mean"] - totals["dem_seats_mean"]).abs() < tolerance
    )
    return _judged(totals.assign(**theirs[JOINT].where(same)))
