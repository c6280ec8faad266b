"""Those whom a reader may search for, beyond the candidates: whoever was polled, and whoever holds a seat."""

import pandas as pd

from forecast.elections.names import same_person
from forecast.elections.offices import OFFICES, race_id
from forecast.elections.seats import FURTHEST, seats_up, shipped_roster
from forecast.elections.vintages import vintage_before
from forecast.elections.winners import shipped_winners
from forecast.results.prediction import Forecast
from reports.formats import race_name

Person = tuple[str, str, str]  # a name, the id of a race on the page or nothing, and what the page says of them


def other_people(forecast: Forecast, candidates: dict[str, list[str]]) -> list[Person]:
    """`candidates` has the names in each race that the page shows."""
    snapshot = forecast.snapshot
    found: dict[tuple[str, str], str] = {}
    for name, race, is_up in _holders(forecast):
        seat = race_name(race, snapshot.offices)
        if is_up and race in candidates:
            found[name, race] = f"is the last known holder of this seat: {seat}"
        else:
            found[name, ""] = f"has held a seat that is not matched to a race in this forecast: {seat}"
    polled = snapshot.ledger.reindex(columns=["race_id", "named"]).dropna().drop_duplicates()
    for race, names in polled.itertuples(index=False):
        for name in names.split("; ") if race in candidates and names else []:
            found.setdefault(
                (name, race), f"was polled, but is not a candidate in the forecast: {race_name(race, snapshot.offices)}"
            )
    return [
        (name, race, words)
        for (name, race), words in found.items()
        if not any(same_person(name, candidate) for candidate in candidates.get(race, []))
    ]


def _holders(forecast: Forecast) -> list[tuple[str, str, bool]]:
    """Each one's name, seat, and whether that seat is known to be up."""
    snapshot, cycle = forecast.snapshot, forecast.snapshot.cycle
    own = snapshot.races.reindex(columns=["member", "race_id"]).dropna().assign(up=True)
    known = vintage_before(cycle)
    if forecast.simulated or not set(snapshot.races["office"]) & set(OFFICES) or cycle > (known or cycle) + FURTHEST:
        holders = own
    elif known:
        seats = seats_up(shipped_roster(cycle), cycle)
        up = seats.races[~seats.races["race_id"].isin(own["race_id"])].assign(up=True)
        rest = seats.members[~seats.members["member"].isin(seats.races["member"])].assign(up=False)
        holders = pd.concat([own, up, rest])
    else:
        # Before the first roster, only the years in which people won are on record, and not their districts.
        won = shipped_winners(cycle).query("first_won < @cycle")
        won = won[won["last_won"] + won["office"].map({key: office.term for key, office in OFFICES.items()}) >= cycle]
        ids = [race_id(cycle, office, state, 0) for office, state in zip(won["office"], won["state"], strict=True)]
        holders = pd.concat([own, won.assign(member=won["name"], race_id=ids, up=False)])
    return list(holders.loc[holders["member"] != "", ["member", "race_id", "up"]].itertuples(index=False, name=None))
