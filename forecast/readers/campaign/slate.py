"""Which races an election holds, and which offices its forecast shows."""

import datetime as dt
from collections.abc import Collection

import pandas as pd

from forecast.elections.offices import GENERIC, OFFICES
from forecast.elections.races import Race
from forecast.elections.seats import Seats
from forecast.errors import ForecastError
from forecast.readers.campaign.race_edits import unedited, unforeseen
from forecast.readers.cells.grid import Table
from forecast.readers.polls.contests import contests
from forecast.readers.polls.screening import dated
from forecast.readers.polls.sheet import Sheet


def _offices_polled(sheet: Sheet, seats: Seats) -> set[str]:
    """A generic ballot polls the chambers that are elected in districts."""
    polled = set(sheet.questions["office"])
    if polled == {""}:
        raise ForecastError(
            "no_office",
            "{file} does not say which office it polls.",
            remedy="Give --office.",
            file=sheet.questions["file"].iloc[0],
        )
    if GENERIC in polled:
        districted = {name for name in seats.races["office"].unique() if seats.offices[name].districts}
        polled |= districted & set(OFFICES) or districted
    return polled & set(seats.offices)


def offices_shown(seats: Seats, sheet: Sheet | None, listed: Table | None) -> tuple[str, ...]:
    """Those of the races file, or else those that are polled. With neither there are none, which stands for all."""
    if listed is not None:
        return tuple(contests(listed, offices=seats.offices)["office"].unique())
    return tuple(sorted(_offices_polled(sheet, seats))) if sheet else ()


def slate(seats: Seats, sheet: Sheet | None, listed: list[Race], offices: set[str], as_of: dt.date) -> list[Race]:
    """The races of a races file's offices, and all that are up for the other offices that are asked for or polled.

    Their polls inform the listed races, so a file of one office forecasts it just as no file would. The Electoral
    College is always there, because it elects the vice-president who breaks the Senate's ties. Where it is asked
    for, so is Congress, which decides if the electors do not.
    """
    everything = set(seats.races["office"])
    if sheet is not None:
        wanted = offices | (set(sheet.questions["office"]) if listed or offices else _offices_polled(sheet, seats))
    else:
        wanted = everything if seats.as_run or not (listed or offices) else offices
    asked = (wanted | {race["office"] for race in listed}) & everything & set(OFFICES)
    if any(seats.offices[name].electoral_college for name in asked):
        wanted = wanted | {name for name in everything if seats.offices[name].in_contingent_election}
    if asked:
        wanted = wanted | {name for name in everything if seats.offices[name].electoral_college}
    unlisted = wanted - {race["office"] for race in listed}
    races = [*listed, *unedited(seats.races[seats.races["office"].isin(unlisted)])]
    if sheet is not None:
        races += _unscheduled(seats, sheet, {race["race_id"] for race in races}, as_of)
    order = list(dict.fromkeys([*seats.races["office"], *seats.offices]))
    races.sort(key=lambda race: order.index(race["office"]))
    return [{"dem_rivals": "", "rep_rivals": ""} | race for race in races]


def _unscheduled(seats: Seats, sheet: Sheet, kept: Collection[str], as_of: dt.date) -> list[Race]:
    """The statewide races that are polled but not on the schedule, unless the user has cut their office's list."""
    scheduled = seats.races
    cut = set(scheduled["office"][~scheduled["race_id"].isin(kept)])
    # Only a place with no race on the schedule, or a poll marked as special, can add one.
    places = pd.MultiIndex.from_frame(sheet.questions[["office", "state"]])
    new = ~places.isin(pd.MultiIndex.from_frame(scheduled[["office", "state"]])) | (sheet.questions["special"] == 1)
    questions = sheet.questions[new.fillna(False) & ~sheet.questions["office"].isin([*cut, GENERIC])]
    if questions.empty:
        return []
    questions = dated(questions, cycle=seats.cycle, as_of=as_of, day=seats.date)
    public = questions[questions["reason"] == ""]
    polled = (public["special"] == 1).groupby([public["office"], public["state"]]).any().to_dict()
    has_special = scheduled.groupby(["office", "state"])["special"].any().to_dict()

    found = []
    statewide = seats.others[seats.others["district"] == 0]
    for seat in unedited(statewide):
        place = seat["office"], seat["state"]
        if place in polled and (place not in has_special or polled[place] > has_special[place]):
            found.append(unforeseen(seat, seats.cycle, bool(polled[place])))
    return [race for race in found if race["race_id"] not in kept]
