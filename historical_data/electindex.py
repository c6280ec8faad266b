"""ElectIndex's files of a campaign: its polls, its nominees' money, and its own forecast."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from forecast.elections.calendar import election_day
from forecast.elections.names import surname
from forecast.elections.parties import PARTIES
from forecast.elections.race_index import RaceIndex
from forecast.elections.races import nominees
from forecast.notes import Note
from forecast.readers.fundraising.matching import BY_SEAT, MATCHED, UNKNOWN
from historical_data import sources
from historical_data.days import RELEASE_LAG

_OFFICES = {"SEN": "senate", "GOV": "governor"}
_POLL_COLUMNS = {
    **{name: name for name in ("pollster", "end_date", "dem", "rep")},
    **{"n": "sample_size", "lean": "partisan", "oth": "other"},
    **{"dem_name": "dem_candidate", "rep_name": "rep_candidate", "oth_name": "other_candidate"},
}


def race_polls(name: str) -> pd.DataFrame:
    """The file as a poll file of the native layout, row for row."""
    raw = sources.read(name)
    return _polls(raw.assign(oth=raw["oth"].where(raw["oth_name"].notna()))).join(_seats(raw["race_code"]))


def generic_polls(name: str) -> pd.DataFrame:
    """The file as a poll file of the native layout, row for row."""
    return _polls(sources.read(name)).assign(office="generic", state="US")


def _polls(raw: pd.DataFrame) -> pd.DataFrame:
    """The pollsters' ratings are left behind, since they have no date."""
    polls = raw.filter(list(_POLL_COLUMNS)).rename(columns=_POLL_COLUMNS)
    return polls.assign(published=(pd.to_datetime(raw["end_date"]) + RELEASE_LAG).dt.date)


def _seats(codes: pd.Series) -> pd.DataFrame:
    """From codes such as `AK-SEN` and `AK-01`."""
    seat = codes.str[3:]
    return pd.DataFrame(
        {
            "office": seat.map(_OFFICES).fillna("house"),
            "state": codes.str[:2],
            "district": pd.to_numeric(seat, errors="coerce"),
        }
    )


def _by_race(raw: pd.DataFrame, races: pd.DataFrame, cycle: int) -> Iterable[tuple[dict[str, Any], dict[str, Any]]]:
    """Each row that is of one of these races, with that race."""
    index = RaceIndex(races, cycle)
    for row, seat in zip(raw.to_dict("records"), _seats(raw["race_code"]).itertuples(index=False), strict=True):
        if race := index.find(seat.office, seat.state, seat.district, special=None).race:
            yield row, race


def money(name: str, races: pd.DataFrame) -> pd.DataFrame:
    """What each nominee in a contested race for Congress had from individuals, as `totals.nominee_money` lists them.

    The file's figures are those of the nominees whom it presumed on its day, who were not always November's.
    """
    source = sources.SOURCES[name]
    (presumed,) = sources.in_layout("electindex_nominees", source.cycle)
    raw = sources.read(name).merge(sources.read(presumed).fillna({"ind_name": ""})).query("race_type != 'governor'")
    rows = [
        {"race_id": race["race_id"], "side": side, "nominee": nominee} | _raised(row, race, side)
        for row, race in _by_race(raw, races[races["certain"] == ""], source.cycle)
        for side in PARTIES
        for nominee in nominees(race, side)
    ]
    return pd.DataFrame(rows).assign(fec_id="", through=pd.NaT, public=pd.Timestamp(source.saved))


def _raised(row: dict[str, Any], race: dict[str, Any], side: str) -> dict[str, Any]:
    # Within one side of one race a surname is enough, and the file often has a legal first name.
    surnames = [surname(name) for name in nominees(race, side)]
    column = next((c for c in (side.lower(), "ind") if surnames == [surname(row[f"{c}_name"])]), None)
    if column is None:
        reason = Note("other_candidate", "the file has the money of another candidate, or of only one of the side's")
    elif not row[f"{column}_funds"]:
        why = "the file shows no money, as it also does for sitting members and late nominees whom it did not find"
        reason = Note("no_money_shown", why)
    else:
        raised = max(row[f"{column}_funds"] - row[f"{column}_pac"] - row[f"{column}_self"], 0.0)
        filed = {"filer": row[f"{column}_name"], "raised": raised}
        return {"fate": MATCHED, "reason": str(BY_SEAT), "kind": BY_SEAT.kind, **filed}
    unknown = {"filer": "", "raised": np.nan}
    return {"fate": UNKNOWN, "reason": str(reason), "kind": reason.kind, **unknown}


def forecast(name: str, races: pd.DataFrame) -> pd.DataFrame:
    """Its `race_id, days_out, p_dem, margin_mean`, but not where it forecast a Democrat and an independent led them."""
    source = sources.SOURCES[name]
    days_out = (pd.Timestamp(election_day(source.cycle)) - pd.Timestamp(source.saved)).days
    rows = [
        (race["race_id"], days_out, row["dem_prob"] / 100, np.nan if race["certain"] else row["margin"])
        for row, race in _by_race(sources.read(name), races, source.cycle)
        if not (race["dem_independent"] and row["dem_pct"] > 0)
    ]
    return pd.DataFrame(rows, columns=["race_id", "days_out", "p_dem", "margin_mean"])
