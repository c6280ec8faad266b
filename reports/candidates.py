"""Who is running in a race, in words that claim no more than is known."""

from typing import Any, NamedTuple

import pandas as pd

from forecast.results.prediction import Forecast

INITIALS = {"DEM": "D", "REP": "R", "OTHER": "I"}
UNNAMED = {"D": "the Democrat", "R": "the Republican", "I": "an independent"}
LEAST_SHOWN = 0.001  # the chance below which a third candidate is not named


class Side(NamedTuple):
    """One side of a race. `tag` is D, R or I, and `caucus` is whose seat it would be."""

    names: list[str]
    tag: str
    caucus: str


def races_with_candidates(forecast: Forecast) -> pd.DataFrame:
    """The forecast's races, with all that the election knows of each."""
    known = forecast.snapshot.races
    known = known.assign(**{column: known.get(column, "") for column in ("dem_rivals", "rep_rivals")})
    return forecast.races.merge(known[["race_id", *known.columns.difference(forecast.races.columns)]], on="race_id")


def sides(race: Any) -> list[Side]:
    """The Democratic and Republican sides of a row of `races_with_candidates`, then any third who could win."""

    def side(names: str, caucus: str, is_of_party: bool) -> Side:
        return Side(names.split("; ") if names else [], INITIALS[caucus] if is_of_party else "I", caucus)

    found = [
        side(race.dem_candidate, race.dem_caucus, not race.dem_independent),
        side(race.rep_candidate, race.rep_caucus, not race.rep_independent),
    ]
    if race.p_third > LEAST_SHOWN:
        found.append(side(race.other_candidate, race.other_caucus, False))
    return found


def tags(race: Any) -> tuple[str, str]:
    """The letters with which each side's lead is written."""
    dem, rep, *_ = sides(race)
    return dem.tag, rep.tag


def ballot(race: Any) -> list[str]:
    """Each named candidate, as `Ann Lee (D, incumbent)`. Of several on a side, only the one named as such is."""
    alone = {"DEM": race.dem_candidate, "REP": race.rep_candidate}.get(race.incumbent)
    return [
        f"{name} ({side.tag}{', incumbent' * (name == (race.incumbent_name or alone))})"
        for side in sides(race)
        for name in side.names
    ]


def winner(race: Any, caucus: str) -> str:
    """Whoever would take the seat for a caucus: `Ann Lee (D)`, `Bo Cole (R) or Cy Dunn (R)`, `the Democrat`.

    While a party's nomination is open, its chance is no one person's.
    """
    unsettled = {"DEM": race.dem_rivals, "REP": race.rep_rivals}.get(caucus)
    theirs = [side for side in sides(race) if side.caucus == caucus and not unsettled]
    names = [f"{name} ({side.tag})" for side in theirs for name in side.names]
    return " or ".join(names) or UNNAMED[INITIALS[caucus]]


def is_party_sum(race: Any) -> bool:
    """Whether a party has several candidates on the ballot, whose votes the margin adds together."""
    return not race.certain and any(len(side.names) > 1 for side in sides(race)[:2])


def caveats(race: Any) -> dict[str, str]:
    """What is not known of the matchup: a word for the list, and a sentence for the opened race."""
    possible = {
        "inferred": ("inferred", "This matchup is inferred from the polls, and may not be the one on the ballot."),
        "open_nomination": ("nominee open", "A nomination is still open, so polls of several matchups are used."),
        "unknown_holder": ("", "Who holds this seat is not known, which makes the forecast less sure."),
    }
    found = dict(words for column, words in possible.items() if getattr(race, column))
    if is_party_sum(race):
        found["party sums"] = (
            "A party has several candidates here. The leads and polls are party sums, which add up all of a "
            "party’s candidates, and a party’s chance is that any of them wins."
        )
    return found
