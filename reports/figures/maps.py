"""Every race of an office at a glance."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle

from forecast.errors import ForecastError
from forecast.results.chambers import chambers
from forecast.results.odds import CHANCE_COLUMNS
from forecast.results.prediction import Forecast
from reports import layouts
from reports.candidates import races_with_candidates, sides
from reports.figures.style import DEM, GREY, INK, OTHER, REP, axes, figure
from reports.formats import probability, seat_name

# For each of layouts.CLASSES. The markers tell the parties apart in black and white.
FILLS = (DEM, "#6f9fd4", "#bcd3ec", "#ece3c4", "#f3c4bf", "#e08a82", REP, OTHER)
INKS = ("white", INK, INK, INK, INK, INK, "white", "white")
MARKERS = "oooDsss^"
NEAR_THE_LINE = 6  # states named on each side of the one that decides


def _forecast_races(forecast: Forecast, office: str) -> pd.DataFrame:
    races = layouts.mapped_races(forecast, office).dropna(subset="p_dem")
    if races.empty:
        raise ForecastError("no_races", "This forecast has no {office} races to draw.", office=office)
    return races.assign(kind=layouts.classes(races))


def _key(ax: Axes, races: pd.DataFrame, handles: dict[Any, Any] | None = None) -> None:
    """Each class that has races, with the seats or electoral votes in it."""
    seats = races.groupby("kind")["seats"].sum()
    ax.legend(
        [handles[kind] if handles else Patch(color=FILLS[kind]) for kind in seats.index],
        [f"{layouts.CLASSES[kind]} {total}" for kind, total in seats.items()],
        ncols=4,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        columnspacing=0.8,
        handlelength=1,
        handletextpad=0.3,
        fontsize=8.5,
    )


@figure
def tile_map(forecast: Forecast, office: str, *, ax: Axes | None = None) -> Axes:
    """Each state's favourite and their chance, or for the president its electoral votes.

    Districts, and a state's second race, are below the map.

    Parameters
    ----------
    forecast : Forecast
    office : str
        One whose races are states. `house_seats` draws the others.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import forecast, reports
    >>> ax = reports.tile_map(forecast.run(cycle=2028, as_of="2028-06-01", draws=1000), "senate")
    """
    races = _forecast_races(forecast, office)
    if not layouts.fits_the_map(races):
        raise ForecastError(
            "not_states",
            "The {office} races are not whole states.",
            remedy="Use house_seats(forecast, {office!r}).",
            office=office,
        )
    named = races_with_candidates(forecast).merge(races[["race_id", "kind"]])
    ax, by_id, tiles = axes(ax, 4), {race.race_id: race for race in named.itertuples()}, layouts.tiles(races)
    for x, y, text, race_id in tiles:
        race = by_id.get(race_id)
        ax.add_patch(Rectangle((x, y), 0.94, 0.94, color=FILLS[race.kind] if race else "#f1f2f4", linewidth=0))
        centred: dict[str, Any] = {"ha": "center", "va": "center", "color": INKS[race.kind] if race else GREY}
        if not race:
            ax.text(x + 0.47, y + 0.47, text, fontsize=7.5, **centred)
            continue
        chance, caucus = max((getattr(race, column), caucus) for column, caucus in CHANCE_COLUMNS.items())
        party = next((side.tag for side in sides(race) if side.caucus == caucus), "I")
        odds = party + probability(chance, certain=True).removesuffix("%")
        below = race.seats if forecast.snapshot.offices[office].electoral_college else odds
        ax.text(x + 0.47, y + 0.3, text, fontsize=8.5, fontweight="bold", **centred)
        ax.text(x + 0.47, y + 0.7, below, fontsize=7.5, **centred)
    _key(ax, races)
    ax.set(xlim=(0, layouts.MAP_COLUMNS), ylim=(tiles[-1].y + 1, 0), aspect="equal")
    ax.set_axis_off()
    return ax


@figure
def electoral_map(forecast: Forecast, *, ax: Axes | None = None) -> Axes:
    """Each state's favourite for president, with its electoral votes.

    Parameters
    ----------
    forecast : Forecast
        Of a presidential year.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import forecast, reports
    >>> ax = reports.electoral_map(forecast.run(cycle=2028, as_of="2028-06-01", draws=1000))
    """
    return tile_map(forecast, "president", ax=ax)


@figure
def house_seats(forecast: Forecast, office: str = "house", *, ax: Axes | None = None) -> Axes:
    """Every seat, in columns, from the Democrats' safest to the Republicans'.

    Parameters
    ----------
    forecast : Forecast
    office : str
        Any office, a user's own included.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import forecast, reports
    >>> ax = reports.house_seats(forecast.run(cycle=2028, as_of="2028-06-01", offices="house", draws=1000))
    """
    ax, races = axes(ax, 3.4), layouts.safest_democratic_first(_forecast_races(forecast, office))
    chamber = chambers(forecast.snapshot)[office]
    rows, columns, majority = layouts.seat_grid(len(races), chamber)
    column, row = np.divmod(np.arange(len(races)), rows)
    area, handles = min(230 / columns, 14) ** 2, {}
    for kind in races["kind"].unique():
        here, style = races["kind"].to_numpy() == kind, {"edgecolors": GREY, "linewidths": 0.3}
        size = area * (0.6 if MARKERS[kind] == "D" else 1)
        handles[kind] = ax.scatter(column[here], row[here], size, FILLS[kind], marker=MARKERS[kind], **style)  # type: ignore[arg-type]
    if majority:
        x, y = column[majority - 1] + 0.5, row[majority - 1] + 0.5
        ax.plot([x, x, x - 1, x - 1], [-0.7, y, y, rows - 0.5], color=INK, linewidth=1.2)
        ax.text(x, -0.9, f"{chamber.needed['DEM']} for control", ha="center", fontsize=9)
    _key(ax, races, handles)
    ax.set(xlim=(-0.7, columns - 0.3), ylim=(rows - 0.3, -2))
    ax.set_axis_off()
    return ax


@figure
def path_to_270(forecast: Forecast, *, ax: Axes | None = None) -> Axes:
    """The states around the winning line, from the Democrats' safest, with their running total of electoral votes.

    Parameters
    ----------
    forecast : Forecast
        Of a presidential year.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import forecast, reports
    >>> ax = reports.path_to_270(forecast.run(cycle=2028, as_of="2028-06-01", draws=1000))
    """
    ax, races = axes(ax, 3.6), layouts.safest_democratic_first(_forecast_races(forecast, "president"))
    races["total"], needed = races["seats"].cumsum(), races["seats"].sum() // 2 + 1
    decider = int(np.argmax(races["total"] >= needed))
    near = races[max(decider - NEAR_THE_LINE, 0) : decider + NEAR_THE_LINE + 1]
    names = [f"{seat_name(race.race_id)}  {probability(race.p_dem)}" for race in near.itertuples()]
    fills = [FILLS[kind] for kind in near["kind"]]
    bars = ax.barh(names, near["seats"], left=near["total"] - near["seats"], color=fills, edgecolor=GREY, linewidth=0.4)
    ax.bar_label(bars, near["total"], padding=3, fontsize=8.5)
    ax.axvline(needed - 0.5, color=INK, linewidth=1)
    ax.text(needed, 1.01, f"{needed} to win", ha="center", fontsize=9, transform=ax.get_xaxis_transform())
    ax.invert_yaxis()
    ax.use_sticky_edges = False
    ax.tick_params(axis="y", length=0, labelcolor=INK, labelsize=9)
    ax.set(xlabel="Democrats’ running total of electoral votes", ylabel="Democrats’ chance", xmargin=0.1)
    return ax
