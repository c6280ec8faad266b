"""The trend report."""

from collections.abc import Sequence

from forecast.readers.polls import summarise
from forecast.trends.field import REST
from forecast.trends.result import Trend
from reports.figures import trends as figures
from reports.pages.rendering import render

MOST_TOGETHER = 4  # options in one chart


def trend_report(trend: Trend, *, thresholds: Sequence[float] = ()) -> str:
    """One offline HTML page: the last day's shares and chances, the polls in their ribbons, and the house effects."""
    standings = trend.standings(thresholds)
    ranked = list(dict.fromkeys([*standings["option"], *trend.options]))
    return render(
        "trend.html",
        trend=trend,
        simulated=False,
        standings=standings.to_numpy().tolist(),
        thresholds=[f"Chance of over {x:g}%" for x in dict.fromkeys(thresholds)],
        panels=[ranked] if len(ranked) <= MOST_TOGETHER else [[option] for option in ranked],
        leaders=[] if trend.name == "walk" else [option for option in ranked if option != REST][:MOST_TOGETHER],
        ledger=summarise(trend.ledger),
        figures=figures,
    )
