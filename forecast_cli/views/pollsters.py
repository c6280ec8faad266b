"""Pollsters' records."""

import pandas as pd

from forecast_cli.terminal import Formats, show
from forecast_cli.text import note
from forecast_cli.views.digest import top
from reports.formats import margin

EXPECTATIONS: Formats = {
    **dict.fromkeys(("pollster", "n_polls", "last_cycle"), ""),
    "house_effect": margin,
    "house_effect_se": ".1f",
    **dict.fromkeys(("weight", "weight_low", "weight_high"), ".2f"),
}
ACCURACY: Formats = {
    **dict.fromkeys(("pollster", "n_polls", "n_races"), ""),
    "abs_error": ".1f",
    "error": margin,
    **dict.fromkeys(("relative_error", "relative_error_low", "relative_error_high"), "+z.1f"),
}


def expectations(rows: pd.DataFrame, form: str | None) -> None:
    show(top(rows, "pollsters", whole=bool(form)), form, EXPECTATIONS)


def accuracy(rows: pd.DataFrame, days: int, form: str | None) -> None:
    """The digest ranks the busiest firms alone, since one lucky poll would otherwise top the list."""
    note(
        f"These are the polls that ended in the last {days} days, in races with a result. An error of D+2 overrated "
        "the Democrats by 2 points. A negative relative_error beat other firms' polls of the same races, given sample "
        "size and days out; low and high are a 95% interval."
    )
    show(rows if form else top(rows, "pollsters, the busiest").sort_values("relative_error"), form, ACCURACY)
