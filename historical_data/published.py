"""FiveThirtyEight's own forecasts, where they published them."""

import pandas as pd

from forecast.elections.names import same_person
from forecast.elections.race_index import RaceIndex
from forecast.elections.states import STATES
from historical_data import sources

# The file has the two candidates' names the wrong way round.
SWAPPED = ("2010-senate-AZ", "2012-senate-WI")


def read_published(races: pd.DataFrame) -> pd.DataFrame:
    """One row for each race, model and day. `model` is `lite`, `classic` or `deluxe`, or `only` if there was one."""
    rows = pd.concat([_governors(races), _review_2018(races), _early_senate(races), _election_night(races)])
    rows = rows[rows["race_id"].isin(races["race_id"])].drop_duplicates(["race_id", "model", "days_out"])
    return rows[["race_id", "model", "days_out", "p_dem", "margin_mean"]].reset_index(drop=True)


def _ids(rows: pd.DataFrame, races: pd.DataFrame) -> list[str]:
    """The race of each row's `year`, `office`, `state`, `district` and `special`, or nothing."""
    indexes = {year: RaceIndex(races[races["cycle"] == year], year) for year in set(rows["year"])}
    seats = rows.reindex(columns=["year", "office", "state", "district", "special"]).itertuples(index=False)
    return [indexes[year].find(*seat).race_id for year, *seat in seats]


def _governors(races: pd.DataFrame) -> pd.DataFrame:
    raw = sources.read("forecasts_governor")
    sign = raw["party"].map({"D": 1, "R": -1, "I": 0})
    rows = pd.DataFrame(
        {
            "race_id": _ids(raw.assign(office="governor"), races),
            "model": raw["forecast_type"].fillna("only"),
            "days_out": (pd.to_datetime(raw["election_date"]) - pd.to_datetime(raw["forecast_date"])).dt.days,
            "p_dem": raw["probwin"].where(sign == 1),
            "margin_mean": sign * raw["projected_voteshare"],
        }
    )
    rows.loc[rows["model"] == "only", "days_out"] = 0  # 2010 has the final forecast alone
    return rows.groupby(["race_id", "model", "days_out"], as_index=False).sum(min_count=1).dropna(subset="p_dem")


def _review_2018(races: pd.DataFrame) -> pd.DataFrame:
    raw = sources.read("forecasts_2018")
    state, seat = raw["race"].str[:2], raw["race"].str[3:]  # as in NY-17, OH-G1 or MN-S2
    seats = raw.assign(year=2018, office=raw["branch"].str.lower(), state=state, special=seat == "S2")
    race_id = _ids(seats.assign(district=pd.to_numeric(seat, errors="coerce")), races)
    return pd.DataFrame(
        {"race_id": race_id, "model": raw["version"], "days_out": 0, "p_dem": raw["Democrat_WinProbability"]}
    )


def _early_senate(races: pd.DataFrame) -> pd.DataFrame:
    """This file names candidates, and no parties."""
    raw = sources.read("forecasts_senate")
    state = raw["state"].str.removesuffix(" (special election)").map({s.name: code for code, s in STATES.items()})
    seats = raw.assign(office="senate", state=state, special=raw["state"].str.contains("special"))
    rows = raw.assign(race_id=_ids(seats, races)).merge(races[["race_id", "dem_candidate"]])
    is_dem = [same_person(a, b) for a, b in zip(rows["candidate"], rows["dem_candidate"], strict=True)]
    rows = rows[is_dem].query(f"race_id not in {SWAPPED}")
    return rows.assign(model="only", days_out=0, p_dem=rows["forecast_prob"])


def _election_night(races: pd.DataFrame) -> pd.DataFrame:
    """Only the first snapshot of each night comes before the count. 2018 is in the review file."""
    raw = sources.read("forecasts_election_night").query("year < 2018")
    first = raw[raw["forecast_date"] == raw.groupby("year")["forecast_date"].transform("min")]
    rows = first[first["party"] == "D"]
    return pd.DataFrame(
        {"race_id": _ids(rows.assign(office="senate"), races), "model": "only", "days_out": 0, "p_dem": rows["probwin"]}
    )
