"""What incumbency was worth, or how far the polls missed, in each year."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from reports.figures.style import GREY, INK, MARGINS, REP, Chart, axes, figure

WORDS = {
    "incumbency": ("What incumbency was worth", "Points of margin over an open seat of the same lean"),
    "polls": ("How far the polls missed", "The last three weeks' polls less the result"),
}
# Neither red nor blue, which mean the parties.
COLOURS, MARKERS = ("#8a4fbf", "#00876c", "#c77700", INK), "osD^v"


def by_year(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Each office's estimate in each year, with its 95% interval.

    Parameters
    ----------
    table : as `backtests.years` gives it.
    ax : the axes to draw on.

    Examples
    --------
    >>> import backtests
    >>> ax = by_year(backtests.years("incumbency", simulated=True))
    """
    return _draw(ax, table)


@figure
def _draw(ax: Axes | None, table: pd.DataFrame) -> Axes:
    ax, offices = axes(ax, 3.4), table.groupby("office")
    for k, (office, rows) in enumerate(offices):
        look = list(table.attrs["labels"]).index(office)  # so that an office looks the same in every chart
        ax.errorbar(
            rows["cycle"] + 0.35 * (k - (len(offices) - 1) / 2),
            rows["estimate"],
            [rows["estimate"] - rows["low"], rows["high"] - rows["estimate"]],
            fmt=MARKERS[look % len(MARKERS)],
            color=COLOURS[look % len(COLOURS)],
            markersize=3,
            elinewidth=0.7,
            label=table.attrs["labels"][office],
        )
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.grid(axis="y")
    cycles = sorted(set(table["cycle"]))
    ax.set_xticks(cycles[:: -(len(cycles) // 9 + 1)])
    ax.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    if table.attrs["question"] == "polls":
        ax.yaxis.set_major_formatter(MARGINS)
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.08), ncols=4, columnspacing=0.8, handletextpad=0.1)
    if "simulated" in table:
        ax.set_title("SIMULATED DATA", loc="right", fontsize=8, color=REP)
    return ax


def year_charts(table: pd.DataFrame) -> dict[str, Chart]:
    title, caption = WORDS[question := table.attrs["question"]]
    uncertified = ", ".join(map(str, table["cycle"][table["provisional"]].unique()))
    caption += ", with 95% intervals." + f" The results of {uncertified} are provisional." * bool(uncertified)
    return {question: Chart(by_year(table), title, caption)}
