"""Every race of an office at a glance."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from forecast.elections.offices import OFFICES
from forecast.results.prediction import Forecast
from reports.figures.style import DEM, GREY, INK, OTHER, REP, axes, figure
from reports.formats import probability

_GRID = """
.. .. .. .. .. .. .. .. .. .. ME
AK .. .. .. .. WI .. .. .. VT NH
WA ID MT ND MN IL MI .. NY MA ..
OR NV WY SD IA IN OH PA NJ CT RI
CA UT CO NE MO KY WV VA MD DE ..
.. AZ NM KS AR TN NC SC .. .. ..
.. .. .. OK LA MS AL GA .. .. ..
HI .. .. TX .. .. .. .. FL .. ..
"""
TILES = {
    state: (x, -y)
    for y, row in enumerate(_GRID.strip().splitlines())
    for x, state in enumerate(row.split())
    if state != ".."
}

# From the Democrats' safest to the Republicans': the name, the colour and the marker.
CLASSES = (
    ("Solid D", DEM, "o"),
    ("Likely D", "#6f9fd4", "o"),
    ("Lean D", "#bcd3ec", "o"),
    ("Toss-up", "#ece3c4", "D"),
    ("Lean R", "#f3c4bf", "s"),
    ("Likely R", "#e08a82", "s"),
    ("Solid R", REP, "s"),
    ("Independent", OTHER, "^"),
)
CLASS_KEY = "Solid is 95% or more, likely 75% and lean 60%."


def classes(races: pd.DataFrame) -> np.ndarray:
    """Each race's place in CLASSES."""
    dem, rep = (np.digitize(races[column], (0.6, 0.75, 0.95)) for column in ("p_dem", "p_rep"))
    return np.where(races["p_other"] > 0.6, 7, 3 - dem + rep)


def _forecast_races(forecast: Forecast, office: str) -> pd.DataFrame:
    races = forecast.races[forecast.races["office"] == office].dropna(subset="p_dem")
    return races.assign(kind=classes(races))


@figure
def tile_map(forecast: Forecast, office: str, *, ax: Axes | None = None) -> Axes:
    """Each state's favourite and their chance. A state with two races has its special election below the map."""
    ax, races = axes(ax, 3.6), _forecast_races(forecast, office)
    for state, (x, y) in TILES.items():
        if state not in set(races["state"]):
            ax.add_patch(Rectangle((x, y), 0.94, 0.94, color="#f1f2f4", linewidth=0))
            ax.text(x + 0.47, y + 0.47, state, ha="center", va="center", fontsize=7.5, color=GREY)
    second = races["state"].duplicated()
    for race, k, extra in zip(races.itertuples(), second.cumsum(), second, strict=True):
        x, y = (11 - k, -7) if extra else TILES[race.state]
        party, chance = max((("D", race.p_dem), ("R", race.p_rep), ("I", race.p_other)), key=lambda pair: pair[1])
        ax.add_patch(Rectangle((x, y), 0.94, 0.94, color=CLASSES[race.kind][1], linewidth=0))
        text: dict[str, Any] = {"ha": "center", "va": "center", "color": "white" if race.kind in (0, 6, 7) else INK}
        name = race.state + "*" * race.race_id.endswith("special")
        ax.text(x + 0.47, y + 0.66, name, fontsize=8.5, fontweight="bold", url=f"#{race.race_id}", **text)
        ax.text(x + 0.47, y + 0.25, party + probability(chance).removesuffix("%"), fontsize=7.5, **text)
    ax.set(xlim=(0, 11), ylim=(-7, 1), aspect="equal")
    ax.set_axis_off()
    return ax


@figure
def house_seats(forecast: Forecast, *, ax: Axes | None = None) -> Axes:
    """Every seat, in columns, from the Democrats' safest to the Republicans'."""
    ax, races = axes(ax, 3.6), _forecast_races(forecast, "house")
    races = races.assign(lead=races["p_rep"] - races["p_dem"]).sort_values("lead")
    column, row = np.divmod(np.arange(len(races)), 15)
    for kind, (name, colour, marker) in enumerate(CLASSES):
        if (here := races["kind"].to_numpy() == kind).any():
            style: dict[str, Any] = {"color": colour, "marker": marker, "edgecolors": GREY, "linewidths": 0.3}
            ax.scatter(column[here], -row[here], s=38 if marker == "D" else 62, label=f"{name} {here.sum()}", **style)
    if len(races) == OFFICES["house"].size:
        ax.plot([14.5, 14.5, 13.5, 13.5], [0.9, -7.5, -7.5, -14.6], color=INK, linewidth=1.2)
        ax.text(14.5, 1.2, "218 seats", ha="center", fontsize=9)
    ax.legend(ncols=4, loc="upper center", bbox_to_anchor=(0.5, 0), columnspacing=0.6, handletextpad=0, fontsize=8.5)
    ax.set(xlim=(-0.7, 28.7), ylim=(-14.8, 2.2))
    ax.set_axis_off()
    return ax
