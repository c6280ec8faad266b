"""Figures of whole chambers."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from forecast.results.chambers import chambers
from forecast.results.prediction import Forecast
from forecast.results.timeline import Timeline, over_time
from forecast.results.tipping import tipping_points
from reports.figures.style import DEM, GREY, INK, REP, axes, date_axis, figure
from reports.formats import probability, seat_name


@figure
def seat_histogram(forecast: Forecast, office: str, *, ax: Axes | None = None) -> Axes:
    """The chance of each number of Democratic seats, with the line of control."""
    ax, chamber = axes(ax, 2.5), chambers(forecast.snapshot)[office]
    totals = chamber.totals(forecast.draws)
    low, high = np.quantile(totals, (0.0005, 0.9995), method="inverted_cdf")
    seats = np.arange(low, high + 1)
    chance = np.bincount(totals)[seats] / len(totals)
    needed = chamber.needed.get("DEM")
    colours = (
        GREY
        if needed is None
        else np.where(seats >= needed, DEM, np.where(chamber.seats - seats >= chamber.needed["REP"], REP, GREY))
    )
    ax.bar(seats, chance, width=0.85, color=colours)
    if needed is not None:
        ax.axvline(needed - 0.5, color=INK, linewidth=1)
        for text, side, colour in (("← Fewer\u2002", "right", REP), (f"\u2002{needed} for control →", "left", DEM)):
            ax.text(needed - 0.5, chance.max() * 1.08, text, ha=side, color=colour, fontsize=9)
        room = (max(high, needed) - min(low, needed)) * 0.45 + 1
        ax.set(xlim=(min(low - 1, needed - room / 2), max(high + 1, needed + room)), ylim=(0, chance.max() * 1.2))
    ax.xaxis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1))
    ax.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set(xlabel="Democratic seats" if needed else f"Democratic wins, of {chamber.seats}", ylabel="Chance")
    return ax


@figure
def odds_over_time(
    forecast: Forecast, office: str, *, timeline: Timeline | None = None, ax: Axes | None = None
) -> Axes:
    """Each party's chance of control, as forecast on each earlier day."""
    ax = axes(ax, 2.5)
    rows = (timeline or over_time(forecast)).chambers
    rows = rows[rows["office"] == office]
    today = forecast.chambers.set_index("office").loc[office]
    for column, name, colour, dashes in (
        ("p_dem_control", "Democrats", DEM, "-"),
        ("p_rep_control", "Republicans", REP, "--"),
    ):
        # Today's figure rests on more draws than the timeline's, and is the one that the page states.
        chance = [*rows[column].iloc[:-1], rows[column].iloc[-1] if forecast.winners else today[column]]
        ax.plot(
            rows["date"],
            chance,
            dashes,
            color=colour,
            linewidth=2,
            label=f"{name}, now {probability(chance[-1])}",
            clip_on=False,
        )
    ax.set(ylim=(0, 1), yticks=np.linspace(0, 1, 5), ylabel="Chance of control")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="y")
    ax.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.45, 1.05), columnspacing=1, handlelength=1.6)
    date_axis(ax)
    return ax


@figure
def tipping_chart(forecast: Forecast, office: str, *, n: int = 8, ax: Axes | None = None) -> Axes:
    """The races that are likeliest to decide control."""
    ax = axes(ax, 2.5)
    top: pd.DataFrame = tipping_points(forecast, office).head(n)[::-1]
    bars = ax.barh([seat_name(race) for race in top["race_id"]], top["p_tipping"], color=GREY, height=0.65)
    ax.bar_label(bars, [f"{p:.1%}" if 0.001 < p < 0.1 else probability(p) for p in top["p_tipping"]], padding=4)
    ax.set(xticks=[], xmargin=0.15)
    ax.spines["bottom"].set_visible(False)
    ax.tick_params(axis="y", length=0, labelcolor=INK)
    return ax
