"""What-ifs: conditions on winners and margins, and a shift in all polls."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from forecast.elections.election import Snapshot
from forecast.errors import ForecastError
from forecast.notes import Audience, Caucus, Note, RaceId
from forecast.readers.cells import values
from forecast.results.lookup import find_race
from forecast.results.odds import CHANCE_COLUMNS
from forecast.results.simulation import CODES

# A page counts the draws that have its reader's picks. With fewer than this, a chance can be off by over three points.
ENOUGH_DRAWS = 1_000
# The kinds of note that stand wherever the figures do.
WHAT_IF, UNLIKELY = "what_if", "unlikely_what_if"
UNLIKELY_BELOW = 0.01
_SPELT = {spelling: caucus for caucus in CODES for spelling in (caucus, caucus[0])}


def checked(
    conditions: Mapping[str, str | float],
    snapshot: Snapshot,
    races: pd.DataFrame,
    nations: pd.DataFrame,
    shown: set[str],
) -> tuple[dict[str, str], dict[str, float]]:
    """The winners and the margins, with ids and caucuses spelt as in the forecast's `races` and `nations`."""
    winners, margins, forecast = {}, {}, pd.concat([races, nations]).drop_duplicates("race_id").set_index("race_id")
    ids = {spelling.lower(): race for race in forecast.index for spelling in (race, race.partition("-")[2])}
    for name, condition in conditions.items():
        race, said = (ids.get(name.strip().lower()) or find_race(snapshot, name, shown), str(condition).strip())
        if caucus := _SPELT.get(said.upper()):
            winners[race] = caucus
            possible = any(forecast.loc[race, column] > 0 for column, own in CHANCE_COLUMNS.items() if own == caucus)
        else:
            margins[race] = _margin(race, said)
            possible = not np.isnan(forecast.loc[race, "margin_mean"])
        if not possible:
            raise ForecastError(
                "impossible_condition",
                "{race}={condition} cannot happen in this forecast: there is no such contest, or no such candidate.",
                remedy="Drop it, or name the candidates in --races.",
                race=RaceId(race),
                condition=said,
            )
    return winners, margins


def _margin(race: str, said: str) -> float:
    try:
        points = values.margin(said)
    except ForecastError:
        points = np.nan
    if np.isnan(points):
        raise ForecastError(
            "bad_winner",
            "The result of {race} is given as {caucus!r}.",
            remedy="Choose from: {choices}, or give a margin such as D+5 or R+2.5.",
            race=race,
            caucus=said,
            choices=list(CODES),
        )
    return points


def shifted(snapshot: Snapshot, points: float) -> Snapshot:
    if not abs(points) <= 50:
        raise ForecastError(
            "bad_poll_shift",
            "A polling error of {points} points is not plausible.",
            remedy="Choose from -50 to 50.",
            points=points,
        )

    def move(polls: pd.DataFrame) -> pd.DataFrame:
        return polls.assign(
            margin=polls["margin"] + points, dem=polls["dem"] + points / 2, rep=polls["rep"] - points / 2
        )

    return replace(snapshot, polls=move(snapshot.polls), replaced=move(snapshot.replaced))


def label(poll_shift: float, winners: Mapping[str, str], margins: Mapping[str, float]) -> str:
    """The what-ifs for a table's cell, such as `polls shifted R+2; 2028-senate-NC=DEM`."""
    shift = [f"polls shifted {_lead(poll_shift)}"] if poll_shift else []
    given = {**winners, **{race: _lead(points) for race, points in margins.items()}}
    return "; ".join([*shift, *(f"{race}={result}" for race, result in given.items())])


def _lead(points: float) -> str:
    return f"{'R' if points < 0 else 'D'}+{abs(points):g}"


def notes(
    poll_shift: float, winners: Mapping[str, str], margins: Mapping[str, float], races: pd.DataFrame
) -> Iterator[Note]:
    """The what-ifs in words. `races` has the chances without the given winners."""
    if poll_shift:
        party = "Democrats" if poll_shift > 0 else "Republicans"
        template = "What if: every poll is moved {points:g} points toward the {party}."
        yield Note(WHAT_IF, template, audience=Audience.READER, points=abs(poll_shift), party=party)
    won = {
        race: Note("given_winner", "{caucus} wins {race}", caucus=Caucus(caucus), race=RaceId(race))
        for race, caucus in winners.items()
    }
    ended = [
        Note("given_margin", "{race} ends at {margin}", race=RaceId(race), margin=_lead(points))
        for race, points in margins.items()
    ]
    if won or ended:
        yield Note(WHAT_IF, "What if: {given:8}.", audience=Audience.READER, given=[*won.values(), *ended])
    chances = races.set_index("race_id").rename(columns=CHANCE_COLUMNS)
    if unlikely := [note for race, note in won.items() if chances.loc[race, winners[race]] < UNLIKELY_BELOW]:
        template = "The forecast gives less than {chance:.0%} to this, so what follows from it is rough: {given:5}."
        yield Note(UNLIKELY, template, audience=Audience.READER, chance=UNLIKELY_BELOW, given=unlikely)
