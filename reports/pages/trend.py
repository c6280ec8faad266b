"""The trend report."""

from collections.abc import Collection
from typing import NamedTuple

import pandas as pd

from forecast.elections.offices import OFFICES
from forecast.elections.states import NATION
from forecast.readers.arguments import Numbers, as_numbers
from forecast.trends.approval import NET
from forecast.trends.result import Trend
from reports.formats import place_name
from reports.pages.plain_notes import plain_notes
from reports.pages.rendering import render
from reports.pages.trend_data import n_listed, trend_data
from reports.plots import Plot
from reports.plots.trend import average, contenders, frame, label, leading, leans, ranked, ribbons

MOST_WITHOUT_PANELS = 6  # options; of more, each but the first two also gets a file of its own
MOST_IN_A_NAME = 4
TABLES = {
    "trend.csv": "each day’s figures",
    "house_effects.csv": "each pollster’s lean",
    "polls.csv": "what became of each row of the data",
}
PRIMARIES = {"DEM": "Democratic primary", "REP": "Republican primary"}


class Lead(NamedTuple):
    """One option's lead over another, in words, and the ends of its 80% range."""

    middle: str
    low: str
    high: str


def trend_report(trend: Trend, *, thresholds: Numbers = (), tables: Collection[str] = ()) -> str:
    """One offline HTML page: the lead, the shares and chances, the polls in their trend, and each pollster's lean.

    Parameters
    ----------
    trend : Trend
    thresholds : float or list of float
        Shares of the vote, in percent. The page gives each option's chance of passing them.
    tables : list of str
        The names of the trend's tables that are published beside the page, such as `trend.csv`. It links to them.

    Examples
    --------
    >>> import pandas as pd, forecast, reports
    >>> polls = pd.DataFrame({"pollster": ["Alder", "Birch"], "date": "2028-05-01", "Red": 50, "Blue": 40})
    >>> "Red against Blue" in reports.trend_report(forecast.trend(polls), thresholds=50)
    True
    """
    pair, polled = contenders(trend)[:2], trend.draws(trend.last_polled)
    standings = trend.standings(thresholds).set_index("option").drop(NET, errors="ignore")
    draws = trend.vote
    shares = pd.DataFrame({"polled": average(trend), "low": draws.quantile(0.1), "high": draws.quantile(0.9)})
    in_words = _signed if trend.field.approval else lambda points: _in_words(points, *pair)
    leads = []
    if trend.net is not None:
        net = trend.net.set_index("date").loc[pd.Timestamp(trend.last_polled)]
        leads = [Lead(*map(_signed, net[["mean", "p10", "p90"]]))]
    elif len(pair) == 2:
        leads = [_lead(shares["polled"], polled, pair), _lead(standings["mean"], draws, pair)]
    frames = {} if trend.net is None else {"net": frame(trend, [NET], NET)}
    frames["shares"] = frame(trend, leading(trend), "Each answer’s share" if frames else "Each option’s share")
    return render(
        "trend.html",
        trend=trend,
        simulated=False,
        caveats=plain_notes(trend.caveats),
        contest=contest_name(trend),
        pair=pair,
        label=lambda option: label(trend, option),
        leads=leads,
        shares=shares.loc[standings.index].to_dict("index"),
        chances=standings.filter(regex="^p_").dropna(axis=1, how="all"),
        thresholds=as_numbers(thresholds),
        frames=frames,
        data=trend_data(trend, frames),
        n_unlisted=len(trend.field.polls) - n_listed(trend),
        lean_chart=leans(trend, *pair) if _has_leans(trend) else None,
        leans=trend.net_leans(*pair).sort_values("mean") if _has_leans(trend) else None,
        in_words=in_words,
        fates=trend.ledger["fate"].value_counts(),
        tables={name: holds for name, holds in TABLES.items() if name in tables},
    )


def trend_charts(trend: Trend) -> dict[str, Plot]:
    """The report's charts, by the names of their files."""
    contest, pair = contest_name(trend), contenders(trend)[:2]
    charts = {"trend": ribbons(trend, leading(trend), f"{contest}: the poll average")}
    if trend.net is not None:
        charts["net-approval"] = ribbons(trend, [NET], f"{contest}: net approval")
    for option in ranked(trend) if len(trend.options) > MOST_WITHOUT_PANELS else ():
        if option not in pair:
            charts[f"trend-{option}"] = ribbons(trend, [option], f"{option} in the polls")
    return charts | ({"pollster-leans": leans(trend, *pair)} if _has_leans(trend) else {})


def _has_leans(trend: Trend) -> bool:
    return trend.name != "walk" and len(contenders(trend)) > 1 and trend.field.polls["pollster"].nunique() > 1


def contest_name(trend: Trend) -> str:
    """The user's title, or else who runs, for what and when: `Vale against Ruskin, Ohio Senate, 2028`."""
    if trend.title:
        return trend.title
    stated, names = trend.field.contest, contenders(trend)
    if trend.field.approval:
        place = stated.get("state", NATION)
        rated = f"Approval of {stated['person']}" if stated.get("person") else "Approval"
        return rated if place == NATION else f"{rated}, {place_name(place)}"
    if len(names) > MOST_IN_A_NAME:
        names = [*names[:2], f"{len(names) - 2} others"]
    who = " against ".join(names) if len(names) <= 2 else f"{', '.join(names[:-1])} and {names[-1]}"
    office = stated.get("office", "")
    seat = [
        place_name(stated.get("state", "")),
        PRIMARIES.get(stated["primary"], "primary") + " for" * bool(office) if "primary" in stated else "",
        (OFFICES[office].title or OFFICES[office].label) if office in OFFICES else office,
        f"district {stated['district']:.0f}" if "district" in stated else "",
    ]
    year = trend.election_date.year if trend.election_date else stated.get("cycle", trend.last_polled.year)
    return ", ".join(filter(None, [who, " ".join(filter(None, seat)), f"{year:.0f}"]))


def _lead(shares: pd.Series, draws: pd.DataFrame, pair: list[str]) -> Lead:
    # The lead is the difference of the shares as they are shown, so that a reader's own subtraction agrees.
    (first, second), shown = pair, shares.round(1)
    ends = (draws[first] - draws[second]).quantile([0.1, 0.9])
    return Lead(*(_in_words(points, *pair) for points in (shown[first] - shown[second], *ends)))


def _signed(points: float) -> str:
    return f"{points:+z.1f}".replace("-", "−")


def _in_words(points: float, first: str, second: str) -> str:
    return "level" if abs(points) < 0.05 else f"{first if points > 0 else second} by {abs(points):.1f}"
