"""FiveThirtyEight's own forecasts, on the days on which they published them."""

import datetime as dt
import json
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import pandas as pd

from forecast.elections.calendar import election_day
from forecast.elections.names import same_person
from forecast.elections.race_index import RaceIndex
from forecast.elections.states import CODES
from historical_data import sources
from historical_data.days import days_before

KEY = ["race_id", "model", "days_out"]
FIGURES = ["p_dem", "margin_mean"]
# The file has the two candidates' names the wrong way round.
SWAPPED = ("2010-senate-AZ", "2012-senate-WI")
# The daily files reach back before each model came out. Congress's and the governors' days are model-labelled from
# general knowledge.
LAUNCHED = {
    (2018, "house"): "2018-08-16",
    (2018, "senate"): "2018-09-12",
    (2018, "governor"): "2018-10-17",
    (2020, "president"): "2020-08-12",
    (2020, "senate"): "2020-09-18",
    (2022, "senate"): "2022-06-30",
    (2024, "president"): "2024-08-23",
}
# The two parties' usual share of the votes, which turns a two-party margin into one of all votes.
TWO_PARTIES = 0.98


class File(NamedTuple):
    """A pinned source, its adapter, and what it covers."""

    source: str
    adapter: Callable[[str, pd.DataFrame], pd.DataFrame]
    cycles: tuple[int, ...]
    offices: tuple[str, ...]


def files_of(cycles: Collection[int] | None, offices: Collection[str] | None) -> list[File]:
    """The files that have any of these cycles and any of these offices. None stands for all."""
    return [
        file
        for file in FILES
        if (cycles is None or set(cycles) & set(file.cycles)) and (offices is None or set(offices) & set(file.offices))
    ]


def read(file: File, races: pd.DataFrame) -> pd.DataFrame:
    """One row for each race, model and day. `model` is `lite`, `classic` or `deluxe`, or `only` if there was one."""
    rows = file.adapter(file.source, races).reindex(columns=[*KEY, *FIGURES])
    rows = rows.merge(races[["race_id", "cycle", "office"]]).dropna(subset=FIGURES, how="all")
    for (cycle, office), day in LAUNCHED.items():
        early = rows["days_out"] > (election_day(cycle) - dt.date.fromisoformat(day)).days
        rows = rows[~(early & (rows["cycle"] == cycle) & (rows["office"] == office))]
    return rows


def joined(
    tables: Sequence[pd.DataFrame], cycles: Collection[int] | None, offices: Collection[str] | None
) -> pd.DataFrame:
    """The files' rows of these cycles and offices. Where two have a forecast, each figure is the first one given."""
    if not tables:
        return pd.DataFrame(columns=[*KEY, *FIGURES]).astype({"days_out": int, **dict.fromkeys(FIGURES, float)})
    rows = pd.concat(tables, ignore_index=True)
    for column, chosen in (("cycle", cycles), ("office", offices)):
        rows = rows if chosen is None else rows[rows[column].isin(chosen)]
    return rows.groupby(KEY, as_index=False, sort=False)[FIGURES].first()


def _ids(rows: pd.DataFrame, races: pd.DataFrame) -> pd.Series:
    """The race of each row's `year`, `office`, `state`, `district` and `special`, or nothing."""
    indexes = {year: RaceIndex(races[races["cycle"] == year], year) for year in set(rows["year"])}
    seats = rows.reindex(columns=["year", "office", "state", "district", "special"])
    seat = seats.groupby(list(seats), dropna=False, sort=False).ngroup()
    found = [indexes[year].find(*rest).race_id for year, *rest in seats[~seat.duplicated()].itertuples(index=False)]
    return seat.map(dict(enumerate(found)))


def _by_side(rows: pd.DataFrame, races: pd.DataFrame) -> pd.DataFrame:
    """Sums candidates' `win_probability` and `voteshare` by `party`. An independent may carry the Democrats' side."""
    carried = rows["race_id"].isin(races["race_id"][races["dem_independent"]])
    dem, rep = (rows["party"] == "D").mask(carried, rows["party"] == "I"), rows["party"] == "R"
    figures = rows[KEY].assign(
        p_dem=rows["win_probability"].where(dem), margin_mean=rows["voteshare"] * (1 * dem - 1 * rep)
    )
    sums = figures.groupby(KEY, as_index=False).sum(min_count=1).dropna(subset="p_dem")
    return sums.assign(p_dem=sums["p_dem"].clip(upper=1))  # rounded chances may sum to a little more


def _governors(source: str, races: pd.DataFrame) -> pd.DataFrame:
    raw = sources.read(source).rename(columns={"probwin": "win_probability", "projected_voteshare": "voteshare"})
    days_out = (pd.to_datetime(raw["election_date"]) - pd.to_datetime(raw["forecast_date"])).dt.days
    race_id = _ids(raw.assign(office="governor"), races)
    return _by_side(raw.assign(race_id=race_id, model=raw["forecast_type"].fillna("only"), days_out=days_out), races)


def _review_2018(source: str, races: pd.DataFrame) -> pd.DataFrame:
    raw = sources.read(source)
    state, seat = raw["race"].str[:2], raw["race"].str[3:]  # as in NY-17, OH-G1 or MN-S2
    seats = raw.assign(year=2018, office=raw["branch"].str.lower(), state=state, special=seat == "S2")
    race_id = _ids(seats.assign(district=pd.to_numeric(seat, errors="coerce")), races)
    return raw.assign(race_id=race_id, model=raw["version"], days_out=0, p_dem=raw["Democrat_WinProbability"])


def _early_senate(source: str, races: pd.DataFrame) -> pd.DataFrame:
    """This file names candidates, and no parties."""
    raw = sources.read(source)
    state = raw["state"].str.removesuffix(" (special election)").map(CODES)
    seats = raw.assign(office="senate", state=state, special=raw["state"].str.contains("special"))
    rows = raw.assign(race_id=_ids(seats, races)).merge(races[["race_id", "dem_candidate"]])
    is_dem = [same_person(a, b) for a, b in zip(rows["candidate"], rows["dem_candidate"], strict=True)]
    rows = rows[is_dem].query(f"race_id not in {SWAPPED}")
    return rows.assign(model="only", days_out=0, p_dem=rows["forecast_prob"])


def _election_night(source: str, races: pd.DataFrame) -> pd.DataFrame:
    """Only the first snapshot of each night comes before the count. 2018 is in the review file."""
    raw = sources.read(source).query("year < 2018")
    first = raw[raw["forecast_date"] == raw.groupby("year")["forecast_date"].transform("min")]
    rows = first[first["party"] == "D"]
    race_id = _ids(rows.assign(office=rows["office"].str.lower()), races)
    return rows.assign(race_id=race_id, model="only", days_out=0, p_dem=rows["probwin"])


def _house_2018(source: str, races: pd.DataFrame) -> pd.DataFrame:
    import rdata

    # Converting the table whole would take twice as long, for 300,000 candidates' names that are not needed.
    places = {"day": 0, "state": 1, "district": 2, "party": 4, "model": 6, "win_probability": 7, "voteshare": 8}
    columns = rdata.parser.parse_file(sources.fetch(source)).object.value[0].value
    day = pd.to_datetime(pd.Series(columns[places.pop("day")].value), unit="D")
    raw = pd.DataFrame({name: rdata.conversion.convert(columns[place]) for name, place in places.items()})
    raw = raw.astype({"state": str, "district": int, "party": str, "model": str})
    race_id = _ids(raw.assign(year=2018, office="house"), races)
    return _by_side(raw.assign(race_id=race_id, days_out=days_before(day, 2018)), races)


def _senate_2018(source: str, races: pd.DataFrame) -> pd.DataFrame:
    raw = sources.read(source, parse_dates=["forecastdate"])
    race_id = _ids(raw.assign(year=2018, office="senate"), races)
    return _by_side(raw.assign(race_id=race_id, days_out=days_before(raw["forecastdate"], 2018)), races)


def _senate_toplines(source: str, races: pd.DataFrame) -> pd.DataFrame:
    """A row has a column for each of a party's candidates, and names its seat by state and class, as in `GA-S3`."""
    raw, seats = sources.read(source), races[races["office"] == "senate"]
    codes = seats["state"] + "-S" + seats["senate_class"].astype(int).astype(str)
    keys = pd.DataFrame(
        {
            "race_id": raw["district"].map(dict(zip(codes, seats["race_id"], strict=True))),
            "model": raw["expression"].str.removeprefix("_"),
            "days_out": days_before(pd.to_datetime(raw["forecastdate"], format="%m/%d/%y"), raw["cycle"].iloc[0]),
        }
    )
    parties = [
        keys.assign(
            party=party,
            win_probability=raw.filter(regex=rf"^winner_{party}\d").sum(axis=1),
            voteshare=raw.filter(regex=rf"^voteshare_mean_{party}\d").sum(axis=1),
        )
        for party in "DRI"
    ]
    return _by_side(pd.concat(parties, ignore_index=True), races)


def _president_2020(source: str, races: pd.DataFrame) -> pd.DataFrame:
    """The challenger was the Democrat. A place is a state's name, or a district such as `NE-2`."""
    raw = sources.read(source)
    district = pd.to_numeric(raw["state"].str[3:], errors="coerce")
    state = raw["state"].map(CODES).fillna(raw["state"].str[:2])
    return raw.assign(
        race_id=_ids(raw.assign(year=2020, office="president", state=state, district=district), races),
        model="only",
        days_out=days_before(pd.to_datetime(raw["modeldate"], format="%m/%d/%Y"), 2020),
        p_dem=raw["winstate_chal"],
        margin_mean=-raw["margin"],
    )


def _president_2024(source: str, races: pd.DataFrame) -> pd.DataFrame:
    """Each day has median two-party shares, and only the last has chances. A district is coded as in `NE-02`."""
    places = json.loads(sources.fetch(source).read_bytes())
    raw = pd.json_normalize(places, "timeseries", [["latest", "state"], ["latest", "latest", "dem"]])
    code, days_out = raw["latest.state"], days_before(pd.to_datetime(raw["date"]), 2024)
    state, district = code.str[:2], pd.to_numeric(code.str[3:], errors="coerce")
    return raw.assign(
        race_id=_ids(raw.assign(year=2024, office="president", state=state, district=district), races),
        model="only",
        days_out=days_out,
        p_dem=raw["latest.latest.dem"].astype(float).where(days_out == 0) / 100,
        margin_mean=TWO_PARTIES * (raw["dem.median"] - raw["rep.median"]),
    )


FILES = (
    File("forecasts_governor", _governors, (2010, 2018, 2022), ("governor",)),
    File("forecasts_2018", _review_2018, (2018,), ("senate", "house", "governor")),
    File("forecasts_senate", _early_senate, (2008, 2010, 2012), ("senate",)),
    File("forecasts_election_night", _election_night, (2014, 2016), ("senate",)),
    File("forecasts_house_2018", _house_2018, (2018,), ("house",)),
    File("forecasts_senate_2018", _senate_2018, (2018,), ("senate",)),
    File("forecasts_senate_2020", _senate_toplines, (2020,), ("senate",)),
    File("forecasts_senate_2022", _senate_toplines, (2022,), ("senate",)),
    File("forecasts_president_2016", _election_night, (2016,), ("president",)),
    File("forecasts_president_2020", _president_2020, (2020,), ("president",)),
    File("forecasts_president_2024", _president_2024, (2024,), ("president",)),
)
