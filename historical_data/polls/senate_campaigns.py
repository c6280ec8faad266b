"""Jack Whitcomb's list of RealClearPolitics' Senate polls, for the two campaigns that no other source has whole.

It names no candidates, and has no days of publication.
"""

import pandas as pd

from forecast.elections import tables
from forecast.elections.races import crowded
from forecast.elections.states import STATES
from forecast.notes import Note
from forecast.readers.polls import Screened, read_polls, screen
from forecast.reasons import first_cause
from historical_data import sources
from historical_data.days import RELEASE_LAG, out_by_the_vote
from historical_data.polls.last_weeks import CROWDED
from historical_data.polls.twins import without_twins

CYCLES = (2014, 2016)
FIRST_ID = 3 * 10**6
_READ = ["cycle", "state", "pollster", "start_date", "end_date", "published", "sample_size", "population"]
_SHARES = ["dem", "rep", "other"]
# The firm behind a name that is, or begins with, its client's.
_FIRMS = {
    "Civitas (R)": "National Research (R)",
    "SurveyUSA/Civitas (R)": "SurveyUSA (R)",
    "The Oregonian/Elway": "Elway Research",
    "Rocky Mountain PBS": "Franklin & Marshall College",
    "Sun-Times/WeAskAmerica": "We Ask America",
    "Univ. of North Florida": "University of North Florida Public Opinion Research Lab",
}


def read_senate_campaigns(races: pd.DataFrame, known: pd.DataFrame) -> Screened:
    """The polls that are not among the `known` ones, and the ledger of the file's rows. Both have a `cycle`."""
    rows = _rows(races[races["office"] == "senate"])
    parts = [
        _screened(own, races[races["cycle"] == cycle], cycle, set(known["pollster"]))
        for cycle, own in rows[rows["reason"] == ""].groupby("cycle")
    ]
    polls, ledger = (pd.concat(part, ignore_index=True) for part in zip(*parts, strict=True))
    polls, ledger = without_twins(Screened(polls, ledger), known, races)
    # The list marks a firm's politics, where the other sources mark a poll's sponsor.
    sponsored = known["partisan"].ne("").groupby(known["pollster"]).mean()
    polls = polls.assign(partisan=polls["partisan"].mask(polls["pollster"].map(sponsored) < 0.5, ""))
    unread = rows[rows["reason"] != ""].assign(fate="left out", cycle=rows["cycle"].where(rows["cycle"].isin(CYCLES)))
    unread = tables.conform(unread.assign(file="").filter([*tables.LEDGER, "cycle"]), tables.LEDGER)
    return Screened(polls, pd.concat([ledger, unread]).assign(file=sources.file_name("senate_polls_whitcomb")))


def _rows(senate: pd.DataFrame) -> pd.DataFrame:
    """Columns that the poll reader knows, each `row`'s number, and the `reason` where it cannot be used."""
    raw = sources.read("senate_polls_whitcomb").rename(columns={"year": "cycle", "sample_type": "population"})
    raw["state"] = raw["state"].map({state.name.lower().replace(" ", "-"): code for code, state in STATES.items()})
    race = raw[["cycle", "state"]].join(
        senate.drop_duplicates(["cycle", "state"], keep=False).set_index(["cycle", "state"]), on=["cycle", "state"]
    )
    causes = {
        Note("other_source", "other sources have its year's whole campaigns"): ~raw["cycle"].isin(CYCLES),
        Note("two_races", "its state had two Senate races, and it does not say which it polls"): race["race_id"].isna(),
        CROWDED: crowded(race),
    }
    start, end = (pd.to_datetime(raw[name], format="%Y/%m/%d") for name in ("start_date", "end_date"))
    stands_in = raw["dem"].isna() & race["dem_independent"].eq(True)
    return raw.assign(
        row=raw.index + 2,
        # Stars mark a question with minor candidates.
        pollster=raw["pollster"].str.replace(r"\u0026amp;", "&").str.replace("*", "").str.strip().replace(_FIRMS),
        start_date=start,
        end_date=end,
        published=out_by_the_vote(end + RELEASE_LAG, end, raw["cycle"]),
        dem=raw["dem"].mask(stands_in, raw["other"]),
        other=raw["other"].mask(stands_in),
        reason=first_cause(raw.index, causes),
    )


def _screened(rows: pd.DataFrame, races: pd.DataFrame, cycle: int, rated: set[str]) -> Screened:
    """The ledger numbers rows as the whole file does, and a poll takes its id from its row."""
    sheet = read_polls(rows[[*_READ, *_SHARES]].reset_index(drop=True), office="senate", strict=False)
    polls, ledger = screen(sheet, races, cycle=cycle, rated=rated)
    ledger["row"] = rows["row"].to_numpy()[ledger["row"] - 2]
    ids = FIRST_ID + ledger[ledger["fate"] == "used"].groupby("poll_id")["row"].first()
    polls, ledger = (
        table.assign(cycle=cycle, poll_id=table["poll_id"].map(ids).fillna(-1).astype(int)) for table in (polls, ledger)
    )
    return Screened(polls, ledger)
