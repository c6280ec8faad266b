"""What changed between two forecasts."""

import math
from typing import TYPE_CHECKING

import click
import pandas as pd

from forecast_cli.terminal import Formats, table
from forecast_cli.text import printable
from forecast_cli.views.digest import top
from reports.formats import day, margin, probability, shortened, signed

if TYPE_CHECKING:
    from forecast.results.difference import Diff

MOST_ROWS = 10
RACES: Formats = {
    "race_id": "",
    **dict.fromkeys(("p_dem_before", "p_dem_after"), probability),
    **dict.fromkeys(("margin_before", "margin_after"), margin),
    "main_cause": "",
}


def show(changes: "Diff", *, whole: bool) -> None:
    old, new = (day(one.snapshot.as_of) for one in (changes.old, changes.new))
    period = f"between these two forecasts of {new}" if old == new else f"from {old} to {new}"
    if not changes.changed:
        return click.echo(f"Nothing changed {period}.")
    click.echo(f"What changed {period}. Chances and seats are the Democrats'.")
    for vote in changes.nations.dropna().itertuples():
        click.echo(
            printable(f"National vote ({vote.race_id}): {margin(vote.margin_before)} to {margin(vote.margin_after)}.")
        )
    _chambers(changes)

    races = changes.races if whole else changes.races.dropna(subset="main_cause")
    if len(races):
        table(top(races, "races that moved", MOST_ROWS, whole=whole), RACES, title="Races")
    if len(polls := changes.polls):
        polls = polls.assign(found=_findings(polls))
        about: Formats = {"cause": lambda cause: cause.removesuffix(" polls"), "race_id": "", "pollster": shortened}
        about = {**about, "end_date": "", "found": "", "expected": margin, "margin_change": _points}
        effects: Formats = {f"{office}_change": _percentage_points for office in changes.chambers["office"]}
        title = "Polls, with their pull on their own race's margin and on each chance of control"
        table(top(polls, "polls", MOST_ROWS, whole=whole), {**about, **effects}, title=title)
    return None


def _chambers(changes: "Diff") -> None:
    offices = {**changes.old.snapshot.offices, **changes.new.snapshot.offices}
    for chamber in changes.chambers.itertuples():
        control = _from_to(chamber.p_dem_control_before, chamber.p_dem_control_after, ".1%")
        seats = _from_to(chamber.dem_seats_before, chamber.dem_seats_after, ".1f")
        title = f"{offices[chamber.office].label}: " + (f"chance {control}, " if control else "") + f"seats {seats}"
        causes = changes.causes[changes.causes["office"] == chamber.office]
        causes = causes.rename(columns={"p_dem_control_change": "chance", "dem_seats_change": "seats"})
        causes = causes[(causes[["chance", "seats"]].abs() > 0).any(axis=1)].dropna(axis=1, how="all")
        if len(causes):
            table(causes, {"cause": "", "chance": _percentage_points, "seats": _points}, title=title)
        else:
            click.secho(f"\n{printable(title)}", bold=True)


def _from_to(before: float, after: float, form: str) -> str:
    if math.isnan(before) and math.isnan(after):
        return ""
    return " to ".join("not forecast" if math.isnan(x) else format(x, form) for x in (before, after))


def _findings(polls: pd.DataFrame) -> list[str]:
    """`D+3.0`, or `D+8.0, now D+3.0` for a correction."""
    versions = polls[["margin_before", "margin_after"]].to_numpy(float)
    return [", now ".join(dict.fromkeys(margin(x) for x in both if not math.isnan(x))) for both in versions]


def _points(change: float) -> str:
    return signed(change) if round(change, 2) else "0.00"


def _percentage_points(change: float) -> str:
    return _points(100 * change)
