"""Which options stand on which days, and what the rest of a poll holds as they come and go.

An option that no poll lists yet may be inside the polls' rest. So the rest means something else each time that the
line-up changes: it is judged within each era of one line-up, and may jump between eras.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.trends.field import REST, Field

# An option did not stand at one end of the span if no poll lists it there for this many days, or if its absence
# from several pollsters' polls would be less likely than this, at the rate at which it is otherwise asked.
ABSENCE = 180
UNLIKELY = 0.001
ROUNDING = 0.25  # points; a usual rest up to this is none
MINOR = 2.5  # points; options that a poll skips are taken to be in its rest, if they have no more between them
BESIDE_A_CHANGE = 5  # polls on each side that show how far the rest jumps


@dataclass(frozen=True)
class Lineup:
    """`changes` has the first day of each era but the first, and `standing` is eras by options."""

    changes: Array
    standing: Array

    def era(self, days: Array) -> Array:
        return np.searchsorted(self.changes, days, side="right")

    def on(self, days: Array) -> Array:
        """Whether each option stands, by day."""
        return self.standing[self.era(days)]


def day_numbers(dates: pd.Series | pd.DatetimeIndex) -> Array:
    return dates.to_numpy("datetime64[D]").astype(int)


def lineup_of(shares: pd.DataFrame, polls: pd.DataFrame) -> Lineup:
    """Each option stands throughout, unless the polls show that it joined late or left early."""
    start, end, pollster = (
        day_numbers(polls["start_date"]),
        day_numbers(polls["end_date"]),
        polls["pollster"].to_numpy(),
    )
    several = min(len(set(pollster)), 3)
    joins, leaves = np.full(shares.shape[1], -np.inf), np.full(shares.shape[1], np.inf)
    for k, asked in enumerate(shares.notna().to_numpy().T):
        first, last = end[asked].min(), end[asked].max()
        skip_rate = 1 - (asked.sum() + 1) / (((first <= end) & (end <= last)).sum() + 2)
        absent_before, absent_after = (
            days >= ABSENCE or (skip_rate ** beyond.sum() < UNLIKELY and len(set(pollster[beyond])) >= several)
            for beyond, days in ((end < first, first - end.min()), (end > last, end.max() - last))
        )
        if absent_before:
            joins[k] = max(start[asked].min(), end[end < first].max() + 1)
        if absent_after:
            leaves[k] = last + 1
    changes = np.setdiff1d([joins, leaves], [-np.inf, np.inf])
    first_days = np.append(-np.inf, changes)[:, None]
    return Lineup(changes.astype(int), (joins <= first_days) & (first_days < leaves))


def with_rest(shares: pd.DataFrame, field: Field, *, forced_choices: bool) -> tuple[pd.DataFrame, Lineup]:
    """The shares and their line-up, with the rest as the last option if the polls leave any.

    Minor options that a poll skips are taken out of its rest, which is blank where it skips more. Unless
    `forced_choices` count, it is also blank where a poll leaves next to nothing though most of its era leave plenty.
    """
    lineup, day = lineup_of(shares, field.polls), day_numbers(field.polls["end_date"])
    era = lineup.era(day)
    nearby = {name: shares[name].dropna().rolling(9, min_periods=1, center=True).median() for name in shares}
    skipped = pd.DataFrame(nearby, shares.index).ffill().bfill().where(shares.isna() & lineup.on(day)).sum(axis=1)
    rest = (field.rest - skipped).clip(lower=0).mask(skipped > MINOR)
    # The lower quantile, so that one mistyped row among a few makes no rest.
    usual = rest.groupby(era).quantile(0.75, interpolation="lower")
    usual = usual.reindex(range(len(lineup.standing))).ffill().bfill().to_numpy()
    if not usual.max() > ROUNDING:
        return shares, lineup
    has_rest = usual > min(ROUNDING, usual.max() / 20)
    forced = (usual[era] >= 4) & (rest <= np.minimum(usual[era] / 4, 2.5)) & (not forced_choices)
    rest = rest.mask(forced | ~has_rest[era])
    return shares.assign(**{REST: rest}), Lineup(lineup.changes, np.column_stack([lineup.standing, has_rest]))


def rest_around(change: int, rest: pd.Series, day: Array) -> tuple[float, float] | None:
    """The median rest just before a change of line-up and just after it, if polls measured both."""
    before, after = (
        rest[day < change].dropna().tail(BESIDE_A_CHANGE),
        rest[day >= change].dropna().head(BESIDE_A_CHANGE),
    )
    return (before.median(), after.median()) if len(before) and len(after) else None
