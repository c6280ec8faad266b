"""What the page's charts and the figures share: where each race goes, which class colours it, which days are shown."""

import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.elections.states import STATES
from forecast.results import saved
from forecast.results.chambers import Chamber
from forecast.results.log import figures, logged_days
from forecast.results.prediction import Forecast
from forecast.results.timeline import Timeline, over_time
from reports.formats import place_name

_GRID = """
.. .. .. .. .. .. .. .. .. .. ME
AK .. .. .. .. WI .. .. .. VT NH
WA ID MT ND MN IL MI .. NY MA ..
OR NV WY SD IA IN OH PA NJ CT RI
CA UT CO NE MO KY WV VA MD DE ..
.. AZ NM KS AR TN NC SC DC .. ..
.. .. .. OK LA MS AL GA .. .. ..
HI .. .. TX .. .. .. .. FL .. ..
"""
_ROWS = [row.split() for row in _GRID.strip().splitlines()]
TILES = {state: (x, y) for y, row in enumerate(_ROWS) for x, state in enumerate(row) if state != ".."}
MAP_COLUMNS = len(_ROWS[0])
# On the map of districts, in districts: how deep a column of states may be, and the least depth of a row of `_GRID`.
COLUMN_DEPTH, ROW_DEPTH = 15, 2.5

# From the Democrats' safest to the Republicans', and the least chance of a favourite who leans, is likely or is solid.
CLASSES = ("Solid D", "Likely D", "Lean D", "Toss-up", "Lean R", "Likely R", "Solid R", "Independent")
GRADES = (0.6, 0.75, 0.95)
CLASS_KEY = "Solid is a chance of {2:.0%} or more, likely {1:.0%} and lean {0:.0%}.".format(*GRADES)

# The days before the forecast's date on which the campaign is shown. Each is a forecast of its own, so they are few.
DAYS_BACK = (7, 25, 60, 120)  # each costs a run
MOST_RACE_DAYS = 12
# The standardised margins at which a race's distribution is drawn.
CURVE = np.linspace(-3.5, 3.5, 57)


class Tile(NamedTuple):
    """A square of the map, counted from the top left. A state with no race has no `race_id`."""

    x: int
    y: int
    text: str
    race_id: str


class Spot(NamedTuple):
    """Where a state is on the map of districts: its tile, the row of its label, and how many districts it is wide."""

    x: int
    y: int
    top: int
    across: int


class SeatGrid(NamedTuple):
    """Seats fill columns from the top left. The first `majority` give control; it is 0 where no count does."""

    rows: int
    columns: int
    majority: int


def mapped_races(forecast: Forecast, office: str) -> pd.DataFrame:
    """An office's races. The popular vote carries no seats, and is on no map."""
    races = forecast.races
    return races[(races["office"] == office) & (races["seats"] > 0)]


def classes(races: pd.DataFrame) -> Array:
    """Each race's place in CLASSES, by its chance as it is written, so that a tile's colour and figure agree."""
    dem, rep, other = (np.digitize(races[column].round(2), GRADES) for column in ("p_dem", "p_rep", "p_other"))
    return np.where(other > 0, 7, 3 - dem + rep)


def safest_democratic_first(races: pd.DataFrame) -> pd.DataFrame:
    ranked = races.assign(lean=(races["p_dem"] - races["p_rep"]).fillna(0))
    return ranked.sort_values(["lean", "margin_mean"], ascending=False)


def fits_the_map(races: pd.DataFrame) -> bool:
    """Whether an office's races are those of whole states, apart from a few that can go below the map."""
    is_whole = races["district"].fillna(0) == 0
    return bool(races["state"].isin(list(TILES)).all() and is_whole.sum() > (~is_whole).sum())


def tiles(races: pd.DataFrame) -> list[Tile]:
    """A tile for each state. Districts, and a state's second race, go in rows below the map."""
    idle = {state: place for state, place in TILES.items() if state in STATES}
    free, placed, below = dict(TILES), [], []
    for race in races.sort_values("race_id").itertuples():
        district = 0 if pd.isna(race.district) else race.district
        text = f"{race.state}{district or ''}" + "*" * race.race_id.endswith("special")
        if race.state in free and not district:
            placed.append(Tile(*free.pop(race.state), text, race.race_id))
            idle.pop(race.state, None)
        else:
            below.append((text, race.race_id))
    for k, (text, race_id) in enumerate(below):
        row, column = divmod(k, MAP_COLUMNS)
        placed.append(Tile(MAP_COLUMNS - min(len(below), MAP_COLUMNS) + column, len(_ROWS) + row, text, race_id))
    placed += [Tile(x, y, state, "") for state, (x, y) in idle.items()]
    return sorted(placed, key=lambda tile: (tile.y, tile.x))


def districts(races: pd.DataFrame) -> list[dict[str, Any]]:
    """Each place in order of its `name`, with its `code`, the numbers and ids of its `seats`, and any `spot`."""
    seats = defaultdict(list)
    for race in races.fillna({"district": 0}).sort_values(["district", "race_id"]).itertuples():
        number = f"{race.district or 1:.0f}" + "*" * race.race_id.endswith("special")
        seats[race.state].append((number, race.race_id))
    spots = _spots({place: len(own) for place, own in seats.items()})
    return [
        {"name": place_name(place), "code": place, "seats": seats[place], "spot": spots.get(place)}
        for place in sorted(seats, key=place_name)
    ]


def _spots(n_seats: dict[str, int]) -> dict[str, Spot]:
    """Each state keeps its column of the tile map, and moves down only to make room. A few states make no map."""
    if not n_seats.keys() <= TILES.keys() or len(n_seats) < len(TILES) / 2:
        return {}
    spots = {}
    for x in range(MAP_COLUMNS):
        column = {row[x]: y for y, row in enumerate(_ROWS) if row[x] in n_seats}
        across, free = math.ceil(sum(n_seats[state] for state in column) / COLUMN_DEPTH), 0
        for state, y in column.items():
            top = max(free, round(y * ROW_DEPTH))
            spots[state], free = Spot(x, y, top, across), top + 1 + math.ceil(n_seats[state] / across)
    return spots


def seat_grid(n_races: int, chamber: Chamber) -> SeatGrid:
    """A block about twice as wide as it is tall."""
    rows = math.ceil(math.sqrt(n_races / 2))
    one_each = chamber.needed and n_races + sum(chamber.holdovers) == chamber.seats
    majority = chamber.needed["DEM"] - chamber.holdovers.dem if one_each else 0
    return SeatGrid(rows, math.ceil(n_races / rows), majority if 0 < majority <= n_races else 0)


def campaign(forecast: Forecast, days_back: Iterable[int] = DAYS_BACK, *, log: str | Path | None = None) -> Timeline:
    """Earlier days' forecasts, then today's. They are the log's if it has any, and otherwise a few runs as of then.

    A log gives the chambers of all its days, and the races of a few.
    """
    as_of, now = forecast.snapshot.as_of, forecast.eve
    today, published = pd.Timestamp(as_of), forecast.snapshot.polls["published"]
    if days := [folder for day, folder in logged_days(Path(log)).items() if day < as_of] if log else []:
        spaced = np.unique(np.linspace(0, len(days) - 1, MOST_RACE_DAYS).round().astype(int))
        earlier = Timeline(figures([days[k] for k in spaced], saved.RACES), figures(days, saved.CHAMBERS))
    else:
        # Where the polls stopped long ago, the days to show are those before they did.
        quiet = max((today - published.max()).days - 7, 0) if len(published) else 0
        earlier = over_time(forecast, [quiet + back for back in days_back])
    pairs = zip(earlier, (now.races, now.chambers), strict=True)
    return Timeline(
        *(pd.concat([then[then["date"] < today], table.assign(date=today)], ignore_index=True) for then, table in pairs)
    )


def odds_by_date(timeline: Timeline, office: str) -> pd.DataFrame:
    """The chances of control, `DEM` and `REP`, on each of the timeline's dates."""
    columns = {"p_dem_control": "DEM", "p_rep_control": "REP"}
    rows = timeline.chambers[timeline.chambers["office"] == office]
    odds = rows.set_index("date")[list(columns)].reindex(sorted({*timeline.races["date"].unique(), *rows["date"]}))
    return odds.rename(columns=columns)
