"""What a user should be told about a fitted trend."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from forecast.trends.field import REST, Field
from forecast.trends.models import TrendModel
from forecast.wording import count

FAR = 3  # points between a trend and its polls, on average, that call for a warning
MOST_NAMED = 10  # doubted polls


def doubts(field: Field, weights: pd.Series) -> Iterator[str]:
    """Names the polls that count for less, the most doubted first."""
    doubted = weights[weights < 1].sort_values(kind="stable")
    rows = field.ledger.drop_duplicates("poll_id").set_index("poll_id")
    for poll, weight in doubted.head(MOST_NAMED).items():
        row, day = rows.loc[poll], field.polls.loc[poll, "end_date"].date()
        shown = f"{weight:.2f}" if weight >= 0.01 else "under 0.01"
        yield (
            f"The poll by {row['pollster']} that ended on {day} ({Path(row['file']).name}, row {row['row']}) "
            f"is doubted: it is far from what the other polls predict, so its weight is {shown}."
        )
    if len(doubted) > MOST_NAMED:
        yield f"Less doubt falls on {count(len(doubted) - MOST_NAMED, 'more poll')}; polls.csv has every poll's weight."


def departures(model: TrendModel) -> Iterator[str]:
    for option, standing in zip(model.options, model.lineup.standing.T, strict=True):
        if option != REST and not standing[-1]:
            day = np.datetime64(int(model.lineup.changes[np.flatnonzero(standing)[-1]]) - 1, "D")
            yield f"{option} is taken to have left the contest: no poll lists it after {day}."


def strays(field: Field, weights: pd.Series, table: pd.DataFrame) -> Iterator[str]:
    """Warns of a trend that lies far from its average poll."""
    fitted = table.pivot(index="date", columns="option", values="mean").loc[field.polls["end_date"]]
    gaps = fitted.set_axis(field.shares.index) - field.shares
    gap = (gaps.mul(weights, axis=0).sum() / gaps.notna().mul(weights, axis=0).sum()).abs()
    if gap.max() > FAR:
        yield (
            f"The trend of {gap.idxmax()} lies {gap.max():.0f} points from its average poll. Either the model's "
            "priors do not suit this contest, or the polls differ much in what they ask."
        )
