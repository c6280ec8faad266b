"""A forecast's races and chambers."""

import click
import pandas as pd

from forecast.results.odds import CHANCE_COLUMNS
from forecast.results.prediction import Forecast
from forecast_cli.terminal import TYPESET, Formats, show, table
from forecast_cli.views.digest import top
from forecast_cli.views.night import night
from reports.candidates import LEAST_SHOWN
from reports.formats import margin, probability

RACES: Formats = {
    "race_id": "",
    "days_out": "",
    **dict.fromkeys(CHANCE_COLUMNS, ""),
    **dict.fromkeys(("margin_mean", "margin_p10", "margin_p90", "actual_margin"), margin),
    "n_polls": "",
    "pseudo_poll_weight": ".2f",
    "prior_share": ".0%",
}


def in_words(races: pd.DataFrame) -> pd.DataFrame:
    """The probabilities as text. The chance of a third party shows only where there is one."""
    certain = (races[list(CHANCE_COLUMNS)] == 1).any(axis=1)
    words = {
        name: [probability(p, certain=c) for p, c in zip(races[name], certain, strict=True)] for name in CHANCE_COLUMNS
    }
    shown = races.assign(**words)
    has_third = races["p_other"] > LEAST_SHOWN
    return shown.assign(p_other=shown["p_other"].where(has_third)) if has_third.any() else shown.drop(columns="p_other")


def forecast(result: Forecast, form: str | None) -> None:
    if form in ("csv", "json"):
        return show(result.races, form)
    closest = result.races.sort_values(
        "p_dem", key=lambda _: result.races[list(CHANCE_COLUMNS)].max(axis=1), kind="stable"
    )
    if form in TYPESET:
        return show(in_words(closest), form, RACES)
    races = result.races if form else top(closest, "races, the closest first", 20)
    table(in_words(races), RACES, title="Races (SIMULATED)" if result.simulated else "Races")
    seats = {"dem_seats_mean": ".1f", "dem_seats_p10": "", "dem_seats_p90": "", "seats": ""}
    control = dict.fromkeys(("p_dem_control", "p_rep_control", "p_tie"), probability)
    title = " and ".join(
        sorted({result.snapshot.offices[name].unit for name in result.chambers["office"]}, reverse=True)
    ).capitalize()
    table(result.chambers, {"office": "", **control, **seats}, title=title)
    if len(result.control.columns.intersection(list(result.snapshot.offices))) > 1:
        likely = result.control[result.control["p"] >= 0.005]
        table(likely, {**dict.fromkeys(result.snapshot.offices, ""), "p": probability}, title="Who controls what")
    if (vote := result.popular_vote) is not None:
        dem, rep = (probability(vote[f"p_{party}_wins_vote_loses_college"]) for party in ("dem", "rep"))
        click.echo(
            f"\nPopular vote: {margin(vote['margin_mean'])}, and the Democrat wins it {probability(vote['p_dem'])} of "
            f"the time. The chance of winning it and losing the presidency: Democrat {dem}, Republican {rep}."
        )
    if result.returns is not None:
        night(result)
    return None
