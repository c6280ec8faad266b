"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from forecast.elections.offices import OFFICES

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
FILE = click.Path(path_type=Path, readable=False)


def together(*options: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def pairs(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    """Repeated `KEY=VALUE` options as a dictionary."""
    parts = [item.partition("=") for item in given]
    if not all(key.strip() and value.strip() for key, _, value in parts):
        raise click.BadParameter(f"write each as {option.metavar}.")
    return {key.strip(): value.strip() for key, _, value in parts}


def _columns(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    """`ignore` alone may be given more than once."""
    ignored = [item.partition("=")[2] for item in given if item.partition("=")[0].strip() == "ignore"]
    return pairs(ctx, option, given) | ({"ignore": ",".join(ignored)} if ignored else {})


def _offices(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    """With --history, which is parsed first, an office may be one of the user's own, and the library checks it."""
    names = [name.strip().lower() for item in given for name in item.split(",")]
    choice = click.Choice(list(OFFICES))
    return tuple(name if ctx.params.get("history") else choice.convert(name, option, ctx) for name in names)


def _figures(ctx: click.Context, option: click.Parameter, given: str | None) -> str | None:
    if given and not ctx.params.get("out"):
        raise click.UsageError("--figures needs --out, to say where.")
    return given


def date(*names: str, help: str) -> Decorator:
    return click.option(
        *names, type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help=help,
        callback=lambda ctx, option, given: given and given.date(),
    )  # fmt: skip


model = click.option(
    "--model",
    default="standard",
    metavar="NAME|FILE",
    help="average, textbook, standard, ratings, a TOML model file or a parameter file.",
)
office = click.option(
    "--office",
    "offices",
    multiple=True,
    callback=_offices,
    metavar="|".join(OFFICES),
    help="Only this office, which may be one of your history's own. Repeatable.",
)
seed = click.option("--seed", type=click.IntRange(min=0), default=0, help="Seed of the draws.")
simulated = click.option("--simulated", is_flag=True, help="Use an invented history in place of the archive.")
history = together(
    click.option(
        "--history",
        type=FILE,
        is_eager=True,
        metavar="DIR",
        help="Add your own finished elections to the archive: a folder with a subfolder for each year.",
    ),
    click.option(
        "--no-archive",
        "archive",
        is_flag=True,
        callback=lambda ctx, option, given: not given,
        help="Use the elections of --history alone.",
    ),
)
past_covariates = click.option(
    "--covariates", type=FILE, metavar="FILE", help="Your own dated values for past races: race_id, name, date, value."
)
trust = click.option("--trust", is_flag=True, help="Let a model file or a fit run the Python that it names.")
output = together(
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        is_eager=True,
        metavar="DIR",
        help="Write the files here.",
    ),
    click.option(
        "--overwrite",
        is_flag=True,
        expose_value=False,
        callback=lambda ctx, option, given: ctx.meta.update(overwrite=given),
        help="Let --out replace files that this command did not write, or that have changed since.",
    ),
    click.option(
        "--format",
        "form",
        type=click.Choice(["table", "csv", "json", "markdown", "latex"], case_sensitive=False),
        help="Print the whole main table in this form. Markdown and LaTeX are rounded for print.",
    ),
)
figures = click.option(
    "--figures",
    type=click.Choice(["svg", "png", "pdf", "html"], case_sensitive=False),
    callback=_figures,
    help="Also write each of the report's charts to --out, as a file of this kind.",
)
date_order = click.option(
    "--date-order",
    type=click.Choice(["mdy", "dmy"], case_sensitive=False),
    help="Whether 03/04 is month first or day first, where the file does not show it.",
)
reading = together(
    click.option(
        "--column",
        "columns",
        multiple=True,
        callback=_columns,
        metavar="NAME=HEADER",
        help="Which of a file's columns is which, such as pollster=Firm, or ignore=Notes. Repeatable.",
    ),
    date_order,
)
state = click.option("--state", help="The state of the files that name none.")
unnamed_office = click.option("--office", help="The office of the files that name none. It may be one of your own.")
span = together(
    click.option(
        "--cycles", default="all", help="Years, ranges, or the word midterms or odd. The archive's all starts in 2006."
    ),
    click.option("--horizons", default="0,7,30,60", help="Days before the election."),
)
