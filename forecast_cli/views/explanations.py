"""A forecast taken apart, and what moved it."""

import datetime as dt
import math
from typing import TYPE_CHECKING

import click
import pandas as pd

from forecast_cli.terminal import Formats, table
from forecast_cli.text import printable
from reports.formats import margin, probability, shortened, signed

if TYPE_CHECKING:
    from forecast.results.explanation import Explanation
    from forecast.results.prediction import Forecast
from forecast_cli.views.digest import top


def explanation(result: "Forecast", parts: "Explanation", *, whole: bool) -> None:
    race = result.races.set_index("race_id").loc[parts.race_id]
    chances = f"Democrats {probability(race['p_dem'])}, Republicans {probability(race['p_rep'])}"
    chances += f", others {probability(race['p_other'])}" * bool(race["p_other"] > 0.001)
    click.echo(
        printable(f"{parts.race_id}: {margin(parts.mean)} with a standard deviation of {parts.sd:.1f}. {chances}.")
    )
    total = pd.DataFrame({"part": ["Forecast"], "contribution": [parts.mean]})
    figures: Formats = {"weight": ".1%", "contribution": signed}
    table(
        pd.concat([parts.parts, total]), {"part": "", "margin": margin, **figures}, title="Where the margin comes from"
    )
    if len(parts.polls):
        reasons = [
            ", ".join(f"{name} {signed(x)}" for name, x in row.items() if abs(x) >= 0.005)
            for _, row in parts.adjustments.iterrows()
        ]
        polls = parts.polls.assign(adjusted_for=reasons).sort_values("weight", ascending=False)
        about: Formats = {
            "pollster": lambda name: shortened(name, 32),
            "end_date": "",
            "sample_size": ".0f",
            "margin": margin,
            "adjusted": margin,
        }
        table(
            top(polls, "polls", math.inf if whole else 12), {**about, **figures, "adjusted_for": ""}, title="Its polls"
        )
        if (polls["weight"] < -0.005).any():
            click.echo("A poll with a negative weight mainly shows how its pollster leans, or how opinion has moved.")
    if len(parts.fundamentals):
        title = f"Fundamentals: a pseudo-poll worth {parts.pseudo_poll_weight:.2f} polls of 600 voters"
        table(parts.fundamentals, {"term": "", "contribution": signed}, title=title)
    if len(parts.borrowed):
        table(
            top(parts.borrowed, "lenders", math.inf if whole else 6),
            {"source": "", "contribution": signed},
            title="Borrowed",
        )
    table(parts.uncertainty, {"term": "", "share": ".0%"}, title="Share of the uncertainty")
    click.echo(f"\n{parts.what_would_flip_it}")


def moves(changes: pd.DataFrame, since: dt.date | None, *, whole: bool) -> None:
    causes = changes.groupby("cause", as_index=False)["change"].sum()
    table(
        causes,
        {"cause": "", "change": signed},
        title=f"Since {since} the margin moved by {signed(changes['change'].sum())}",
    )
    polls = top(changes.dropna(subset="pollster"), "new polls", math.inf if whole else 12)
    table(
        polls,
        {"race_id": "", "pollster": "", "end_date": "", "margin": margin, "expected": margin, "change": signed},
        title="New polls",
    )
