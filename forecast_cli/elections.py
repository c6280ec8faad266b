"""The commands that forecast one election, or prepare its files."""

import datetime as dt
import re
from pathlib import Path
from typing import Any

import click

from forecast_cli import options
from forecast_cli.text import note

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


def _files(polls: tuple[Path, ...], settings: dict[str, Any]) -> list[Any]:
    return [*polls, *(settings[name] for name in ("races", "covariates", "model"))]


@click.command()
@polls_argument
@click.option("--cycle", type=int, required=True, help="The election's year.")
@inputs
@click.option(
    "--given",
    multiple=True,
    callback=options.pairs,
    metavar="RACE_ID=DEM|REP|OTHER",
    help="What if this side won this race? Repeatable.",
)
@click.option("--draws", type=int, default=40_000, help="How many elections to simulate.")
@click.option("--export-draws", is_flag=True, help="Also write each draw's winners and margins to --out.")
def run(
    polls: tuple[Path, ...],
    shift_polls: float,
    given: dict[str, str],
    export_draws: bool,
    out: Path | None,
    form: str | None,
    **settings: Any,
) -> None:
    """Forecast one election, from the archive or your POLLS files."""
    import backtests
    from forecast.polls import summarise
    from forecast_cli import output, views

    if export_draws and not out:
        raise click.UsageError("--export-draws needs --out, to say where.")
    forecast = backtests.run(polls, **settings).shifted(shift_polls).given(given)
    note(*forecast.notes, summarise(forecast.polls))
    if out:
        from reports import forecast_report

        files = {"races.csv": forecast.races, "chambers.csv": forecast.chambers, "polls.csv": forecast.polls}
        if export_draws:
            marks = {"simulated": True} if forecast.simulated else {}
            files["draws_winners.csv"] = forecast.draws.winner_table().reset_index().assign(**marks)
            files["draws_margins.csv"] = forecast.draws.margin_table().reset_index().assign(**marks)
        output.write(out, {**files, "report.html": forecast_report(forecast)}, inputs=_files(polls, settings))
    views.forecast(forecast, form)


@click.command()
@click.argument("race_id")
@polls_argument
@click.option("--cycle", type=int, help="The election's year.  [default: the id's]")
@options.date("--since", help="Trace the change since this day to each new poll.")
@inputs
def explain(
    race_id: str,
    polls: tuple[Path, ...],
    cycle: int | None,
    since: dt.date | None,
    shift_polls: float,
    out: Path | None,
    form: str | None,
    **settings: Any,
) -> None:
    """Show where a race's forecast comes from, and why it moved."""
    year = re.match(r"\d{4}", race_id)
    if not (cycle := cycle or (int(year[0]) if year else None)):
        raise click.UsageError(f"{race_id!r} is no race id. Write it like 2022-senate-PA or 2022-house-NY-17.")

    import backtests
    import forecast as library
    from forecast_cli import output, terminal, views

    forecast = backtests.run(polls, cycle=cycle, **settings).shifted(shift_polls)
    explanation = library.explain(forecast, race_id)
    moves = None
    if since and polls and since <= forecast.snapshot.as_of:
        settings["as_of"] = since
        then = backtests.run(polls, cycle=cycle, **settings).shifted(shift_polls)
        moves = library.what_moved(forecast, race_id, then)
    elif since:
        moves = library.what_moved(forecast, race_id, since)
    note(*(line for line in forecast.notes if not line.startswith(("  ", "The matchups"))))
    table = explanation.contributions if moves is None else moves
    table = table.assign(simulated=True) if forecast.simulated else table
    if out:
        output.write(out, {"explanation.csv": table}, inputs=_files(polls, settings))
    if form in ("csv", "json"):
        terminal.show(table, form)
    else:
        views.explanation(forecast, explanation, whole=form == "table")
        if moves is not None:
            views.moves(moves, since, whole=form == "table")


@click.command()
@click.argument("polls", nargs=-1, required=True, type=options.FILE)
@click.option("--cycle", type=int, help="Leave out the polls of other elections, and date those with no year.")
@options.date("--as-of", help="Leave out the polls that were not public on this day.")
@click.option("--office", help="The office of polls that name none.")
@options.state
@options.reading
@options.output
def check(polls: tuple[Path, ...], out: Path | None, form: str | None, **settings: Any) -> None:
    """Show what was read, merged or left out in POLLS, and why."""
    from forecast import check_polls
    from forecast.polls import summarise
    from forecast_cli import output, views

    ledger = check_polls(polls, **settings)
    garbled = ledger[ledger["reason"].str.startswith("column ")]
    note(*(f"Left out: {row.file}, row {row.row}, {row.reason}" for row in garbled.itertuples()), summarise(ledger))
    if out:
        output.write(out, {"polls.csv": ledger}, inputs=polls)
    views.ledger(ledger, form)


@click.command()
@click.option("--cycle", type=int, required=True, help="The election's year.")
@options.office
@options.output
def races(cycle: int, offices: tuple[str, ...], out: Path | None, form: str | None) -> None:
    """List the seats that are up, as a file to edit for --races."""
    import backtests
    from forecast_cli import output, terminal

    table = backtests.races(cycle, offices=offices)
    note(f"{len(table)} seats are up in {cycle}. {table.attrs['note']}")
    if out:
        output.write(out, {"races.csv": table})
    if form or not out:
        terminal.show(table, form or "csv")
