"""Those whom a reader may search for, beyond the candidates: whoever was polled, and whoever holds a seat."""

from collections import defaultdict
from collections.abc import Iterable

import pandas as pd

from forecast.elections.calendar import sitting_president
from forecast.elections.names import same_person
from forecast.elections.offices import OFFICES, race_id
from forecast.elections.seats import FURTHEST, seats_up, shipped_roster
from forecast.elections.tables import POLLED
from forecast.elections.vintages import vintage_before
from forecast.elections.winners import shipped_winners
from forecast.results.prediction import Forecast
from reports.formats import race_name, seat_name

# A name, the ids of their races on the page, what the page says of them, and whether they hold a seat.
Person = tuple[str, list[str], str, bool]
MOST_NAMED = 3  # of the races in which one person was polled


def other_people(forecast: Forecast, candidates: dict[str, list[str]]) -> list[Person]:
    """`candidates` has the names in each race that the page shows."""
    offices = forecast.snapshot.offices

    def runs(name: str, races: Iterable[str]) -> bool:
        return any(same_person(name, candidate) for race in races for candidate in candidates[race])

    found: list[Person] = []
    for name, seat, is_up in _holders(forecast):
        if seat in candidates and is_up:
            if not runs(name, [seat]):
                found.append((name, [seat], f"is the last known holder of this seat: {race_name(seat, offices)}", True))
        elif not is_up:
            found.append((name, [], f"has held a seat that is not up this year: {race_name(seat, offices)}", True))
        elif not runs(name, (race for race in candidates if race.startswith(f"{seat}-"))):
            found.append(
                (name, [], f"has held a seat in {seat_name(seat, offices)}, and is in none of these races", True)
            )
    _, president = sitting_president(forecast.snapshot.as_of)
    if president and _knows_holders(forecast) and not runs(president, candidates):
        found.append((president, [], "is the sitting president, and is in none of these races", True))
    for name, polled in _polled(forecast).items():
        if races := [race for race in polled if race in candidates and not runs(name, [race])]:
            names = [race_name(race, offices) for race in races[:MOST_NAMED]]
            more = f", and {len(races) - MOST_NAMED} more" * (len(races) > MOST_NAMED)
            found.append((name, races, f"was polled, but is not forecast, in: {', '.join(names)}{more}", False))
    return found


def _knows_holders(forecast: Forecast) -> bool:
    """The shipped names are nothing to an invented election, or to a user's own offices."""
    return not forecast.simulated and bool(set(forecast.snapshot.races["office"]) & set(OFFICES))


def _polled(forecast: Forecast) -> dict[str, list[str]]:
    """The races in which each person was named by a poll that was public on the forecast's date."""
    rows = forecast.snapshot.ledger.reindex(columns=["race_id", *POLLED]).dropna()
    is_public = pd.to_datetime(rows["named_on"]) <= pd.Timestamp(forecast.snapshot.as_of)
    rows = rows.loc[is_public, ["race_id", "named"]].drop_duplicates()
    pairs = {(name, race) for race, names in rows.itertuples(index=False) for name in names.split("; ") if name}
    races = defaultdict(list)
    for name, race in sorted(pairs):
        races[name].append(race)
    return races


def _holders(forecast: Forecast) -> list[tuple[str, str, bool]]:
    """Each one's name, seat, and whether that seat is up."""
    snapshot, cycle = forecast.snapshot, forecast.snapshot.cycle
    own = snapshot.races.reindex(columns=["member", "race_id"]).dropna().assign(up=True)
    known = vintage_before(cycle)
    if not _knows_holders(forecast) or cycle > (known or cycle) + FURTHEST:
        holders = own
    elif known:
        seats = seats_up(shipped_roster(cycle), cycle)
        up = seats.races[~seats.races["race_id"].isin(own["race_id"])].assign(up=True)
        rest = seats.members[~seats.members["member"].isin(seats.races["member"])].assign(up=False)
        holders = pd.concat([own, up, rest])
    else:
        # Before the first roster, only the years in which people won are on record, and not their districts.
        won = shipped_winners(cycle).query("first_won < @cycle")
        term = won["office"].map({key: office.term for key, office in OFFICES.items()})
        won = won.assign(up=(cycle - won["last_won"]) % term == 0)[won["last_won"] + term >= cycle]
        ids = [race_id(cycle, office, state, 0) for office, state in zip(won["office"], won["state"], strict=True)]
        holders = pd.concat([own, won.assign(member=won["name"], race_id=ids)])
    return list(holders.loc[holders["member"] != "", ["member", "race_id", "up"]].itertuples(index=False, name=None))
