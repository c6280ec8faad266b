"""What templates/trend.js is given: every option's marks at full detail, and the polls."""

from dataclasses import replace
from typing import Any

import pandas as pd

from forecast.trends.approval import NET
from forecast.trends.result import Trend
from reports.plots import Mark, Plot
from reports.plots import trend as trend_plots

# These keep a page under 3 MB. Past them, a line skips days, and the oldest polls are left out.
MOST_DAYS = 64_000  # over all options
MOST_CELLS = 60_000  # in the table of polls


def n_listed(trend: Trend) -> int:
    return min(len(trend.field.polls), MOST_CELLS // (len(trend.options) + 3))


def trend_data(trend: Trend, frames: dict[str, Plot]) -> dict[str, Any]:
    def days(dates: pd.Series) -> pd.Series:
        return (dates - trend.dates[0]).dt.days

    def packed(marks: list[Mark]) -> Any:
        return replace(frames["shares"], marks=[replace(mark, x=days(mark.x)) for mark in marks]).spec()["marks"]

    newest, leading = slice(-n_listed(trend), None), trend_plots.leading(trend)
    options = [*[NET] * ("net" in frames), *trend_plots.ranked(trend)]
    layers = trend_plots.layers(trend, options, n_days=MOST_DAYS, polls=newest, tips=False)
    polls = trend.field.polls.assign(weight=trend.weights.round(3))[newest]
    firm, pollsters = pd.factorize(polls["written"])
    columns = (firm, days(polls["start_date"]), days(polls["end_date"]), polls["sample_size"].fillna(0).astype(int))
    return {
        "first": str(trend.dates[0].date()),
        "polled": (trend.last_polled - trend.dates[0].date()).days,
        "last": len(trend.dates) - 1,
        "frames": {name: frame.spec() for name, frame in frames.items()},
        "layers": [
            {"name": trend_plots.label(trend, name), "net": name == NET, "leading": name in leading, "marks": packed(m)}
            for name, m in layers.items()
        ],
        "pollsters": list(pollsters),
        "polls": list(zip(*(column.tolist() for column in (*columns, polls["weight"])), strict=True)),
    }
