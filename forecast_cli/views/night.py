"""Election night."""

from typing import TYPE_CHECKING

from forecast_cli.terminal import Formats, table
from forecast_cli.views.digest import top
from reports.formats import margin, probability

if TYPE_CHECKING:
    from forecast.results.prediction import Forecast


def night(result: "Forecast") -> None:
    from forecast.results.night import COUNTING, standings

    counting = result.night[result.night["status"] == COUNTING]
    if len(counting):
        closest = counting.sort_values("p_dem", key=lambda p: (p - 0.5).abs(), kind="stable")
        leads = dict.fromkeys(("margin_so_far", "margin_mean", "eve_margin_mean"), margin)
        chances = dict.fromkeys(("p_dem", "eve_p_dem"), probability)
        columns: Formats = {"race_id": "", "reported": "g", **leads, **chances}
        table(top(closest, "counts, the closest first", 10), columns, title="Being counted")
    seats = dict.fromkeys(("office", "dem", "rep", "other", "counting", "open"), "")
    control = dict.fromkeys(("p_dem_control", "eve_p_dem_control"), probability)
    table(
        standings(result.night, result.chambers, result.eve.chambers),
        {**seats, "swing": margin, **control},
        title="The night so far: seats called, being counted and open, and the swing from the eve's forecast",
    )
