"""What a user should be told about a fitted trend."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from forecast.notes import Audience, Note
from forecast.trends.field import REST, Field
from forecast.trends.models import TrendModel

FAR = 3  # points between a trend and its polls, on average, that call for a warning
MOST_NAMED = 10  # outliers


def outliers(field: Field, weights: pd.Series) -> Iterator[Note]:
    """Names the down-weighted polls, the furthest first."""
    lessened = weights[weights < 1].sort_values(kind="stable")
    rows = field.ledger.drop_duplicates("poll_id").set_index("poll_id")
    for poll, weight in lessened.head(MOST_NAMED).items():
        row, day = rows.loc[poll], field.polls.loc[poll, "end_date"].date()
        shown = f"{weight:.2f}" if weight >= 0.01 else "under 0.01"
        yield Note(
            "downweighted_poll",
            "The poll by {pollster} that ended on {day} is far from what the other polls predict, "
            "so it is down-weighted to {weight}.",
            audience=Audience.READER,
            remedy="It is in {file}, row {row}.",
            pollster=row["pollster"],
            day=day,
            weight=shown,
            file=Path(row["file"]).name,
            row=row["row"],
        )
    if len(lessened) > MOST_NAMED:
        yield Note(
            "more_outlying_polls",
            "The weight of {n:#more poll} is cut, by less.",
            audience=Audience.READER,
            remedy="polls.csv has every poll's weight.",
            n=len(lessened) - MOST_NAMED,
        )


def departures(model: TrendModel) -> Iterator[Note]:
    for option, standing in zip(model.options, model.lineup.standing.T, strict=True):
        if option != REST and not standing[-1]:
            day = np.datetime64(int(model.lineup.changes[np.flatnonzero(standing)[-1]]) - 1, "D")
            template = "{option} is taken to have left the contest: no poll lists it after {day}."
            yield Note("option_left", template, audience=Audience.READER, option=option, day=day.item())


def strays(field: Field, weights: pd.Series, table: pd.DataFrame) -> Iterator[Note]:
    """Warns of a trend that lies far from its average poll."""
    fitted = table.pivot(index="date", columns="option", values="mean").loc[field.polls["end_date"]]
    gaps = fitted.set_axis(field.shares.index) - field.shares
    gap = (gaps.mul(weights, axis=0).sum() / gaps.notna().mul(weights, axis=0).sum()).abs()
    if gap.max() > FAR:
        yield Note(
            "trend_strays",
            "The trend of {option} lies {points:.0f} points from its average poll. Either the model's "
            "priors do not suit this contest, or the polls differ much in what they ask.",
            audience=Audience.READER,
            option=gap.idxmax(),
            points=gap.max(),
        )
