"""The look that all figures share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, ParamSpec

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

DEM, REP, OTHER, INK, GREY, FAINT = "#1f5fa8", "#b93128", "#7a5c00", "#1d2129", "#5a616d", "#dfe3e8"
WIDTH = 4.6  # inches: a column of print, and still legible on a phone
STYLE: Any = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.labelcolor": GREY,
    "axes.axisbelow": True,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "text.color": INK,
    "text.parse_math": False,  # a name with two dollar signs is no formula
    "grid.color": FAINT,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "svg.fonttype": "none",
    "svg.hashsalt": "forecast",
}
P = ParamSpec("P")


class Chart(NamedTuple):
    """A figure with the words that go above it, in a file of its own."""

    ax: Axes
    title: str
    caption: str = ""


def figure(draw: Callable[P, Axes]) -> Callable[P, Axes]:
    """Draws in the house style, and marks the figure if its first argument is simulated."""

    @wraps(draw)
    def styled(*args: P.args, **kwargs: P.kwargs) -> Axes:
        with mpl.rc_context(STYLE):
            return marked(draw(*args, **kwargs), bool(args) and getattr(args[0], "simulated", False))

    return styled


def marked(ax: Axes, simulated: bool) -> Axes:
    if simulated:
        ax.set_title("SIMULATED DATA", loc="right", fontsize=8, color=REP)
    return ax


def axes(ax: Axes | None, height: float = 3.0) -> Axes:
    """The given axes, or new ones. Pyplot does not know of those: save or show `ax.figure`."""
    return ax or Figure(figsize=(WIDTH, height), layout="constrained").add_subplot()
