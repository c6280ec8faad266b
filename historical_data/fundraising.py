"""The money of past campaigns: files that were saved during the campaign, and the FEC's from the end of a cycle."""

import datetime as dt

import pandas as pd

from forecast.elections.calendar import election_day
from forecast.notes import Note
from forecast.readers.fundraising.filings import read_filers
from forecast.readers.fundraising.matching import ABSENT, UNKNOWN
from forecast.readers.fundraising.totals import account, side_totals, with_fate, withhold
from historical_data import electindex, sources


def read_money(races: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The covariates and the account of the nominees, each with its `cycle` and `source`."""
    cycles = set(races["cycle"])
    snapshots, finals, totals = (
        {name: source for name, source in sources.in_layout(layout).items() if source.cycle in cycles}
        for layout in ("fec_snapshot", "fec_final", "electindex_money")
    )
    parts = {(s.cycle, name): _snapshot(name, races, s.cycle, s.saved) for name, s in snapshots.items()}
    if finals:
        earlier = pd.concat(nominees for _, nominees in parts.values())
        parts |= {(s.cycle, name): _final(name, races, s.cycle, earlier) for name, s in finals.items()}
    for name, source in totals.items():
        nominees = electindex.money(name, races[races["cycle"] == source.cycle])
        parts[source.cycle, name] = side_totals(nominees), nominees
    if not parts:
        return pd.DataFrame(), pd.DataFrame()
    covariates, nominees = (
        pd.concat(
            [part[k].assign(cycle=cycle, source=name) for (cycle, name), part in parts.items()], ignore_index=True
        )
        for k in (0, 1)
    )
    return covariates, nominees


def _account(name: str, races: pd.DataFrame, cycle: int) -> pd.DataFrame:
    return account(read_filers(sources.fetch(name)), races[races["cycle"] == cycle])


def _snapshot(name: str, races: pd.DataFrame, cycle: int, saved: dt.date | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    nominees = _account(name, races, cycle)
    late = (nominees["through"] > pd.Timestamp(saved)) | (nominees["public"] > pd.Timestamp(election_day(cycle)))
    reason = Note("not_due", "a report runs past the file's own date, or was due after the election")
    nominees = withhold(nominees, late, reason)
    return side_totals(nominees), nominees


def _final(name: str, races: pd.DataFrame, cycle: int, earlier: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """These include money raised after the vote, so they have names of their own and the year-end report's date."""
    nominees = _account(name, races, cycle).assign(public=pd.Timestamp(cycle + 1, 1, 31))
    who = ["race_id", "nominee"]
    before = nominees[who].join(earlier.groupby(who)["raised"].max(), who)
    dropped = (nominees["fate"] == ABSENT) & (before["raised"] > 0)
    reason = Note("earlier_file_only", "only an earlier file lists the nominee")
    nominees.loc[dropped] = with_fate(nominees[dropped], UNKNOWN, reason)
    totals = side_totals(nominees)
    return totals.assign(name=totals["name"] + "_final"), nominees
