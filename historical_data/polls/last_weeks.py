"""FiveThirtyEight's files of each campaign's last 21 and last 61 days, which serve until whole campaigns begin.

Both give a poll's median day in the field, and the first has a race's top two finishers. Their results
columns serve only to tell which race a row is of.
"""

import numpy as np
import pandas as pd

from forecast.elections import electors
from forecast.elections.names import same_person
from forecast.elections.offices import HOUSE, generic_id, race_id
from forecast.elections.parties import ALL_SIDES
from forecast.elections.races import crowded
from forecast.elections.states import CODES
from forecast.notes import Note
from forecast.reasons import ENTERED_TWICE, LACKS_SIDE, OWN_POLL, RUNOFF, UNCONTESTED, because, first_cause
from historical_data import sources
from historical_data.days import election_days
from historical_data.polls.whole_campaigns import FIRST_CYCLE
from historical_data.president.returns import DISTRICT_CODES

# From a poll's median day to its release: two days to the end of a usual field period, and two to publish.
PUBLICATION_LAG = 4
# From this year, FiveThirtyEight's files of whole campaigns have the president's polls too.
FIRST_PRESIDENTIAL_CYCLE = 2016
_SPONSORS = {"D": "DEM", "R": "REP"}
CROWDED = Note("several_of_party", "it has two candidates of a race in which a party ran several")
PRESIDENTIAL = Note("presidential", "it polls a presidential primary, or a presidential race that cannot be told")


def read_last_weeks(races: pd.DataFrame) -> pd.DataFrame:
    """One row for each row of both files, with the columns of a poll and of the ledger, and its `cycle`.

    It also says whether the row is of a `presidential` race, and whether other files have `covered` its election.
    `races` has every race's candidates, its `margin` and its `source_id`.
    """
    near = _last_21_days(sources.read("polls_21_days"), races)
    far = _last_61_days(sources.read("polls_61_days"), near, races)
    rows = pd.concat(
        [
            t.assign(file=sources.file_name(name), row=t.index + 2)
            for name, t in (("polls_21_days", near), ("polls_61_days", far))
        ],
        ignore_index=True,
    )
    race = races.set_index("race_id")[["office", "date"]].reindex(rows["race_id"]).set_axis(rows.index)
    presidential, cycle = race["office"] == electors.OFFICE, pd.to_numeric(rows["race_id"].str[:4])
    covered = cycle >= np.where(presidential, FIRST_PRESIDENTIAL_CYCLE, FIRST_CYCLE)
    reason = because(rows["reason"], {Note("other_source", "the whole-campaign files cover its election"): covered})
    day = race["date"].fillna(election_days(cycle))
    return _as_polls(rows.assign(cycle=cycle, presidential=presidential, covered=covered, reason=reason), day)


def _as_polls(rows: pd.DataFrame, day: pd.Series) -> pd.DataFrame:
    """The rows with their dates, `poll_id` and `fate`. `day` is that of each one's race."""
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


def _last_21_days(raw: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    generic = (raw["type_simple"] == "House-G") & (raw["location"] == "US")
    president = raw[raw["type_simple"] == "Pres-G"]
    places = zip(president["year"], president["location"].replace(DISTRICT_CODES), strict=True)
    ids = raw["race_id"].map(known.query("source_id >= 0").groupby("source_id")["race_id"].last())
    ids = ids.mask(generic, raw["year"].map(generic_id))
    ids[president.index] = [race_id(year, electors.OFFICE, place) for year, place in places]
    races = known.set_index("race_id").reindex(ids).set_axis(raw.index)
    side = pd.DataFrame({k: _sides(raw[f"cand{k}_name"], races) for k in (1, 2)})
    for k in (1, 2):
        side[k] = side[k].mask(generic, raw[f"cand{k}_party"].str.lower())
    side.loc[president.index] = "dem", "rep"  # the Democrat is always the first candidate
    # The third share has no name. It belongs to whichever of the three the top two leave over.
    shares = {
        name: raw["cand1_pct"].where(side[1] == name, raw["cand2_pct"].where(side[2] == name, raw["cand3_pct"]))
        for name in ALL_SIDES
    }
    moved = ~generic & ids.notna() & (pd.to_datetime(raw["electiondate"]).dt.month != 11)
    causes = {
        Note("not_november", "its vote was not in November"): moved,
        PRESIDENTIAL: raw["type_simple"].str.startswith("Pres") & ids.isna(),
        RUNOFF: raw["type_detail"].str.endswith("R"),
        Note("no_race", "it polls a primary, a recall or a special election that the archive lacks"): ids.isna(),
        UNCONTESTED: races["certain"].fillna("") != "",
        CROWDED: crowded(races),
        LACKS_SIDE: (side == "").any(axis=1) | (shares["dem"] + shares["rep"]).isna(),
    }
    return pd.DataFrame(
        {
            "race_id": ids.fillna(""),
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
        next((side for side, known in zip(ALL_SIDES, row, strict=True) if same_person(name, known)), "")
        for name, row in zip(names, listed, strict=True)
    ]


def _last_61_days(raw: pd.DataFrame, near: pd.DataFrame, races: pd.DataFrame) -> pd.DataFrame:
    """The file has no year. A race's rows share an actual margin, so one twin in the 21-day file places them all."""
    race = raw.groupby(["state", "district", "actual_margin"], dropna=False).ngroup()
    twin = near.drop_duplicates("question").set_index("question").reindex(raw["question_id"]).set_axis(raw.index)
    placed = twin[["race_id", "reason"]].groupby(race).transform("first")
    ids = placed["race_id"].fillna(_by_result(raw, races)).fillna("")
    # Twins also show where a margin runs the other way, or skips an independent who leads one side.
    sign = np.where((raw["pred_margin"] * twin["margin"]).groupby(race).transform("sum") < 0, -1, 1)
    gap = (sign * raw["pred_margin"] - twin["margin"]).abs().groupby(race).transform("median")
    causes = {
        PRESIDENTIAL: raw["office_type"].isna() & (ids == ""),
        Note("no_race", "it matches no race of the archive"): ids == "",
        Note("other_margin", "its margin is not between the two sides"): (gap > 3) & twin["race_id"].isna(),
    }
    inherited = twin["reason"].fillna(placed["reason"]).fillna("")
    names = near.drop_duplicates("rating_id").set_index("rating_id")["pollster"]
    return pd.DataFrame(
        {
            "race_id": ids,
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


def _by_result(raw: pd.DataFrame, races: pd.DataFrame) -> pd.Series:
    """The race of rows that have no twin: the only one of that seat with the same result, to 0.05 point.

    The president's rows name no office, and those of an elector's district name no state either.
    """
    office = raw["office_type"].str.lower().mask(raw["office_type"].isna() & (raw["district"] == 0), electors.OFFICE)
    rows = raw.assign(state=raw["state"].map(CODES).fillna(""), office=office)
    rows["district"] = rows["district"].where(rows["office"] == HOUSE, 0).astype(int)
    races = races[~crowded(races)]
    races = races[["race_id", "office", "state", "district", "margin"]].copy()
    races.loc[(races["office"] == electors.OFFICE) & (races["district"] > 0), ["state", "district"]] = "", 0
    pairs = rows.reset_index().merge(races, on=["state", "office", "district"])
    pairs = pairs[(pairs["actual_margin"] - pairs["margin"]).abs() < 0.05]
    return pairs.drop_duplicates("index", keep=False).set_index("index")["race_id"]
