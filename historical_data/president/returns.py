"""How each place voted for president, and how many electors it had."""

import pandas as pd

from forecast.elections.ballot_lines import counts_of
from forecast.elections.counts import Count
from forecast.elections.electors import OFFICE
from forecast.elections.offices import race_id
from forecast.elections.states import NATION
from forecast.elections.tally import tally
from historical_data import sources
from historical_data.parts import part
from historical_data.president.facts import FIELDS, LOCAL_THIRDS
from historical_data.results.president import popular_vote, read_counts

# The states that give an elector to the winner of each district, and how many districts they have.
SPLIT = {"ME": 2, "NE": 3}
# How FiveThirtyEight's files spell those districts.
DISTRICT_CODES = {f"{state[0]}{k}": f"{state}-{k}" for state, count in SPLIT.items() for k in range(1, count + 1)}


@part
def read_electors() -> pd.DataFrame:
    """`cycle, state, district, summed, seats`, with a row for each district that has an elector, and the nation."""
    states = sources.read("electoral_votes").dropna().drop(columns="state")
    states = states.rename(columns={"year": "cycle", "stateab": "state"}).astype({"electors": int})
    states = states.assign(
        district=0,
        summed=states["state"].isin(list(SPLIT)),
        seats=states["electors"] - states["state"].map(SPLIT).fillna(0).astype(int),
    )
    others = [(state, k, False, 1) for state, count in SPLIT.items() for k in range(1, count + 1)]
    columns = ["state", "district", "summed", "seats"]
    rest = pd.DataFrame([*others, (NATION, 0, True, 0)], columns=columns)
    every = pd.concat([states[["cycle", *columns]], states[["cycle"]].drop_duplicates().merge(rest, how="cross")])
    return every.sort_values(["cycle", "state", "district"], ignore_index=True)


@part
def read_returns() -> pd.DataFrame:
    """The columns of `tables.RESULTS`, indexed by race id. Electors count as they were pledged."""
    counts = {(year, DISTRICT_CODES.get(place, place)): count for (year, place), count in read_counts().items()}
    counts |= {(year, NATION): popular_vote(year) for year in FIELDS}
    results = {
        race_id(year, OFFICE, place): tally(count, {"other_candidate": _third(year, place)})
        for (year, place), count in (_shares() | counts).items()
    }
    return pd.DataFrame.from_dict(results, orient="index").rename_axis("race_id")


def _third(year: int, place: str) -> str:
    return LOCAL_THIRDS.get((year, place), FIELDS[year].third if year in FIELDS else "")


def _shares() -> dict[tuple[int, str], Count]:
    """The two parties' percentages alone, for the districts and the early national votes that the counts lack."""
    rows = sources.read("president_shares")
    lines = pd.DataFrame(
        {
            "year": rows["date"].str[-4:].astype(int),
            "place": rows["state_po"].replace("NPV", NATION),
            "party": rows["party"].map({"democrat": "DEM", "republican": "REP"}),
            "votes": rows["voteshare"],
            "in_shares": True,
        }
    ).dropna(subset="party")
    return counts_of(lines[lines["place"].isin([NATION, *DISTRICT_CODES.values()])], ["year", "place"])
