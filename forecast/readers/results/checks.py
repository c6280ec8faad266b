"""Results, held against their own figures and against what was expected."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from forecast.elections.counts import WHOLE, Count
from forecast.elections.offices import OFFICES
from forecast.elections.parties import PARTIES, SIGN
from forecast.elections.races import Race, has_later_round
from forecast.errors import ForecastError
from forecast.notes import Note, RaceId
from forecast.readers import expectations

CLOSE = 1.0  # points: a race within this that the file leaves uncalled is undecided
ROUNDING = 0.55  # points
# The usual miss of a lean, with what is known of the incumbent, and the usual worth of incumbency, in points.
DISTRICT_SD, STATEWIDE_SD, INCUMBENCY = 12.0, 18.0, 6.0
# A count is low below this share of the last turnout or, where that is not known, below this many votes.
LOW_SHARE, LOW_VOTES = 0.4, 10_000
LOW_PER_DISTRICT = 40_000  # the same of a statewide race, for each of its state's districts
MOST_IN_ONE_PERCENT = 200_000  # of the votes of the largest state
UNCALLED = Note("uncalled", "it is within a point, and has no winner where other races have one")


def left_undecided(file: str, races: list[RaceId], reason: Note) -> Note:
    template = "{file} leaves {races:5} undecided, because {reason}."
    return Note("left_undecided", template, file=file, races=races, reason=reason)


def check_count(count: Count, race: Race) -> None:
    """Raises ForecastError if the votes contradict the margin or the marked winner, and no later round explains it."""
    votes = count.first
    if not votes.counted or has_later_round(race) or count.final.candidates or count.runoff.candidates:
        return
    most = max(candidate.votes for candidate in votes.candidates if candidate.votes > 0)
    marked = [candidate.votes for candidate in votes.candidates if candidate.won]
    # A popular vote elects nobody, so its mark is that of the electors.
    if count.complete and marked and 0 < max(marked) < most and not race.get("summed"):
        template = "marks a winner with {votes:,.0f} votes, where another candidate has {most:,.0f}."
        raise ForecastError("trailing_winner", template, remedy="Correct one.", votes=max(marked), most=most)
    dem, rep = (sum(c.votes for c in votes.candidates if (c.side or c.party) == side) for side in PARTIES)
    if dem > 0 and rep > 0 and not math.isnan(count.margin):
        of_two, of_all = 100 * (dem - rep) / (dem + rep), 100 * (dem - rep) / votes.votes
        # With no total, the margin may count votes for others that the row does not show.
        low, high = sorted((of_two, of_all if votes.votes > dem + rep or votes.total > 0 else 0.75 * of_two))
        if not low - ROUNDING <= count.margin <= high + ROUNDING:
            template = "disagrees with the row's votes, whose margin is {margin:+.1f}."
            raise ForecastError("margin_against_votes", template, remedy="Correct one.", margin=of_all)


def hold_margins(
    file: str, margins: pd.Series, races: pd.DataFrame, forecast: pd.DataFrame | None = None, *, typed: bool = True
) -> list[Note]:
    """Refuses margins, by race id, that are miswritten wholesale, and names single ones that are far off.

    They are held against the leans, and against a `forecast` (`margin_mean` and `margin_sd` by race id) unless that is
    itself at odds with the leans. Margins that were not `typed`, but worked out from votes, can only be reversed.
    """
    margins = margins.dropna().rename(RaceId)
    races = races.set_index("race_id").reindex(margins.index)
    side = races["incumbent"].map(SIGN).fillna(0)
    # A lean of exactly zero stands for one that nobody gave.
    lean = races["lean"].where(races["lean"] != 0) + INCUMBENCY * side
    lean += 0.5 * races["incumbent_excess"].fillna(0) * side.abs()
    spread = pd.Series(DISTRICT_SD, races.index).where(races["district"] > 0, STATEWIDE_SD)
    mistakes = expectations.MISTAKES if typed else (expectations.REVERSED,)
    remedy = expectations.IN_POINTS if typed else "Check which party has which votes."
    held = expectations.hold(margins, lean, spread, mistakes=mistakes)
    held.refuse(file, "margins", remedy)
    if forecast is not None:
        mean, sd = (forecast[name].reindex(margins.index) for name in ("margin_mean", "margin_sd"))
        if mean.notna().any() and expectations.hold(mean, lean, spread).mistake is None:
            spread = spread.mask(mean.notna(), sd.fillna(DISTRICT_SD).clip(lower=DISTRICT_SD / 2))
            held = expectations.hold(margins, mean.fillna(lean), spread, mistakes=mistakes)
            held.refuse(file, "margins", remedy)
    if held.far.empty:
        return []
    template = "{file} has results far from what was expected, which are used as they stand: {races:3}."
    return [Note("far_results", template, remedy="Check them.", file=file, races=expectations.named(held.far))]


def trailing_winners(file: str, counts: Mapping[str, Count], results: Mapping[str, Mapping[str, Any]]) -> list[Note]:
    """Notes on the winners who trail by a typed margin, as they would if it were given as the winner's lead.

    A count under way may be called for someone who trails, so any minus sign in the file clears those.
    """
    trailing = {
        RaceId(race): count
        for race, count in counts.items()
        if results[race]["winner"] == "REP" and count.margin > 0 and not count.first.counted
    }
    signed = any(count.margin < 0 for count in counts.values())
    notes, remedy = [], "If the margin is the winner's, give it a minus sign."
    if races := [race for race, count in trailing.items() if count.complete and math.isnan(count.runoff_margin)]:
        template = "In {file} the Democrat leads {races:5}, and is taken to have lost a later round."
        notes.append(Note("lost_later_round", template, remedy=remedy, file=file, races=races))
    if races := [race for race, count in trailing.items() if not (count.complete or signed)]:
        template = "In {file} the Democrat leads the count in {races:5}, where the Republican is the winner."
        notes.append(Note("called_while_trailing", template, remedy=remedy, file=file, races=races))
    return notes


def is_well_under_way(count: Count, race: Race) -> bool:
    """Whether a count has many more votes than 1% of the race's could be."""
    turnout = race.get("turnout", math.nan)
    return count.first.votes > (LOW_SHARE / 4 * turnout if turnout > LOW_VOTES else MOST_IN_ONE_PERCENT)


def low_turnouts(file: str, results: Iterable[tuple[Race, Mapping[str, Any]]], races: pd.DataFrame) -> list[Note]:
    """A note on the finished counts of the built-in offices that have few votes. Shares and token votes are none."""
    districts = races[races["office"].isin(list(OFFICES))].groupby("state")["district"].max().to_dict()

    def least(race: Race) -> float:
        statewide = 0 if race["district"] else LOW_PER_DISTRICT * districts[race["state"]]
        return max(LOW_SHARE * race["turnout"], LOW_VOTES, statewide)

    low = [
        RaceId(race["race_id"])
        for race, result in results
        if race["office"] in OFFICES and result["reported"] >= WHOLE
        if WHOLE + 1 < result["votes"] < least(race)
    ]
    template = "{file} has few votes for {races:5}, but they are taken as final."
    remedy = "If the count is partial, give its percentage in a column headed reported."
    return [Note("low_turnout", template, remedy=remedy, file=file, races=low)] if low else []
