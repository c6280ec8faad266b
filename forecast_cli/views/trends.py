"""A trend's last shares."""

from typing import TYPE_CHECKING

from forecast_cli.terminal import TYPESET, Formats, show, table
from reports.formats import probability

if TYPE_CHECKING:
    from forecast.trends.result import Trend


def trend(result: "Trend", thresholds: tuple[float, ...], form: str | None) -> None:
    if form and form not in TYPESET:
        return show(result.table, form)
    last = result.standings(thresholds)
    chances = dict.fromkeys(last.filter(regex="^p_"), probability)
    formats: Formats = {"option": "", **dict.fromkeys(("mean", "sd", "p2.5", "p97.5"), "z.1f"), **chances}
    if form:
        return show(last, form, formats)
    return table(last, formats, title=f"Shares on {result.dates[-1].date()}")
