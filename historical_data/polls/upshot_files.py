"""The Upshot's lists of generic-ballot and Senate polls, as one table with a row for each answer."""

import numpy as np
import pandas as pd

from historical_data import sources
from historical_data.days import RELEASE_LAG, cycle_after, out_by_the_vote

# Each Senate list has a file of polls and a file of their answers.
SENATE = {"upshot_senate_polls": "upshot_senate_answers", "upshot_senate_polls_2010": "upshot_senate_answers_2010"}
# A poll that was entered longer than this after its fieldwork was entered in bulk.
BULK_ENTRY = pd.Timedelta(days=30)
_COLUMNS = {
    **{"states.abbrev": "state", "pollsters.name": "pollster", "partisan_flag": "partisan", "id": "poll_id"},
    **{"nyt_name": "candidate", "last_name": "candidate", "fte_matchup": "matchup"},
}
# The generic-ballot list joins two catalogues, which have most polls under both the firm and the publisher.
# The first pattern that a name fits gives the rated name.
_FIRMS = {
    "Gallup": "Gallup",
    "Pew Research Center": "Pew (?!Hispanic)|Times Mirror",
    "Princeton Survey Research Associates International": "Princeton|Newsweek",
    "ABC News/The Washington Post": "^ABC|^Washington Post",
    "CBS News/The New York Times": "^CBS|^New York Times",
    "Hart Research Associates/Public Opinion Strategies": "^Hart|^NBC",
    "Lake Research Partners/The Tarrance Group": "Tarrance.*Lake|Battleground",
    "GQR Research/Public Opinion Strategies": "NPR|National Public Radio",
    "GQR": "^Greenberg",
    "Ipsos": "(?i)ipsos",
    "GfK Group": "(?i)gfk",
    "Big Village": "^Opinion Research|^ORC|^CNN$|^CNN/Opinion",
    "Yankelovich Partners Inc.": "^Yankelovich",
    "Harris Insights & Analytics": "^Harris|^CNN/Time",
    "Abt Associates": "^Schulman|^Time$",
    "Financial Dynamics": "Hotline|/FD",
    "RT Strategies": "RT Strategies",
    "Los Angeles Times": "^LA Times",
    "Selzer & Co.": "^Bloomberg",
    "Public Opinion Strategies": "^POS|^Pub Op",
    "Beacon Research/Shaw & Co. Research": "^Anderson Robbins",
}
FOX_LEFT_OPINION_DYNAMICS = "2011"


def read_answers() -> pd.DataFrame:
    """Columns that the poll reader knows, the `file` and `row` of the answer, and those of its poll."""
    rows = pd.concat([_generic(), *(_senate(*names) for names in SENATE.items())], ignore_index=True)
    released = rows["entered"].fillna(rows["end_date"] + RELEASE_LAG)
    return rows.assign(published=out_by_the_vote(released, rows["end_date"], rows["cycle"]))


def ledger_name(name: str) -> str:
    """One of these files has the same name as one of FiveThirtyEight's."""
    return f"upshot/{sources.file_name(name)}"


def _read(name: str, prefix: str = "") -> pd.DataFrame:
    raw = sources.read(name).rename(columns=_COLUMNS)
    return raw.assign(**{f"{prefix}file": ledger_name(name), f"{prefix}row": raw.index + 2})


def _generic() -> pd.DataFrame:
    raw = _read("upshot_generic_polls")
    end, name = pd.to_datetime(raw["enddate"]), raw["Poll"]
    firm = np.select([name.str.contains(pattern) for pattern in _FIRMS.values()], list(_FIRMS), "")
    pollster = name.str.replace(r"!!.*|\*", "", regex=True).mask(firm != "", firm)
    polls = raw[["file", "row"]].assign(
        poll_id=raw["row"],
        cycle=cycle_after(end),
        office="generic",
        spelt=name,
        pollster=pollster.mask((name == "FOX News") & (end < FOX_LEFT_OPINION_DYNAMICS), "Opinion Dynamics"),
        partisan=name.str.extract(r"\(([DR])\)")[0],
        start_date=pd.to_datetime(raw["startdate"]),
        end_date=end,
        sample_size=raw["Sample"].str.replace(",", "").str.extract(r"(\d+)")[0].astype(float),
        population=raw["Sample"].str.lower().str.extract("(lv|rv|a)")[0],
    )
    sides = [
        polls.assign(party=party, pct=raw[column]) for party, column in (("DEM", "Democrats"), ("REP", "Republicans"))
    ]
    return pd.concat(sides).sort_index(kind="stable")


def _senate(polls_name: str, answers_name: str) -> pd.DataFrame:
    """Only 2010's answers have a party. The others are tied to a side by name alone."""
    polls = _read(polls_name, "poll_")
    start, end, entered = (
        pd.to_datetime(polls.get(column, pd.Series(pd.NaT, polls.index)), format="mixed")
        for column in ("start_date", "end_date", "date_added")
    )
    polls = polls.assign(
        cycle=polls.get("cycle", 2010),
        office="senate",
        spelt=polls["pollster"],
        start_date=start,
        end_date=end,
        entered=entered.where(entered.between(end, end + BULK_ENTRY)),
        sample_size=polls["sample_size"].replace(0, np.nan),
    )
    answers = _read(answers_name).drop(columns="office")
    return answers.merge(polls, on="poll_id", how="outer").rename(columns={"matchup": "question_id"})
