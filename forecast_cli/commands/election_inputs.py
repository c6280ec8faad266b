"""The options that say which election to forecast, and from what."""

from pathlib import Path
from typing import Any

import click

from forecast_cli import options

polls_argument = click.argument("polls", nargs=-1, type=options.FILE)
president = click.option(
    "--president",
    type=click.Choice(["DEM", "REP"], case_sensitive=False),
    metavar="DEM|REP",
    help="The president's party, where neither the package nor the history knows it.",
)


inputs = options.together(
    options.model,
    options.date("--as-of", help="Use only what was public on this day.  [default: today, or election day if earlier]"),
    click.option(
        "--races", type=options.FILE, metavar="FILE", help="Edits to the races, as `forecast races` writes them."
    ),
    click.option("--only-listed", is_flag=True, help="Drop the races that --races does not list."),
    click.option("--holdovers", metavar="DEM=N,REP=N", help="The Senate seats that are not up."),
    president,
    click.option("--covariates", type=options.FILE, metavar="FILE", help="Your own dated ratings or other values."),
    click.option("--fundraising", type=options.FILE, metavar="FILE", help="The FEC's file of all candidates."),
    click.option("--approval", type=options.FILE, metavar="FILE", help="Polls of the president's approval."),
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
    options.history,
    options.simulated,
    options.trust,
    options.seed,
    options.output,
)


def input_files(polls: tuple[Path, ...], settings: dict[str, Any]) -> list[Any]:
    """Every file that the command reads, so that none is overwritten."""
    named = (settings[name] for name in ("races", "covariates", "fundraising", "approval", "model"))
    return [*polls, *named, *history_files(settings)]


def history_files(settings: dict[str, Any]) -> list[Path]:
    return list(settings["history"].glob("*/*")) if settings["history"] else []
