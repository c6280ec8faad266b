"""What moved each chamber's odds since the last forecast, in a reader's words."""

import datetime as dt
from dataclasses import replace
from pathlib import Path
from typing import Any

from forecast.elections.offices import generic_id
from forecast.errors import ForecastError
from forecast.results.difference import Diff, diff
from forecast.results.loading import load
from forecast.results.log import logged_days
from forecast.results.prediction import Forecast
from forecast.results.steps import NEW, OTHER
from forecast.wording import count
from reports.formats import margin, probability, race_name

MOST_RACES = 5
LEAST_CHANGE = 0.0005  # a smaller one would be written as 0.0 points
LEAST_RACE_CHANGE = 0.01
# The causes whose own names would not do for a reader.
WORDS = {
    "leans": "The places’ partisan leans",
    "nominees": "Candidates named or changed",
    "money": "Fundraising",
    "approval": "The president’s approval",
    "other covariates": "Other signals",
    "holdovers": "Seats that are not up",
    "model": "Changes to the model",
    OTHER: "Other facts of the races",
}


def since_last(forecast: Forecast, log: str | Path | None) -> Diff:
    """The change since the log's previous day, or else over the last week."""
    today = forecast.snapshot.as_of
    earlier = {day: folder for day, folder in (logged_days(Path(log)) if log else {}).items() if day < today}
    day = max(earlier, default=today - dt.timedelta(days=7))
    try:
        if earlier:
            return diff(load(earlier[day]).eve, forecast)
    except ForecastError as problem:
        # Drawing a page must not run the Python that a folder names, so today's inputs stand in for that day's.
        if problem.note.kind != "untrusted_code":
            raise
    return diff(replace(forecast, snapshot=forecast.snapshot.earlier(day)), forecast)


def changes(forecast: Forecast, contested: list[str], log: str | Path | None = None) -> dict[str, Any] | None:
    """The day `since` which the `offices` moved: each by cause, and its races that moved most. It takes no returns."""
    if not contested:
        return None
    moved = since_last(forecast, log)
    stated = set(moved.chambers.dropna()["office"])
    offices = [_office(moved, key) for key in contested if key in stated]
    return {"since": moved.old.snapshot.as_of, "offices": offices} if offices else None


def _office(moved: Diff, key: str) -> dict[str, Any]:
    offices, every = moved.new.snapshot.offices, moved.new.all_races
    chamber = moved.chambers.set_index("office").loc[key]
    then, now = (probability(chamber[f"p_dem_control_{side}"]) for side in ("before", "after"))
    verb = f"stayed at {now}" if then == now else f"went from {then} to {now}"
    causes = moved.causes[moved.causes["office"] == key].set_index("cause")["p_dem_control_change"]
    own = set(every["race_id"][every["office"] == key])
    races = moved.races[moved.races["race_id"].isin(own)]
    races = races[(races["p_dem_after"] - races["p_dem_before"]).abs() >= LEAST_RACE_CHANGE]
    return {
        "label": offices[key].label,
        "sentence": f"The Democrats’ chance {verb}. {_polls_in_words(moved, key, own)}",
        "causes": [
            (WORDS.get(cause, cause.capitalize()), 100 * x) for cause, x in causes.items() if abs(x) >= LEAST_CHANGE
        ],
        "races": [
            (race.race_id, race_name(race.race_id, offices), *map(probability, (race.p_dem_before, race.p_dem_after)))
            for race in races.head(MOST_RACES).itertuples()
        ],
        "more": max(len(races) - MOST_RACES, 0),
    }


def _polls_in_words(moved: Diff, key: str, own: set[str]) -> str:
    polls = moved.polls[moved.polls["cause"] == NEW]
    if polls.empty:
        return "There were no new polls."
    largest = polls.loc[polls[f"{key}_change"].abs().idxmax()]
    race_id, snapshot = largest["race_id"], moved.new.snapshot
    where = "the generic ballot" if race_id == generic_id(snapshot.cycle) else race_name(race_id, snapshot.offices)
    found = f"found {margin(largest['margin_after'])} where {margin(largest['expected'])} was expected"
    which = f"{largest['pollster']}’s ({where}), which {found}"
    if len(polls) == 1:
        return f"The one new poll was {which}."
    n_own = polls["race_id"].isin(own).sum() or "none"
    number = count(len(polls), "new poll")
    return f"There were {number}, {n_own} of them in these races. The one that mattered most was {which}."
