"""FiveThirtyEight's files of each campaign's last 21 and last 61 days, which serve for 1998 to 2017.

Both give a poll's median day in the field, and the first has a race's top two finishers. Their results
columns serve only to tell which race a row is of.
"""

import numpy as np
import pandas as pd

from forecast.elections.calendar import election_day
from forecast.elections.names import same_person
from forecast.elections.offices import generic_id
from forecast.elections.states import STATES
from forecast.notes import Note
from forecast.reasons import ENTERED_TWICE, LACKS_SIDE, OWN_POLL, RUNOFF, UNCONTESTED, because, first_cause
from historical_data import sources
from historical_data.polls.whole_campaigns import FIRST_CYCLE
from historical_data.record import Record

# From a poll's median day to its release: two days to the end of a usual field period, and two to publish.
PUBLICATION_LAG = 4
_SPONSORS = {"D": "DEM", "R": "REP"}
PRESIDENTIAL = Note("presidential", "it polls a presidential race or primary")


def read_last_weeks(record: Record) -> pd.DataFrame:
    """One row for each row of both files, with the columns of a poll and of the ledger, and its `cycle`."""
    near = last_21_days(sources.read("polls_21_days"), record)
    far = last_61_days(sources.read("polls_61_days"), near, record)
    rows = pd.concat(
        [
            t.assign(file=sources.file_name(name), row=t.index + 2)
            for name, t in (("polls_21_days", near), ("polls_61_days", far))
        ],
        ignore_index=True,
    )
    covered = {Note("other_source", "the whole-campaign files cover its election"): rows["cycle"] >= FIRST_CYCLE}
    day = rows["race_id"].map(record.races.set_index("race_id")["date"])
    return as_polls(rows.assign(day=day, reason=because(rows["reason"], covered)))


def as_polls(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows with `cycle, race_id, pollster, survey, days_out, reason`, given their dates, `poll_id` and `fate`.

    `day` is that of a race which was not held in November.
    """
    day = pd.to_datetime(rows["cycle"].map(lambda cycle: election_day(int(cycle)), na_action="ignore"))
    day = rows["day"].fillna(day) if "day" in rows else day
    middle = day - pd.to_timedelta(rows["days_out"], unit="D")
    # Versions of one survey, and a question that both files have, stand as the first of them.
    usable = rows[rows["reason"] == ""]
    first = usable.index.to_series().groupby([usable["race_id"], usable["survey"]]).transform("first")
    first = first.groupby([usable["race_id"], usable["pollster"], usable["days_out"][first].to_numpy()]).transform(
        "first"
    )
    merged = rows.index.isin(first.index[first != first.index])
    return rows.assign(
        start_date=middle,
        end_date=middle,
        published=np.minimum(middle + pd.Timedelta(days=PUBLICATION_LAG), day),
        poll_id=first.reindex(rows.index, fill_value=-1),
        fate=np.select([merged, rows["reason"] == ""], ["merged", "used"], "left out"),
        reason=because(rows["reason"], {ENTERED_TWICE: merged, OWN_POLL: True}),
    )


def last_21_days(raw: pd.DataFrame, record: Record) -> pd.DataFrame:
    generic = (raw["type_simple"] == "House-G") & (raw["location"] == "US")
    race_id = raw["race_id"].map(record.source_ids).mask(generic, raw["year"].map(generic_id))
    races = record.races.set_index("race_id").reindex(race_id).set_axis(raw.index)
    side = pd.DataFrame({k: _sides(raw[f"cand{k}_name"], races) for k in (1, 2)})
    for k in (1, 2):
        side[k] = side[k].mask(generic, raw[f"cand{k}_party"].str.lower())
    # The third share has no name. It belongs to whichever of the three the top two leave over.
    shares = {
        name: raw["cand1_pct"].where(side[1] == name, raw["cand2_pct"].where(side[2] == name, raw["cand3_pct"]))
        for name in ("dem", "rep", "other")
    }
    several = (races["dem_candidate"] + races["rep_candidate"]).str.contains(";", na=False)
    moved = ~generic & race_id.notna() & (pd.to_datetime(raw["electiondate"]).dt.month != 11)
    causes = {
        Note("not_november", "its vote was not in November"): moved,
        PRESIDENTIAL: raw["type_simple"].str.startswith("Pres"),
        RUNOFF: raw["type_detail"].str.endswith("R"),
        Note("no_race", "it polls a primary, a recall or a special election that the archive lacks"): race_id.isna(),
        UNCONTESTED: races["certain"].fillna("") != "",
        Note("several_of_party", "it has two candidates of a race in which a party ran several"): several,
        LACKS_SIDE: (side == "").any(axis=1) | (shares["dem"] + shares["rep"]).isna(),
    }
    return pd.DataFrame(
        {
            "cycle": raw["year"].where(race_id.notna()),
            "race_id": race_id.fillna(""),
            "pollster": raw["pollster"],
            "rating_id": raw["pollster_rating_id"],
            "survey": raw["poll_id"],
            "question": raw["question_id"],
            "days_out": (pd.to_datetime(raw["electiondate"]) - pd.to_datetime(raw["polldate"])).dt.days,
            "sample_size": raw["samplesize"],
            "partisan": raw["partisan"].map(_SPONSORS),
            "methodology": raw["methodology"],
            "margin": shares["dem"] - shares["rep"],
            **shares,
            "reason": first_cause(raw.index, causes),
        }
    )


def _sides(names: pd.Series, races: pd.DataFrame) -> list[str]:
    listed = races[["dem_candidate", "rep_candidate", "other_candidate"]].fillna("").to_numpy()
    return [
        next((side for side, known in zip(("dem", "rep", "other"), row, strict=True) if same_person(name, known)), "")
        for name, row in zip(names, listed, strict=True)
    ]


def last_61_days(raw: pd.DataFrame, near: pd.DataFrame, record: Record) -> pd.DataFrame:
    """The file has no year. A race's rows share an actual margin, so one twin in the 21-day file places them all."""
    race = raw.groupby(["state", "district", "actual_margin"], dropna=False).ngroup()
    twin = near.drop_duplicates("question").set_index("question").reindex(raw["question_id"]).set_axis(raw.index)
    placed = twin[["race_id", "reason"]].groupby(race).transform("first")
    results = record.results.set_index("race_id")
    race_id = placed["race_id"].fillna(_by_result(raw, record)).fillna("")
    # Twins also show where a margin runs the other way, or skips an independent who leads one side.
    sign = np.where((raw["pred_margin"] * twin["margin"]).groupby(race).transform("sum") < 0, -1, 1)
    gap = (sign * raw["pred_margin"] - twin["margin"]).abs().groupby(race).transform("median")
    causes = {
        PRESIDENTIAL: raw["office_type"].isna() & (race_id == ""),
        Note("no_race", "it matches no race of the archive"): race_id == "",
        Note("other_margin", "its margin is not between the two sides"): (gap > 3) & twin["race_id"].isna(),
    }
    inherited = twin["reason"].fillna(placed["reason"]).fillna("")
    names = near.drop_duplicates("rating_id").set_index("rating_id")["pollster"]
    return pd.DataFrame(
        {
            "cycle": race_id.map(results["cycle"]),
            "race_id": race_id,
            "pollster": raw["pollster_rating_id"].map(names).fillna(raw["pollster"]),
            "survey": raw["poll_id"],
            "days_out": raw["days_before_election"],
            "sample_size": raw["sample_size"],
            "partisan": raw["partisan"].map(_SPONSORS),
            "methodology": raw["methodology"],
            "margin": sign * raw["pred_margin"],
            "reason": because(inherited, causes),
        }
    )


def _by_result(raw: pd.DataFrame, record: Record) -> pd.Series:
    """The race of rows that have no twin: the only one of that seat with the same result, to 0.05 point."""
    codes = {state.name: code for code, state in STATES.items()}
    rows = raw.assign(state=raw["state"].map(codes), office=raw["office_type"].str.lower())
    rows["district"] = rows["district"].where(rows["office"] == "house", 0).astype(int)
    races = record.races.merge(record.results[["race_id", "margin"]])
    races = races[~(races["dem_candidate"] + races["rep_candidate"]).str.contains(";")]
    pairs = rows.reset_index().merge(races, on=["state", "office", "district"])
    pairs = pairs[(pairs["actual_margin"] - pairs["margin"]).abs() < 0.05]
    return pairs.drop_duplicates("index", keep=False).set_index("index")["race_id"]
