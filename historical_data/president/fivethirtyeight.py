"""FiveThirtyEight's polls of the whole campaigns from 2016, each in the reader's layout.

Only what a poll said is taken: the files' weights, grades and adjusted shares were made later.
"""

import pandas as pd

from forecast.elections.calendar import election_day
from forecast.elections.names import surname
from forecast.elections.states import CODES, NATION
from forecast.notes import Note
from forecast.reasons import first_cause
from historical_data import sources
from historical_data.president.facts import FIELDS, LOCAL_THIRDS

_COLUMNS = {"startdate": "start_date", "enddate": "end_date", "samplesize": "sample_size"}
_FIELDWORK = ["state", "pollster", "start_date", "end_date", "sample_size", "population", "poll_id"]
_DAY = pd.Timedelta(days=1)
_PARTIES = {"Joseph R. Biden Jr.": "DEM", "Donald Trump": "REP"}
# The rated names of firms that have no poll in the last weeks to tell them by.
_RENAMED = {
    "Field Research Corporation (Field Poll)": "Field Research Corp. (Field Poll)",
    "George Washington University (Battleground)": "Lake Research Partners/The Tarrance Group",
    "Georgetown University (Battleground)": "Lake Research Partners/The Tarrance Group",
    "GQR Research (GQRR)": "GQR",
    "Zogby Interactive/JZ Analytics": "Zogby Analytics",
}
REPEATED = Note("entered_twice", "the file repeats each poll for two more models")


def read_2016(last_weeks: pd.DataFrame) -> pd.DataFrame:
    """A poll counts from the day on which it was entered."""
    raw = sources.read("campaign_2016").rename(columns=_COLUMNS)
    thirds = [LOCAL_THIRDS.get((2016, CODES.get(state, "")), FIELDS[2016].third) for state in raw["state"]]
    other = raw["rawpoll_mcmullin"].where([surname(name) == "mcmullin" for name in thirds], raw["rawpoll_johnson"])
    rows = raw[_FIELDWORK].assign(
        published=pd.to_datetime(raw["createddate"], format="%m/%d/%y"),
        dem=raw["rawpoll_clinton"],
        rep=raw["rawpoll_trump"],
        other=other,
        reason=first_cause(raw.index, {REPEATED: raw["type"] != "polls-only"}),
    )
    return _described(rows, last_weeks)


def read_2020(last_weeks: pd.DataFrame) -> pd.DataFrame:
    """The file has no date of publication, but polls were numbered as they were entered.

    So each counts from the day after the fieldwork of all those numbered up to it had ended.
    """
    raw = sources.read("campaign_2020").rename(columns=_COLUMNS)
    ended = pd.to_datetime(raw["end_date"]).groupby(raw["poll_id"]).max().cummax()
    rows = raw[[*_FIELDWORK, "question_id", "candidate_name", "pct"]].assign(
        party=raw["candidate_name"].map(_PARTIES),
        published=(raw["poll_id"].map(ended) + _DAY).clip(upper=pd.Timestamp(election_day(2020))),
        reason="",
    )
    return _described(rows, last_weeks)


def _described(rows: pd.DataFrame, last_weeks: pd.DataFrame) -> pd.DataFrame:
    """With the rated name, the sponsor's side and the method, which the files of the last weeks give by poll id."""
    known = last_weeks.drop_duplicates("survey").set_index("survey").reindex(rows["poll_id"]).set_axis(rows.index)
    rated = known["pollster"].groupby(rows["pollster"]).transform("first").fillna(rows["pollster"].replace(_RENAMED))
    return rows.assign(pollster=rated, partisan=known["partisan"], methodology=known["methodology"])


def read_2024() -> dict[str, pd.DataFrame]:
    """The main file, which was saved on 3 November, and the polls that were entered after that, by source."""
    from arro3.io import read_parquet

    table = read_parquet(sources.fetch("campaign_2024")).read_all()
    more = ["pollster_rating_name", "created_at", "partisan", "methodology", "question_id", "ranked_choice_round"]
    names = [*_FIELDWORK, *more, "candidate_name", "party", "pct"]
    raw = pd.DataFrame({name: table[name].to_pylist() for name in names})
    for name in ("start_date", "end_date", "created_at"):
        raw[name] = pd.to_datetime(raw[name].str.split().str[0], format="%m/%d/%y")
    rows = raw.rename(columns={"created_at": "published"}).assign(state=raw["state"].fillna(NATION), reason="")
    return {"campaign_2024": rows, "last_days_2024": _last_days(rows)}


def _last_days(main: pd.DataFrame) -> pd.DataFrame:
    """Mark Rieke's copy has only each poll's last day and its two-party counts. The main file gives the rest.

    That is the pollster's usual time in the field, and the two nominees' usual share in the last two weeks.
    """
    raw = sources.read("last_days_2024", parse_dates=["end_date"])
    saved, field = main["published"].max(), FIELDS[2024]
    nominees = {"DEM": field.dem.ticket.candidate, "REP": field.rep.ticket.candidate}
    recent = main[(main["end_date"] > saved - 14 * _DAY) & main["candidate_name"].isin(nominees.values())]
    two_party = recent.groupby("question_id")["pct"].sum().median()
    length = main["end_date"] - main["start_date"]
    usual = raw["pollster"].map(length.groupby(main["pollster"]).median()).fillna(length.median())
    known = raw["poll_id"].isin(main["poll_id"]) | (raw["dem_candidate"] != surname(nominees["DEM"]).title())
    rows = raw[["poll_id", "state", "pollster", "end_date"]].assign(
        pollster_rating_name=raw["pollster"].map(main.groupby("pollster")["pollster_rating_name"].first()),
        start_date=raw["end_date"] - usual.dt.floor("D"),
        published=raw["end_date"].clip(lower=saved) + _DAY,
        sample_size=(100 * raw["K"] / two_party).round(),
        population=raw["group"],
        partisan=raw["candidate_sponsored"],
        methodology=raw["mode"],
        question_id=-raw.index,
        reason=first_cause(raw.index, {Note("other_source", "the main file of 2024 covers it"): known}),
    )
    shares = {"DEM": raw["Y"] / raw["K"], "REP": 1 - raw["Y"] / raw["K"]}
    return pd.concat(
        rows.assign(candidate_name=name, party=party, pct=(two_party * shares[party]).round(1))
        for party, name in nominees.items()
    ).sort_index(kind="stable")
