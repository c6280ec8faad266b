"""The look that all figures share."""

import io
import re
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, ParamSpec

import matplotlib as mpl
from markupsafe import Markup, escape
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

DEM, REP, OTHER, INK, GREY, FAINT = "#1f5fa8", "#b93128", "#7a5c00", "#1d2129", "#5a616d", "#dfe3e8"
WIDTH = 4.6  # inches: legible when a phone shrinks it, and two fit side by side on a desk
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
MARGINS = FuncFormatter(lambda x, _: "Even" if x == 0 else f"{'D' if x > 0 else 'R'}+{abs(x):g}")
P = ParamSpec("P")


class Chart(NamedTuple):
    """A figure with the words that go above it, on a page or in a file of its own."""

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


def date_axis(ax: Axes) -> None:
    from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

    if ax.dataLim.width == 0:  # matplotlib would spread a single day over four years
        ax.set_xlim(ax.dataLim.x0 - 3, ax.dataLim.x0 + 3)
    locator = AutoDateLocator(minticks=3, maxticks=7)
    ax.xaxis.set_major_locator(locator)
    ax.xaxis.set_major_formatter(ConciseDateFormatter(locator, offset_formats=["", "%Y", "%Y", "%b %Y", "", ""]))


def svg(ax: Axes, description: str) -> Markup:
    """The figure as markup for a page, with its text as text, and `description` for those who cannot see it."""
    drawn, unsigned = io.StringIO(), dict.fromkeys(("Date", "Creator", "Format", "Type"))
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts set the text, not matplotlib's
        ax.figure.savefig(drawn, format="svg", transparent=True, metadata=unsigned)  # type: ignore[union-attr]
    text = drawn.getvalue()
    text = re.sub(
        r' id="(?:figure|axes|patch|text|line2d|[xy]tick|legend|matplotlib|\w*Collection)[\w.]*"|<style.*?</style>',
        "",
        text[text.index("<svg") :],
        flags=re.S,
    )
    text = re.sub(r"(?<=\d\.\d\d)\d+(?=[^<>]*>)", "", text)
    return Markup(_themed(text).replace("<svg", f'<svg role="img" aria-label="{escape(description)}"', 1))


def _themed(markup: str) -> str:
    """Gives every colour a twin for the dark theme: the same hue, with light and dark exchanged.

    A vivid colour stays light, so that yellow does not turn brown.
    """
    colour = re.compile(r"(?<=: )#([0-9a-f]{6})(?=[^<>]*>)")
    twins = "".join(
        f"--c{code}:oklch(from #{code} max(1.21 - l, min(5 * c, 0.74)) c h);"
        for code in sorted(set(colour.findall(markup)))
    )
    style = f"<style>@media screen and (prefers-color-scheme: dark){{svg{{{twins}}}}}</style>"
    return colour.sub(r"var(--c\1,#\1)", markup).replace("</svg>", style + "</svg>")
