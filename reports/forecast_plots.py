"""A chamber's charts, described once for the page, for an embed and for paper."""

import numpy as np

from forecast.results.chambers import chambers
from forecast.results.prediction import Forecast
from forecast.results.timeline import Timeline
from reports import layouts
from reports.captions import captions
from reports.formats import day, probability
from reports.plots import Axis, Mark, Plot

MOST_DOTS = 30  # of a line's days: more would hide the line


def _words(forecast: Forecast, office: str, kind: str) -> tuple[str, str]:
    return captions(forecast, forecast.snapshot.offices[office], chambers(forecast.snapshot)[office])[kind]


def odds_plot(forecast: Forecast, office: str, timeline: Timeline) -> Plot:
    """Each party's chance of control on each of the timeline's days."""
    odds, marks = layouts.odds_by_date(timeline, office), []
    tips = [
        f"{day(date)}\nDemocrats {probability(dem)}\nRepublicans {probability(rep)}"
        for date, dem, rep in odds.itertuples()
    ]
    for caucus, party in (("DEM", "Democrats"), ("REP", "Republicans")):
        chances, colour = odds[caucus], caucus.lower()
        # The lines are those of the forecast before any result, so they end where such a page's cards do not.
        name = f"{party}, {'before any result' if forecast.conditional else 'now'} {probability(chances.iloc[-1])}"
        marks.append(Mark("line", odds.index, chances, name=name, colour=colour, tips=tips, dashed=caucus == "REP"))
        if len(odds) <= MOST_DOTS:
            marks.append(Mark("dots", odds.index, chances, colour=colour, size=2.6, tips=False))
    chance = Axis("percent", domain=(0, 1), ticks=(0, 0.25, 0.5, 0.75, 1))
    return Plot(*_words(forecast, office, "odds"), Axis("date"), chance, marks)


def seats_plot(forecast: Forecast, office: str) -> Plot:
    """The chance of each number of Democratic seats. An even split may go either way, so bars are stacked."""
    chamber, unit = chambers(forecast.snapshot)[office], forecast.snapshot.offices[office].unit
    totals, needed = chamber.totals(forecast.draws), chamber.needed.get("DEM")
    low, high = np.quantile(totals, (0.0005, 0.9995), method="inverted_cdf")
    seats, control = np.arange(low, high + 1), forecast.winners_of(office) if needed else np.zeros(len(totals))
    tips = np.array([f"{n} {unit}: {np.mean(totals == n):.1%}\n{n} or more: {np.mean(totals >= n):.1%}" for n in seats])
    marks, below = [], np.zeros(len(seats))
    for code, colour in ((1, "dem"), (-1, "rep"), (0, "grey")):
        part = np.bincount(totals[control == code], minlength=high + 1)[seats] / len(totals)
        some, above, width = part > 0, below + part, 0.86 if len(seats) < 90 else 1
        marks.append(Mark("bars", seats[some], above[some], below[some], colour=colour, tips=tips[some], size=width))
        below = above
    if needed:
        marks.append(Mark("rule", x=[needed - 0.5], name=f"{needed} to win"))
    label = f"Democratic {unit}" if needed else f"Democratic wins, of {chamber.seats}"
    return Plot(*_words(forecast, office, "seats"), Axis("year", label), Axis("percent", "Chance"), marks)
