"""Election night in tables and words: what is called, what is counted, and how it compares with the eve."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.elections.election import Snapshot
from forecast.elections.parties import CAUCUSES
from forecast.notes import Audience, Caucus, Margin, Note, RaceId
from forecast.results.draws import Draws
from forecast.results.notes import NAMED_WEIGHT
from forecast.results.odds import CHANCE_COLUMNS, LEAST_CHANCE
from forecast.results.simulation import CODES, UNKNOWN
from forecast.results.updating import Updated

UNOPPOSED, CALLED, COUNTING, OPEN = "unopposed", "called", "counting", "open"
RETURNS, DOWNWEIGHTED_RETURNS = "returns", "downweighted_returns"


def _called(races: pd.DataFrame, evidence: pd.DataFrame) -> Array:
    """The caucus for which each race is called, or an empty string."""
    return evidence["winner"].reindex(races["race_id"], fill_value="").to_numpy()


def with_unopposed(races: pd.DataFrame, evidence: pd.DataFrame) -> pd.DataFrame:
    """The races, where one that was thought certain goes to the winner that the returns give it."""
    called = _called(races, evidence)
    return races.assign(certain=races["certain"].mask((races["certain"] != "") & (called != ""), called))


def revised(table: pd.DataFrame, update: Updated, evidence: pd.DataFrame, drawn: Callable[[], Draws]) -> pd.DataFrame:
    """The race table with the update's margins and the calls.

    Calls skew the other races, which only the draws show, so where there are any the chances are counted from those.
    """
    chances = table[list(CHANCE_COLUMNS)].to_numpy()
    called = _called(table, evidence)
    if len(update.errors.binding) or any(update.winner[k] for k in update.odds.runoffs):
        winners = drawn().winners
        counted = np.stack([np.count_nonzero(winners == CODES[c], axis=1) for c in CAUCUSES], axis=1)
        # An outcome that no draw shows is still possible.
        counted = np.maximum(counted / winners.shape[1], LEAST_CHANCE * (chances > 0))
        known = winners[:, 0] != UNKNOWN
        chances = chances.copy()
        chances[known] = counted[known] / counted[known].sum(axis=1, keepdims=True)
    chances = np.where((called != "")[:, None], called[:, None] == np.array(CAUCUSES), chances)
    margins = pd.DataFrame(update.columns(), index=update.ids).reindex(table["race_id"])
    return table.assign(
        **dict(zip(CHANCE_COLUMNS, chances.T, strict=True)), **{c: margins[c].to_numpy() for c in margins}
    )


def progress(
    snapshot: Snapshot, races: pd.DataFrame, eve: pd.DataFrame, evidence: pd.DataFrame, weight: pd.Series
) -> pd.DataFrame:
    """`swing` is the expected margin less the eve's. `weight` is under 1 for returns that are down-weighted."""
    ids = races["race_id"]
    seen, certain = evidence.reindex(ids), snapshot.races["certain"].to_numpy()
    winner = np.select([races[column] == 1 for column in CHANCE_COLUMNS], list(CAUCUSES), "")
    has_margin = seen["margin"].notna().to_numpy()
    return races[["race_id", "office", "seats"]].assign(
        status=np.select([certain != "", winner != "", has_margin], [UNOPPOSED, CALLED, COUNTING], OPEN),
        winner=winner,
        reported=seen["reported"].to_numpy(),
        margin_so_far=seen["margin"].to_numpy(),
        weight=weight.reindex(ids).where(seen["winner"].notna()).to_numpy(),
        p_dem=races["p_dem"],
        margin_mean=races["margin_mean"],
        eve_p_dem=eve["p_dem"],
        eve_margin_mean=eve["margin_mean"],
        swing=races["margin_mean"] - eve["margin_mean"],
    )


def standings(night: pd.DataFrame, chambers: pd.DataFrame, eve: pd.DataFrame) -> pd.DataFrame:
    """By office: the seats that are `up`, won by each caucus, being counted and open; the mean swing; and control."""
    parts = {caucus.lower(): night["winner"] == caucus for caucus in CAUCUSES}
    parts |= {status: night["status"] == status for status in (COUNTING, OPEN)}
    seats = pd.DataFrame({"up": True, **parts}).mul(night["seats"], axis=0).groupby(night["office"], sort=False).sum()
    return seats.assign(
        swing=night.groupby("office")["swing"].mean(),
        p_dem_control=chambers.set_index("office")["p_dem_control"],
        eve_p_dem_control=eve.set_index("office")["p_dem_control"],
    ).reset_index()


def notes(
    eve: pd.DataFrame, night: pd.DataFrame, evidence: pd.DataFrame, weight: pd.Series, expected: pd.Series
) -> Iterator[Note]:
    """`eve` has the races of every office, `night` their `progress`, and `expected` all the eve's margins."""
    called, counting, still_open = (int((night["status"] == status).sum()) for status in (CALLED, COUNTING, OPEN))
    template = "Election night. Contested races called: {called}. Being counted: {counting}. Still open: {open}."
    yield Note(RETURNS, template, audience=Audience.READER, called=called, counting=counting, open=still_open)

    returned = evidence[~evidence["supposed"]]
    far = returned.assign(weight=weight, expected=expected).query(f"weight < {NAMED_WEIGHT}").sort_values("weight")
    if len(far):
        yield Note(
            DOWNWEIGHTED_RETURNS,
            "These returns are far from what the forecast and the rest predict, so are down-weighted: {returns:lines}",
            audience=Audience.READER,
            remedy="Check them for a slip.",
            returns=[_far(seen) for seen in far.itertuples()],
        )
    chances = eve.set_index("race_id")[list(CHANCE_COLUMNS)].rename(columns=CHANCE_COLUMNS)
    calls = returned["winner"][returned["winner"] != ""].items()
    if races := [RaceId(race) for race, winner in calls if chances.at[race, winner] == 0]:
        template = "These races are called for a party that had no chance in the forecast, or no candidate: {races:5}."
        yield Note("unforeseen_winner", template, remedy="Check them for a slip, or name the winner.", races=races)


def _far(seen: Any) -> Note:
    template = "{race}: {said:and}, where {expected} was expected (weight {weight:.2f})"
    said = [Caucus(seen.winner)] * bool(seen.winner) + [Margin(seen.margin)] * (not np.isnan(seen.margin))
    race, expected = RaceId(seen.Index), Margin(seen.expected)
    return Note("downweighted_return", template, race=race, said=said, expected=expected, weight=seen.weight)
