"""FiveThirtyEight's own forecasts, where they published them."""

import pandas as pd

from forecast.elections.names import same_person
from forecast.elections.states import STATES
from historical_data import sources

# The file has the two candidates' names the wrong way round.
SWAPPED = ("2010-senate-AZ", "2012-senate-WI")


def read_published(races: pd.DataFrame) -> pd.DataFrame:
    """One row for each race, model and day. `model` is `lite`, `classic` or `deluxe`, or `only` if there was one."""
    rows = pd.concat([_governors(races), _review_2018(), _early_senate(races), _election_night(races)])
    rows = rows[rows["race_id"].isin(races["race_id"])].drop_duplicates(["race_id", "model", "days_out"])
    return rows[["race_id", "model", "days_out", "p_dem", "margin_mean"]].reset_index(drop=True)


def _ids(rows: pd.DataFrame, office: str, races: pd.DataFrame) -> pd.Series:
    """A state's only race of a year is the one meant, whatever the file says of `special`."""
    plain = rows["year"].astype(str) + f"-{office}-" + rows["state"]
    return plain.mask(rows["special"] | ~plain.isin(races["race_id"]), plain + "-special")


def _governors(races: pd.DataFrame) -> pd.DataFrame:
    raw = sources.read("forecasts_governor")
    sign = raw["party"].map({"D": 1, "R": -1, "I": 0})
    rows = pd.DataFrame(
        {
            "race_id": _ids(raw, "governor", races),
            "model": raw["forecast_type"].fillna("only"),
            "days_out": (pd.to_datetime(raw["election_date"]) - pd.to_datetime(raw["forecast_date"])).dt.days,
            "p_dem": raw["probwin"].where(sign == 1),
            "margin_mean": sign * raw["projected_voteshare"],
        }
    )
    rows.loc[rows["model"] == "only", "days_out"] = 0  # 2010 has the final forecast alone
    return rows.groupby(["race_id", "model", "days_out"], as_index=False).sum(min_count=1).dropna(subset="p_dem")


def _review_2018() -> pd.DataFrame:
    raw = sources.read("forecasts_2018")
    seat = raw["race"].str.replace(r"-[GS]1$", "", regex=True).str.replace("-S2", "-special")
    race_id = "2018-" + raw["branch"].str.lower() + "-" + seat
    return pd.DataFrame(
        {"race_id": race_id, "model": raw["version"], "days_out": 0, "p_dem": raw["Democrat_WinProbability"]}
    )


def _early_senate(races: pd.DataFrame) -> pd.DataFrame:
    """This file names candidates, and no parties."""
    raw = sources.read("forecasts_senate")
    state = raw["state"].str.removesuffix(" (special election)").map({s.name: code for code, s in STATES.items()})
    rows = raw.assign(
        race_id=_ids(raw.assign(state=state, special=raw["state"].str.contains("special")), "senate", races)
    )
    rows = rows.merge(races[["race_id", "dem_candidate"]])
    is_dem = [same_person(a, b) for a, b in zip(rows["candidate"], rows["dem_candidate"], strict=True)]
    rows = rows[is_dem].query(f"race_id not in {SWAPPED}")
    return rows.assign(model="only", days_out=0, p_dem=rows["forecast_prob"])


def _election_night(races: pd.DataFrame) -> pd.DataFrame:
    """Only the first snapshot of each night comes before the count. 2018 is in the review file."""
    raw = sources.read("forecasts_election_night").query("year < 2018")
    first = raw[raw["forecast_date"] == raw.groupby("year")["forecast_date"].transform("min")]
    rows = first[first["party"] == "D"]
    return pd.DataFrame(
        {"race_id": _ids(rows, "senate", races), "model": "only", "days_out": 0, "p_dem": rows["probwin"]}
    )
