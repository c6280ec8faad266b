"""What moved each chamber's odds in the last week, in a reader's words."""

import datetime as dt
from typing import Any

import pandas as pd

from forecast.results.news import News
from forecast.results.prediction import Forecast
from forecast.wording import count
from reports.formats import probability, race_name

MOST_RACES = 4
LEAST_CHANGE = 0.0005  # a smaller one would be written as 0.0 points
CAUSES = {
    "new poll": "New polls of its races",
    "new poll elsewhere": "Other new polls",
    "fundamentals": "The fundamentals",
    "older polls": "Older polls, replaced or dropped",
    "reweighted polls": "Older polls, reweighed",
    "matchups": "New candidates",
    "uncertainty": "Less time left for change",
}


def week_before(forecast: Forecast) -> dt.date:
    return forecast.snapshot.as_of - dt.timedelta(days=7)


def changes(forecast: Forecast, contested: list[str]) -> list[dict[str, Any]]:
    """For each office, its move by cause, and the races in which the move shows most. It takes no given winners."""
    news, offices = News(forecast, week_before(forecast)), forecast.snapshot.offices
    found = []
    for key in contested:
        (then, now), moves = map(probability, news.chance(key)), news.of_chamber(key)
        by_cause = moves.groupby("cause", sort=False)["change"].sum().sort_values(key=abs, ascending=False)
        races = news.by_race(key).head(MOST_RACES)
        verb = f"stayed at {now}" if then == now else f"went from {then} to {now}"
        found.append(
            {
                "label": offices[key].label,
                "sentence": f"The Democrats’ chance {verb}. {_polls_in_words(forecast, moves)}",
                "causes": [(CAUSES[cause], 100 * x) for cause, x in by_cause.items() if abs(x) >= LEAST_CHANGE],
                "races": [
                    (race.race_id, race_name(race.race_id, offices), 100 * race.change)
                    for race in races.itertuples()
                    if abs(race.change) >= LEAST_CHANGE
                ],
            }
        )
    return found


def _polls_in_words(forecast: Forecast, moves: pd.DataFrame) -> str:
    polls = moves[moves["cause"] == "new poll"]
    if polls.empty:
        return "There were no new polls of its races."
    largest = polls.iloc[0]
    which = f"{largest['pollster']}’s ({race_name(largest['race_id'], forecast.snapshot.offices)})"
    if len(polls) == 1:
        return f"Its one new poll was {which}."
    return f"Of its {count(len(polls), 'new poll')}, {which} mattered most."
