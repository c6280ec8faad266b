"""The options that say which election to forecast, and from what."""

from pathlib import Path
from typing import Any

import click

from forecast_cli import options

polls_argument = click.argument("polls", nargs=-1, type=options.FILE)


inputs = options.together(
    options.model,
    options.date("--as-of", help="Use only what was public on this day.  [default: today, or election day if earlier]"),
    click.option(
        "--races", type=options.FILE, metavar="FILE", help="The races to forecast, as `forecast races` writes them."
    ),
    click.option("--holdovers", metavar="DEM=N,REP=N", help="The Senate seats that are not up."),
    click.option("--covariates", type=options.FILE, metavar="FILE", help="Your own dated ratings or other values."),
    click.option(
        "--prior-weight",
        type=float,
        metavar="W",
        help="The fundamentals' weight, in 600-voter polls.  [default: fitted]",
    ),
    click.option(
        "--shift-polls",
        type=float,
        default=0,
        show_default=False,
        metavar="POINTS",
        help="What if every poll were this much better for the Democrats?",
    ),
    options.office,
    options.state,
    options.reading,
    options.simulated,
    options.seed,
    options.output,
)


def input_files(polls: tuple[Path, ...], settings: dict[str, Any]) -> list[Any]:
    return [*polls, *(settings[name] for name in ("races", "covariates", "model"))]
