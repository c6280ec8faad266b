"""How each place voted for president, and how many electors it had."""

import pandas as pd

from forecast.elections.electors import OFFICE
from forecast.elections.names import same_person
from forecast.elections.offices import race_id
from forecast.elections.states import NATION, STATES
from historical_data import sources
from historical_data.president.facts import FIELDS, LOCAL_THIRDS

# The states that give an elector to the winner of each district, and how many districts they have.
SPLIT = {"ME": 2, "NE": 3}
# How FiveThirtyEight's files spell those districts.
DISTRICT_CODES = {f"{state[0]}{k}": f"{state}-{k}" for state, count in SPLIT.items() for k in range(1, count + 1)}
CODES = {state.name: code for code, state in STATES.items()} | {"District of Columbia": "DC"}
_NO_VOTE = "Blank|Void|Spoiled|Overvote|Undervote"
_SIDES = ["dem", "rep", "other"]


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


def read_returns() -> pd.DataFrame:
    """The columns of `tables.RESULTS` and `votes`, indexed by race id. Electors count as they were pledged."""
    counted = _counted()
    shares = counted[_SIDES].div(counted["votes"], axis=0).mul(100).assign(votes=counted["votes"])
    shares = pd.concat([shares, _shares().drop(shares.index, errors="ignore")])
    margin = shares["dem"] - shares["rep"]
    results = pd.DataFrame(
        {
            "margin": margin,
            "winner": (margin > 0).map({True: "DEM", False: "REP"}),
            "other_margin": shares["other"] - shares[["dem", "rep"]].max(axis=1),
            "votes": shares["votes"],
        }
    )
    return results.set_axis(pd.Index([race_id(year, OFFICE, place) for year, place in shares.index], name="race_id"))


def _counted() -> pd.DataFrame:
    """Each side's votes on all its ballot lines, and all valid `votes`, by year and place."""
    lines = pd.concat([_mit(), _fivethirtyeight()], ignore_index=True).fillna({"name": ""})
    lines["side"] = [_side(*line) for line in lines[["year", "place", "name"]].itertuples(index=False)]
    votes = lines.pivot_table("votes", ["year", "place"], "side", "sum")
    votes = votes[_SIDES].assign(votes=votes.sum(axis=1))
    states = votes[~votes.index.get_level_values("place").isin(DISTRICT_CODES.values())]
    nation = states.groupby("year").sum().assign(place=NATION).set_index("place", append=True)
    return pd.concat([votes, nation])


def _side(year: int, place: str, name: str) -> str:
    field = FIELDS[year]
    names = field.dem.ticket.candidate, field.rep.ticket.candidate, LOCAL_THIRDS.get((year, place), field.third)
    return next((side for side, known in zip(_SIDES, names, strict=True) if same_person(name, known)), "")


def _fivethirtyeight() -> pd.DataFrame:
    """Its national rows are left for the sum of the states, since 2024 has none. Alabama 2000 is there twice."""
    rows = sources.read("president_results").query("stage == 'general' and state_abbrev != 'PR'")
    rows = rows.dropna(subset="state_abbrev")
    rows = rows.drop_duplicates(["cycle", "state", "candidate_name", "ballot_party", "alt_result_text", "votes"])
    rows = rows[~rows["alt_result_text"].str.contains(_NO_VOTE, na=False)]
    place = rows["state_abbrev"].replace(DISTRICT_CODES)
    return pd.DataFrame({"year": rows["cycle"], "place": place, "name": rows["candidate_name"], "votes": rows["votes"]})


def _mit() -> pd.DataFrame:
    """The two elections that give the first one of the archive its leans."""
    rows = sources.read("mit_president").query("year in (1992, 1996)")
    return rows[["year", "state_po", "candidate", "candidatevotes"]].set_axis(
        ["year", "place", "name", "votes"], axis=1
    )


def _shares() -> pd.DataFrame:
    """Percentages alone, for the districts and the early national votes that the counts lack."""
    rows = sources.read("president_shares")
    rows = rows.assign(
        year=rows["date"].str[-4:].astype(int),
        place=rows["state_po"].replace("NPV", NATION),
        side=rows["party"].map({"democrat": "dem", "republican": "rep"}),
    )
    rows = rows[rows["place"].isin([NATION, *DISTRICT_CODES.values()])]
    return rows.pivot_table("voteshare", ["year", "place"], "side", "sum")
