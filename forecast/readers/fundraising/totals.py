"""Each side's money in each race, dated by when it was public."""

import datetime as dt
from typing import NamedTuple

import pandas as pd

from forecast.elections import tables
from forecast.elections.calendar import election_day
from forecast.errors import ForecastError
from forecast.readers.cells.grid import Source
from forecast.readers.fundraising.filings import cycle_of, read_filers, usual
from forecast.readers.fundraising.matching import (
    ABSENT,
    ASSUMED,
    MATCHED,
    OUTRAISED,
    REAL_MONEY,
    UNKNOWN,
    match_nominees,
)

TOO_LATE = "too late"
MOST_NAMED = 8  # nominees in one note
_COLUMNS = ["race_id", "side", "nominee", "fate", "reason", "fec_id", "filer", "raised", "through", "public"]


class Fundraising(NamedTuple):
    """`covariates` has `dem_raised` and `rep_raised`, both or neither for a race. `nominees` accounts for them."""

    covariates: pd.DataFrame
    nominees: pd.DataFrame
    notes: tuple[str, ...]


def read_fundraising(source: Source, races: pd.DataFrame, *, cycle: int, as_of: dt.date | None = None) -> Fundraising:
    """The dollars that each side of these races had from individuals, in reports that were due by `as_of`."""
    filers = read_filers(source)
    if cycle_of(filers) != cycle:
        label = "The table of fundraising" if isinstance(source, pd.DataFrame) else source
        raise ForecastError(f"{label} has the reports for {cycle_of(filers)}. Download the FEC's file for {cycle}.")
    last_day = pd.Timestamp(min(as_of or dt.date.max, election_day(cycle)))
    nominees = account(filers, races)
    nominees = withhold(nominees, nominees["public"] > last_day, f"the reports were not all due by {last_day.date()}")
    covariates = side_totals(nominees)
    return Fundraising(covariates, nominees, _notes(nominees, covariates))


def account(filers: pd.DataFrame, races: pd.DataFrame) -> pd.DataFrame:
    """One row for each nominee, with their `fate`, its `reason`, what they `raised`, and when that was `public`.

    No figure is dated before the file's usual report was due. Until then nobody could know that a campaign would
    file nothing more.
    """
    rows = [
        (n.race.race_id, n.side, n.name, fate, reason, *((f.fec_id, f.name, f.raised, f.through, f.due) if f else ()))
        for n, (fate, reason, f) in match_nominees(races, filers)
    ]
    table = pd.DataFrame([dict(zip(_COLUMNS, row, strict=False)) for row in rows], columns=_COLUMNS)
    table = table.astype(
        {"fec_id": "str", "filer": "str", "raised": float, "through": tables.DATE, "public": tables.DATE}
    )
    absent, earliest = table["fate"] == ABSENT, usual(filers["due"])
    table["raised"] = table["raised"].mask(absent, 0.0)
    table["public"] = table["public"].fillna(earliest).clip(lower=earliest)
    return _without_doubtful(table, filers, races).fillna({"fec_id": "", "filer": ""})


def _without_doubtful(table: pd.DataFrame, filers: pd.DataFrame, races: pd.DataFrame) -> pd.DataFrame:
    """A small figure means little money only in a file that would have shown a large one."""
    sitting = table["race_id"].map(races.set_index("race_id")["incumbent"]) == table["side"]
    lone = sitting & ~table.duplicated(["race_id", "side"], keep=False)
    stale = filers["fec_id"][filers["behind"] & (filers[["raised", "cash"]].max(axis=1) >= REAL_MONEY)]
    doubts = {
        "the campaign has money, but its latest report is not in the file": table["fec_id"].isin(stale),
        "nobody in this race is in the file": (table["fate"] == ABSENT).groupby(table["race_id"]).transform("all"),
        "the file has nobody of this party": ~table["side"].isin(filers["party"]),
        "a sitting member must have raised money, but the file shows none": lone & (table["raised"] == 0),
    }
    for reason, holds in doubts.items():
        table = pd.concat([table[~holds], table[holds].assign(fate=UNKNOWN, reason=reason, raised=float("nan"))])
        table = table.sort_index()
    return table


def withhold(nominees: pd.DataFrame, late: pd.Series, reason: str) -> pd.DataFrame:
    """Blanks every figure of each race that has a `late` report.

    Losers close their books first, so to show whose report was late would hint at the result.
    """
    hidden = nominees["race_id"].isin(nominees["race_id"][late])
    blank = nominees[hidden][["race_id", "side", "nominee"]].assign(fate=TOO_LATE, reason=reason, fec_id="", filer="")
    return pd.concat([nominees[~hidden], blank]).sort_index()


def side_totals(nominees: pd.DataFrame) -> pd.DataFrame:
    """The covariates of the races in which every nominee's money is known, dated by the last of their reports."""
    known = nominees[~nominees["race_id"].isin(nominees["race_id"][nominees["raised"].isna()])]
    sides = known.groupby(["race_id", "side"], as_index=False).agg(value=("raised", "sum"), date=("public", "max"))
    sides["date"] = sides.groupby("race_id")["date"].transform("max")
    sides["name"] = sides["side"].map({"DEM": "dem_raised", "REP": "rep_raised"})
    return tables.conform(sides[list(tables.COVARIATES)], tables.COVARIATES)


def _notes(nominees: pd.DataFrame, covariates: pd.DataFrame) -> tuple[str, ...]:
    if nominees.empty:
        return ("The fundraising is not used: the FEC's files cover only contested races for Congress.",)
    fates = dict(list(nominees.groupby("fate")))
    notes = [f"Fundraising is known in {len(covariates) // 2} of {nominees['race_id'].nunique()} races for Congress."]
    if MATCHED in fates:
        notes[0] += f" Nominees found by name: {len(fates[MATCHED])}."
    if ASSUMED in fates:
        notes.append(
            f"Sides with no named nominee: {len(fates[ASSUMED])}. Each has the money of its sitting member if they "
            f"filed for the seat and have not been outraised {OUTRAISED} to 1 in their party, or else of the party's "
            "best-funded filer. To choose another, name them with --races."
        )
    if ABSENT in fates:
        notes.append(f"Not in the FEC's file, and so taken to have raised nothing: {_listed(fates[ABSENT])}.")
    if UNKNOWN in fates:
        notes.append(f"Their money is unknown, so their races are forecast without it: {_listed(fates[UNKNOWN])}.")
    if TOO_LATE in fates:
        late = fates[TOO_LATE]
        notes.append(f"Races forecast without money because {late['reason'].iloc[0]}: {late['race_id'].nunique()}.")
    return tuple(notes)


def _listed(nominees: pd.DataFrame) -> str:
    ordered = nominees.sort_values("nominee", key=lambda names: names == "", kind="stable")
    names = [f"{row.nominee or row.side} ({row.race_id})" for row in ordered.itertuples()]
    return ", ".join(names[:MOST_NAMED]) + (f" and {len(names) - MOST_NAMED} more" if names[MOST_NAMED:] else "")
