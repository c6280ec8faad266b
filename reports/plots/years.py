"""The chart of what incumbency was worth, or how far the polls missed, in each year."""

import pandas as pd

from reports.formats import margin
from reports.plots import Axis, Mark, Plot
from reports.plots.terms import election_years

WORDS = {
    "incumbency": ("What incumbency was worth", "Points of margin over an open seat of the same lean"),
    "polls": ("How far the polls missed", "The last three weeks' polls less the result"),
}
# Neither red nor blue, which mean the parties.
COLOURS = ("#8a4fbf", "#00876c", "#c77700", "ink")


def year_charts(table: pd.DataFrame) -> dict[str, Plot]:
    return {table.attrs["question"]: years_plot(table)}


def years_plot(table: pd.DataFrame) -> Plot:
    is_margin, labels, offices = table.attrs["question"] == "polls", table.attrs["labels"], table.groupby("office")
    words = margin if is_margin else "{:z.1f}".format
    marks = [Mark("rule", y=[0], colour="grey")]
    for k, (office, rows) in enumerate(offices):
        figures = rows[["cycle", "estimate", "low", "high"]].itertuples(index=False)
        tips = [
            f"{labels[office]}, {year}: {words(x)} ({words(low)} to {words(high)})" for year, x, low, high in figures
        ]
        beside = rows["cycle"] + 0.35 * (k - (len(offices) - 1) / 2)
        colour = COLOURS[list(labels).index(office) % len(COLOURS)]  # so that an office looks the same in every chart
        marks.append(
            Mark("dots", beside, rows["estimate"], rows["low"], rows["high"], labels[office], colour, tips, 2.8)
        )
    title, caption = WORDS[table.attrs["question"]]
    uncertified = ", ".join(map(str, table["cycle"][table["provisional"]].unique()))
    caption += ", with 95% intervals." + f" The results of {uncertified} are provisional." * bool(uncertified)
    return Plot(title, caption, election_years(table["cycle"]), Axis("margin" if is_margin else "number"), marks)
