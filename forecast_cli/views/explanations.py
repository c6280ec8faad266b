"""A forecast taken apart, and what moved it."""

import datetime as dt
import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import click
import pandas as pd

from forecast.results.notes import NAMED_WEIGHT
from forecast_cli.terminal import Formats, table
from forecast_cli.text import printable
from reports.candidates import LEAST_SHOWN, races_with_candidates, tags
from reports.formats import margin, probability, shortened, signed
from reports.why import why

if TYPE_CHECKING:
    from forecast.results.explanation import Explanation
    from forecast.results.news import News
    from forecast.results.prediction import Forecast
from forecast_cli.views.digest import top


def race(
    result: "Forecast",
    parts: "Explanation",
    changes: pd.DataFrame,
    news: "News | None",
    since: dt.date | None,
    *,
    whole: bool,
) -> None:
    _parts(result, parts, whole=whole)
    if news:
        then, now = map(probability, news.race_chance(parts.race_id))
        title = (
            f"Since {since} the margin moved by {signed(changes['change'].sum())}, and the chance from {then} to {now}"
        )
        _moves(changes, title, signed, whole=whole)


def chamber(
    result: "Forecast", office: str, rows: pd.DataFrame, news: "News | None", since: dt.date | None, *, whole: bool
) -> None:
    dem, rep = (probability((result.winners_of(office) == code).mean()) for code in (1, -1))
    click.echo(printable(f"{result.snapshot.offices[office].label}: Democrats {dem}, Republicans {rep}."))
    if not news:
        return table(
            top(rows, "races", 10, whole=whole),
            {"race_id": "", "p_tipping": ".1%"},
            title="The races that may decide it",
        )
    then, now = news.chance(office)
    title = f"Since {since} the Democrats' chance moved from {then:.1%} to {now:.1%}. In percentage points:"
    _moves(rows, title, _percentage_points, whole=whole)
    formats: Formats = {"race_id": "", "margin_change": signed, "change": _percentage_points}
    return table(top(news.by_race(office), "races", 10, whole=whole), formats, title="The races in which it shows")


def _percentage_points(chance: float) -> str:
    return signed(100 * chance)


def _parts(result: "Forecast", parts: "Explanation", *, whole: bool) -> None:
    chance = parts.odds["chance"].iloc[-1]
    vote = {"p_dem": chance, "p_rep": 1 - chance, "p_other": 0}
    race = result.all_races.set_index("race_id").to_dict("index").get(parts.race_id, vote)
    chances = f"Democrats {probability(race['p_dem'])}, Republicans {probability(race['p_rep'])}"
    if race["p_other"] > LEAST_SHOWN:
        chances += f", others {probability(race['p_other'])}"
    click.echo(
        printable(f"{parts.race_id}: {margin(parts.mean)} with a standard deviation of {parts.sd:.1f}. {chances}.")
    )
    named = [row for row in races_with_candidates(result).itertuples() if row.race_id == parts.race_id]
    terms = dict(zip(parts.fundamentals["term"], parts.fundamentals["contribution"], strict=True))
    click.echo(printable(" ".join(why(parts.summary.to_dict(), terms, tags(named[0]) if named else ("D", "R")))))
    if national := parts.race_id in set(result.nations["race_id"]):
        start = "the polls' average" if len(parts.polls) else "the fundamentals"
        steps = parts.steps[(parts.steps["change"].abs() >= 0.005) | (parts.steps.index == 0)]
        table(steps, {"step": "", "change": signed, "margin": margin}, title=f"From {start} to the forecast")
    total = pd.DataFrame({"part": ["Forecast"], "contribution": [parts.mean]})
    figures: Formats = {"weight": ".1%", "contribution": signed}
    table(
        pd.concat([parts.parts, total]), {"part": "", "margin": margin, **figures}, title="Where the margin comes from"
    )
    odds: Formats = {"step": "", "chance": probability, "change": _percentage_points}
    table(parts.odds, odds, title="The Democratic side's chance, step by step")
    if len(parts.polls):
        reasons = [
            ", ".join(f"{name} {signed(x)}" for name, x in row.items() if abs(x) >= 0.005)
            for _, row in parts.adjustments.iterrows()
        ]
        marks = [f"; down-weighted to {x:.0%}" if x < NAMED_WEIGHT else "" for x in parts.polls["trust"]]
        reasons = [(reason + mark).removeprefix("; ") for reason, mark in zip(reasons, marks, strict=True)]
        polls = parts.polls.assign(adjusted_for=reasons).sort_values("weight", ascending=False)
        about: Formats = {
            "pollster": lambda name: shortened(name, 32),
            "end_date": "",
            "sample_size": ".0f",
            "margin": margin,
            "adjusted": margin,
        }
        table(top(polls, "polls", 12, whole=whole), {**about, **figures, "adjusted_for": ""}, title="Its polls")
        if (polls["weight"] < -0.005).any():
            click.echo("A poll with a negative weight mainly shows how its pollster leans, or how opinion has moved.")
    if len(parts.fundamentals):
        worth = f": a pseudo-poll worth {parts.pseudo_poll_weight:.2f} polls of 600 voters"
        summed = "" if national else ", summed over its parts"
        title = "Fundamentals" + (summed if math.isnan(parts.pseudo_poll_weight) else worth)
        table(parts.fundamentals, {"term": "", "contribution": signed}, title=title)
    if len(parts.borrowed):
        table(top(parts.borrowed, "lenders", 6, whole=whole), {"source": "", "contribution": signed}, title="Borrowed")
    table(parts.uncertainty, {"term": "", "share": ".0%"}, title="Share of the uncertainty")
    click.echo(f"\n{parts.what_would_flip_it}")


def _moves(changes: pd.DataFrame, title: str, change: Callable[[float], str], *, whole: bool) -> None:
    table(changes.groupby("cause", as_index=False)["change"].sum(), {"cause": "", "change": change}, title=title)
    polls = top(changes.dropna(subset="pollster"), "new polls", 12, whole=whole)
    if len(polls):
        about: Formats = {"race_id": "", "pollster": "", "end_date": "", "margin": margin, "expected": margin}
        table(polls, {**about, "change": change}, title="New polls")
