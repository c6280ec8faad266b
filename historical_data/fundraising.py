"""The money of past campaigns: files that were saved during the campaign, and the FEC's from the end of a cycle."""

import datetime as dt

import pandas as pd

from forecast.elections.calendar import election_day
from forecast.notes import Note
from forecast.readers.fundraising.filings import read_filers
from forecast.readers.fundraising.matching import ABSENT, UNKNOWN
from forecast.readers.fundraising.totals import nominee_money, side_totals, with_fate, withhold
from historical_data import electindex, sources


def read_money(races: pd.DataFrame, cycle: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One year's covariates and the account of its nominees, each with its `cycle` and `source`."""
    snapshots = sources.in_layout("fec_snapshot", cycle)
    parts = {name: _snapshot(name, races, cycle, source.saved) for name, source in snapshots.items()}
    earlier = [nominees for _, nominees in parts.values()]
    parts |= {name: _final(name, races, cycle, earlier) for name in sources.in_layout("fec_final", cycle)}
    for name in sources.in_layout("electindex_money", cycle):
        nominees = electindex.money(name, races)
        parts[name] = side_totals(nominees), nominees
    if not parts:
        return pd.DataFrame(), pd.DataFrame()
    covariates, nominees = (
        pd.concat([part[k].assign(cycle=cycle, source=name) for name, part in parts.items()], ignore_index=True)
        for k in (0, 1)
    )
    return covariates, nominees


def _nominees(name: str, races: pd.DataFrame) -> pd.DataFrame:
    return nominee_money(read_filers(sources.fetch(name)), races)


def _snapshot(name: str, races: pd.DataFrame, cycle: int, saved: dt.date | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    nominees = _nominees(name, races)
    late = (nominees["through"] > pd.Timestamp(saved)) | (nominees["public"] > pd.Timestamp(election_day(cycle)))
    reason = Note("not_due", "a report runs past the file's own date, or was due after the election")
    nominees = withhold(nominees, late, reason)
    return side_totals(nominees), nominees


def _final(
    name: str, races: pd.DataFrame, cycle: int, earlier: list[pd.DataFrame]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """These include money raised after the vote, so they have names of their own and the year-end report's date."""
    nominees = _nominees(name, races).assign(public=pd.Timestamp(cycle + 1, 1, 31))
    funded = {(row.race_id, row.nominee) for table in earlier for row in table.itertuples() if row.raised > 0}
    dropped = (nominees["fate"] == ABSENT) & pd.MultiIndex.from_frame(nominees[["race_id", "nominee"]]).isin(funded)
    reason = Note("earlier_file_only", "only an earlier file lists the nominee")
    nominees.loc[dropped] = with_fate(nominees[dropped], UNKNOWN, reason)
    totals = side_totals(nominees)
    return totals.assign(name=totals["name"] + "_final"), nominees
