"""A forecast's charts, described once for the page, for an embed and for paper.

A reader's picks change the seats, and a page has hundreds of races, so those charts are forms.
"""

from typing import Any

import numpy as np

from forecast.results.chambers import chambers
from forecast.results.prediction import Forecast
from forecast.results.timeline import Timeline
from reports import layouts
from reports.captions import captions
from reports.formats import day, probability
from reports.plots import Axis, Blank, Mark, Plot

MOST_DOTS = 30  # of a line's days: more would hide the line
SIDES = ("dem", "rep")  # of a margin, above zero and below it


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


def seats_form(forecast: Forecast, office: str) -> Plot:
    """The chance of each number of Democratic seats. An even split may go either way, so bars are stacked."""
    chamber, unit = chambers(forecast.snapshot)[office], forecast.snapshot.offices[office].unit
    needed = chamber.needed.get("DEM")
    marks = [Mark("band", Blank("range"), low=(0, 0), high=Blank("heights"), colour="grey", opacity=0.12)]
    for caucus, colour in (("DEM", "dem"), ("REP", "rep"), ("OTHER", "grey")):
        top, bottom = Blank(f"{caucus}.top"), Blank(f"{caucus}.bottom")
        marks.append(Mark("bars", Blank("seats"), top, bottom, colour=colour, tips=Blank("tips"), size=Blank("width")))
    if needed:
        marks.append(Mark("rule", x=[needed - 0.5], name=f"{needed} to win"))
    label = f"Democratic {unit}" if needed else f"Democratic wins, of {chamber.seats}"
    return Plot(*_words(forecast, office, "seats"), Axis("year", label), Axis("percent", "Chance"), marks)


def seat_chances(forecast: Forecast, office: str) -> dict[str, Any]:
    """The `bars` of each number of Democratic seats, by who then has control, as templates/draws.js recounts them.

    They are shown over their `extent`, and their 80% range is from `low` to `high`.
    """
    chamber, stated = chambers(forecast.snapshot)[office], forecast.chambers.set_index("office").loc[office]
    totals = chamber.totals(forecast.draws)
    control = forecast.winners_of(office) if chamber.needed else np.zeros(len(totals))
    control_is = {"DEM": control == 1, "REP": control == -1, "OTHER": np.abs(control) != 1}
    return {
        "bars": {
            caucus: np.bincount(totals[draws], minlength=totals.max() + 1) / len(totals)
            for caucus, draws in control_is.items()
        },
        "extent": np.quantile(totals, (0.0005, 0.9995), method="inverted_cdf"),
        "low": stated["dem_seats_p10"],
        "high": stated["dem_seats_p90"],
    }


def side_colours(tags: tuple[str, str]) -> list[str]:
    """An independent's lead is not in a party's colour."""
    return [{"D": "dem", "R": "rep"}.get(tag, "other") for tag in tags]


RACE_POLLS = Plot(
    "Polls and the forecast",
    "Dots are polls. The line is the forecast as it stood on each date, inside its 80% range.",
    Axis("date"),
    Axis("margin", tags=Blank("tags")),
    [
        Mark("band", Blank("days"), low=Blank("low"), high=Blank("high"), colour="grey"),
        Mark("rule", y=[0], colour="grey"),
        *(
            Mark(
                "dots",
                Blank(f"{side}.days"),
                Blank(f"{side}.margins"),
                colour=Blank(f"{side}.colour"),
                tips=Blank(f"{side}.tips"),
                size=3,
                opacity=0.6,
            )
            for side in SIDES
        ),
        Mark("line", Blank("days"), Blank("mean"), tips=Blank("tips")),
        Mark("dots", Blank("today.days"), Blank("today.mean"), Blank("today.low"), Blank("today.high"), tips=False),
    ],
)
RACE_OUTCOMES = Plot(
    "How it could turn out",
    "Taller outcomes are likelier.",
    Axis("margin", domain=Blank("extent"), tags=Blank("tags")),
    Axis("percent", domain=Blank("heights"), ticks=()),
    [
        *(
            Mark(
                "band",
                Blank(f"{side}.margins"),
                low=np.zeros(len(layouts.CURVE)),
                high=Blank("density"),
                colour=Blank(f"{side}.colour"),
                opacity=0.8,
            )
            for side in SIDES
        ),
        Mark("line", Blank("margins"), Blank("density"), tips=Blank("tips"), colour="grey", size=0.5),
    ],
)
