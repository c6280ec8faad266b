"""The way from one forecast to another, one kind of input at a time. Every stop on it is a whole forecast.

The changes of the steps therefore add up exactly, and an input that is the same in both takes no step. Where two
inputs interact, the later step has the interaction.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from forecast.elections.tables import RACES
from forecast.results import what_if
from forecast.results.poll_changes import further_columns, pair
from forecast.results.prediction import Forecast

NEW, CORRECTED, REPLACED, WITHDRAWN = POLL_CAUSES = (
    "new polls",
    "corrected polls",
    "replaced polls",
    "withdrawn polls",
)
OTHER = "other facts"
MONEY = ["dem_raised", "rep_raised"]
MATCHUP = ["dem_candidate", "rep_candidate", "other_candidate", "open_nomination", "dem_rivals", "rep_rivals"]
NOMINEES = [
    *MATCHUP,
    *("dem_caucus", "rep_caucus", "other_caucus", "dem_independent", "rep_independent", "certain"),
    *("incumbent", "incumbent_runs", "incumbent_name", "first_term", "appointed", "incumbent_excess", "incumbent_was"),
    *("dem_experience", "rep_experience", "home_state", "running_mate_state", "holder", "unknown_holder"),
]
LEANS = ["lean", "rough_lean", "turnout", "last_home_state", "last_running_mate_state"]

# Each takes the forecast so far and the goal, and gives the next forecast, or the same one if nothing differs.
Move = Callable[[Forecast, Forecast], Forecast]


class Step(NamedTuple):
    cause: str
    before: Forecast
    after: Forecast


def steps(old: Forecast, new: Forecast) -> list[Step]:
    """Returns and what-ifs that differ are taken off first and put on last, since they may name any race."""
    first, last = list(_taken_off(old, new)), list(_taken_off(new, old))
    start = first[-1].after if first else old
    goal = last[-1].after if last else new
    way = [Step(OTHER, start, start)]
    for cause, move in MOVES.items():
        if (moved := move(way[-1].after, goal)) is not way[-1].after:
            way.append(Step(cause, way[-1].after, moved))
    # The last stop has all the goal's inputs, and the goal is solved already.
    way = [*way[1:-1], way[-1]._replace(after=goal)]
    return [*first, *way, *undone(last)]


def undone(way: list[Step]) -> list[Step]:
    """The same way, from its end back to its start."""
    return [Step(cause, after, before) for cause, before, after in reversed(way)]


def _taken_off(one: Forecast, other: Forecast) -> Iterator[Step]:
    shift = one.poll_shift if one.poll_shift != other.poll_shift else 0.0
    if (one.winners or one.margins) and (one.winners, one.margins) != (other.winners, other.margins):
        before, one = one, _without(one, winners={}, margins={})
        yield Step("what-ifs", before, one)
    if one.returns is not None and not _same_returns(one.returns, other.returns):
        before, one = one, _without(one, returns=None)
        yield Step("returns", before, one)
    if shift:
        yield Step("what-ifs", one, replace(one, snapshot=what_if.shifted(one.snapshot, -shift), poll_shift=0.0))


def _without(one: Forecast, **emptied: Any) -> Forecast:
    """The forecast with some conditions emptied. With none left it is the eve, which is solved already."""
    other = replace(one, **emptied)
    return other if other.conditional else one.eve


def _same_returns(ours: pd.DataFrame, theirs: pd.DataFrame | None) -> bool:
    return theirs is not None and ours.equals(theirs)


def _with(now: Forecast, **inputs: Any) -> Forecast:
    return replace(now, snapshot=replace(now.snapshot, **inputs))


def _swapped(ours: pd.DataFrame, gone: Any, theirs: pd.DataFrame, come: Any) -> pd.DataFrame:
    return pd.concat([ours[~gone], theirs[come]], ignore_index=True)


def _differing(now: Forecast, goal: Forecast, columns: list[str]) -> pd.DataFrame:
    """Whether each of these cells differs, by race id, in the races that both have."""
    ours, theirs = (one.snapshot.races.set_index("race_id").reindex(columns=columns) for one in (now, goal))
    ours, theirs = ours.align(theirs, join="inner")
    return ~((ours == theirs) | (ours.isna() & theirs.isna()))


def _races_with(now: Forecast, goal: Forecast, columns: list[str], ids: pd.Index) -> pd.DataFrame:
    """The races so far, with the goal's cells in these columns of these races."""
    ours, theirs = (one.snapshot.races.set_index("race_id") for one in (now, goal))
    edited = ours.loc[ids].assign(**theirs.loc[ids, [name for name in columns if name in theirs]])
    return pd.concat([ours.drop(ids), edited]).loc[ours.index].reset_index()


def _readings(now: Forecast, goal: Forecast) -> pd.DataFrame:
    """Each covariate whose latest reading differs: `value` and `date`, ours and `_goal`."""
    latest = (
        one.snapshot.covariates.sort_values("date", kind="stable").drop_duplicates(["race_id", "name"], keep="last")
        for one in (now, goal)
    )
    both = pd.merge(*latest, how="outer", on=["race_id", "name"], suffixes=("", "_goal"))
    return both[(both["value"] != both["value_goal"]) | (both["date"] != both["date_goal"])]


def _covariates_with(now: Forecast, goal: Forecast, readings: pd.DataFrame) -> pd.DataFrame:
    ours, theirs, keys = now.snapshot.covariates, goal.snapshot.covariates, ["race_id", "name"]
    gone, come = (
        pd.MultiIndex.from_frame(x[keys]).isin(pd.MultiIndex.from_frame(readings[keys])) for x in (ours, theirs)
    )
    return _swapped(ours, gone, theirs, come)


def _time(now: Forecast, goal: Forecast) -> Forecast:
    """The date, and what follows from it: an unpolled member's chance of running fades, and undated figures age."""
    if now.snapshot.as_of == goal.snapshot.as_of:
        return now
    differs, readings, polls = _differing(now, goal, NOMINEES), _readings(now, goal), goal.snapshot.polls
    faded = differs.index[differs["incumbent_runs"] & ~differs.drop(columns="incumbent_runs").any(axis=1)]
    faded = faded.difference(pd.Index(polls["race_id"][polls["published"] > pd.Timestamp(now.snapshot.as_of)]))
    aged = readings[readings["value"] == readings["value_goal"]]
    later = _with(now, as_of=goal.snapshot.as_of)
    if len(faded) or len(aged):
        races = _races_with(now, goal, ["incumbent_runs"], faded)
        return _with(later, races=races, covariates=_covariates_with(now, goal, aged))
    if later.snapshot.main_day == now.snapshot.main_day:
        vars(later)["posterior"] = now.posterior  # the model counts days to the election, and never from today
    return later


def _races(now: Forecast, goal: Forecast) -> Forecast:
    """A race comes and goes with its polls and covariates."""
    ours, theirs = now.snapshot, goal.snapshot
    if not (ids := set(ours.races["race_id"]) ^ set(theirs.races["race_id"])):
        return now
    tables = {name: (getattr(ours, name), getattr(theirs, name)) for name in ("races", "polls", "covariates")}
    swapped = {name: _swapped(a, a["race_id"].isin(ids), b, b["race_id"].isin(ids)) for name, (a, b) in tables.items()}
    return _with(now, offices={**theirs.offices, **ours.offices}, **swapped)


def _holdovers(now: Forecast, goal: Forecast) -> Forecast:
    return _taking(now, goal, "holdovers", "undecided_holdovers")


def _taking(now: Forecast, goal: Forecast, *names: str) -> Forecast:
    theirs = {name: getattr(goal.snapshot, name) for name in names}
    return now if all(getattr(now.snapshot, name) == theirs[name] for name in names) else _with(now, **theirs)


def _columns(now: Forecast, goal: Forecast, columns: list[str]) -> Forecast:
    differs = _differing(now, goal, columns).any(axis=1)
    return _with(now, races=_races_with(now, goal, columns, differs.index[differs])) if differs.any() else now


def _nominees(now: Forecast, goal: Forecast) -> Forecast:
    """A new matchup brings its own money and its own earlier polls, in place of the old one's."""
    if (moved := _columns(now, goal, NOMINEES)) is now:
        return now
    differs, readings = _differing(now, goal, MATCHUP).any(axis=1), _readings(now, goal)
    ids, ours, theirs = differs.index[differs], now.snapshot.polls, goal.snapshot.polls
    gone = ours["race_id"].isin(ids)
    # The old forecast knew of nothing later than its last poll.
    come = theirs["race_id"].isin(ours["race_id"][gone]) & (theirs["published"] <= ours["published"].max())
    had_money = now.snapshot.covariates["name"].isin(MONEY).any()
    money = readings[readings["race_id"].isin(ids) & readings["name"].isin(MONEY) & had_money]
    return _with(moved, polls=_swapped(ours, gone, theirs, come), covariates=_covariates_with(now, goal, money))


def _covariates(names: list[str] | None) -> Move:
    def move(now: Forecast, goal: Forecast) -> Forecast:
        readings = _readings(now, goal)
        readings = readings if names is None else readings[readings["name"].isin(names)]
        return _with(now, covariates=_covariates_with(now, goal, readings)) if len(readings) else now

    return move


def _other_facts(now: Forecast, goal: Forecast) -> Forecast:
    """Such as a race's day or its runoff law, a column of the user's own, and the president's party."""
    columns = (set(RACES) | goal.posterior.known.margins.read & set(goal.snapshot.races)) - {"race_id", "inferred"}
    return _taking(_columns(now, goal, sorted(columns)), goal, "date", "president", "offices")


def _polls(cause: str) -> Move:
    def move(now: Forecast, goal: Forecast) -> Forecast:
        ours, theirs = now.snapshot.polls, goal.snapshot.polls
        pairs = pair(ours, theirs, [name for name in further_columns(goal) if name in ours])
        if cause == NEW:
            pairs = pairs[pairs["before"] < 0]
        elif cause == CORRECTED:
            pairs = pairs[(pairs["before"] >= 0) & (pairs["after"] >= 0) & ~pairs["same"]]
        else:
            pairs = pairs[pairs["after"] < 0]
        if cause == REPLACED and len(pairs):
            pairs = pair(ours.loc[pairs["before"]], goal.snapshot.replaced).query("before >= 0 and after >= 0")
            pairs = pairs.assign(after=-1)
        if pairs.empty:
            return now
        return _with(
            now, polls=_swapped(ours, ours.index.isin(pairs["before"]), theirs, theirs.index.isin(pairs["after"]))
        )

    return move


def _model(now: Forecast, goal: Forecast) -> Forecast:
    return now if now.fit is goal.fit or now.fit.to_json() == goal.fit.to_json() else goal


# The polls come late, so that each is judged against today's fundamentals.
MOVES: dict[str, Move] = {
    "time passing": _time,
    "races added or dropped": _races,
    "holdovers": _holdovers,
    "leans": lambda now, goal: _columns(now, goal, LEANS),
    "nominees": _nominees,
    "money": _covariates(MONEY),
    "approval": _covariates(["approval"]),
    "other covariates": _covariates(None),
    OTHER: _other_facts,
    **{cause: _polls(cause) for cause in (REPLACED, WITHDRAWN, CORRECTED, NEW)},
    "model": _model,
}
