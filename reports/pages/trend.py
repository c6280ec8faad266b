"""The trend report."""

from typing import NamedTuple

import pandas as pd

from forecast.elections.offices import OFFICES
from forecast.trends.arguments import Numbers, as_numbers
from forecast.trends.field import REST
from forecast.trends.result import Trend
from reports.figures.style import Chart
from reports.figures.trends import MOST_POLLSTERS, house_effects, trend_ribbons
from reports.formats import place_name
from reports.pages.plain_notes import plain_notes
from reports.pages.rendering import render

MOST_TOGETHER = 6  # options in one chart
MOST_IN_A_NAME = 4
NET_LEAN = "pollster-leans"


class Lead(NamedTuple):
    """One option's lead over another, in words, and the ends of its 80% range."""

    middle: str
    low: str
    high: str


def trend_report(trend: Trend, *, thresholds: Numbers = ()) -> str:
    """One offline HTML page: the lead, the shares and chances, the polls in their trend, and each pollster's lean.

    Parameters
    ----------
    trend : Trend
    thresholds : float or list of float
        Shares of the vote, in percent. The page gives each option's chance of passing them.

    Examples
    --------
    >>> import pandas as pd, forecast, reports
    >>> polls = pd.DataFrame({"pollster": ["Alder", "Birch"], "date": "2028-05-01", "Red": 50, "Blue": 40})
    >>> "Red against Blue" in reports.trend_report(forecast.trend(polls), thresholds=50)
    True
    """
    pair, polled, vote = _contenders(trend)[:2], trend.draws(trend.last_polled), trend.vote
    standings = trend.standings(thresholds).set_index("option")
    shares = pd.DataFrame({"polled": _average(trend), "low": vote.quantile(0.1), "high": vote.quantile(0.9)})
    leads = []
    if len(pair) == 2:
        leads = [_lead(shares["polled"], polled, *pair), _lead(standings["mean"], vote, *pair)]
    charts = trend_charts(trend)
    leans = charts.pop(NET_LEAN, None)
    return render(
        "trend.html",
        trend=trend,
        simulated=False,
        caveats=plain_notes(trend.caveats),
        contest=contest_name(trend),
        pair=pair,
        leads=leads,
        shares=shares.loc[standings.index].to_dict("index"),
        chances=standings.filter(regex="^p_").dropna(axis=1, how="all"),
        thresholds=as_numbers(thresholds),
        charts=list(charts.values()),
        lean_chart=leans,
        leans=trend.net_leans(*pair).sort_values("mean", ascending=False) if leans else None,
        in_words=lambda points: _in_words(points, *pair),
        fates=trend.ledger["fate"].value_counts(),
    )


def trend_charts(trend: Trend) -> dict[str, Chart]:
    """The report's charts, by the names of their files."""
    contest, contenders = contest_name(trend), _contenders(trend)
    caption = "Dots are polls. Each line is the poll average, in its 80% range."
    if (trend.weights < 1).any():
        caption += " Crosses are doubted polls, which count for less."
    if trend.dates[-1].date() > trend.last_polled:
        caption += " Dashes are the projection."
    if trend.election_date:
        caption += " The bar on election day is the vote’s 80% range."
    together = trend.options if len(trend.options) <= MOST_TOGETHER else contenders[:2]
    charts = {"trend": Chart(trend_ribbons(trend, together), f"{contest}: the poll average", caption)}
    for option in dict.fromkeys([*contenders, *trend.options]):
        if option not in together:
            key = "Dots are polls, and the line is their average, in its 80% range."
            charts[f"trend-{option}"] = Chart(trend_ribbons(trend, [option]), f"{option} in the polls", key)
    n_pollsters = trend.field.polls["pollster"].nunique()
    if trend.name != "walk" and len(contenders) > 1 and n_pollsters > 1:
        first, second = contenders[:2]
        caption = "Each dot is a pollster’s usual lean, and its line is the 80% range."
        if n_pollsters > MOST_POLLSTERS:
            caption += f" These are the {MOST_POLLSTERS} with the most polls, of {n_pollsters:,}."
        title = f"How each pollster leans between {first} and {second}"
        charts[NET_LEAN] = Chart(house_effects(trend, first, second), title, caption)
    return charts


def contest_name(trend: Trend) -> str:
    """The user's title, or else who runs, for what and when: `Vale against Ruskin, Ohio Senate, 2028`."""
    if trend.title:
        return trend.title
    names = _contenders(trend)
    if len(names) > MOST_IN_A_NAME:
        names = [*names[:2], f"{len(names) - 2} others"]
    who = " against ".join(names) if len(names) <= 2 else f"{', '.join(names[:-1])} and {names[-1]}"
    stated = trend.field.contest
    office = stated.get("office", "")
    seat = [
        place_name(stated.get("state", "")),
        (OFFICES[office].title or OFFICES[office].label) if office in OFFICES else office,
        f"district {stated['district']:.0f}" if "district" in stated else "",
    ]
    year = trend.election_date.year if trend.election_date else stated.get("cycle", trend.last_polled.year)
    return ", ".join(filter(None, [who, " ".join(filter(None, seat)), f"{year:.0f}"]))


def _average(trend: Trend) -> pd.Series:
    """The shares on the last day of polling."""
    return trend.draws(trend.last_polled).mean().astype(float)


def _contenders(trend: Trend) -> list[str]:
    """The named options that stand on the last day of polling, largest first."""
    shares = _average(trend).drop(REST, errors="ignore")
    return list(shares[shares > 0].sort_values(ascending=False, kind="stable").index)


def _lead(shares: pd.Series, draws: pd.DataFrame, first: str, second: str) -> Lead:
    # The lead is the difference of the shares as they are shown, so that a reader's own subtraction agrees.
    shown = shares.round(1)
    ends = (draws[first] - draws[second]).quantile([0.1, 0.9])
    return Lead(*(_in_words(points, first, second) for points in (shown[first] - shown[second], *ends)))


def _in_words(points: float, first: str, second: str) -> str:
    return "level" if abs(points) < 0.05 else f"{first if points > 0 else second} by {abs(points):.1f}"
