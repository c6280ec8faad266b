"""The commands that look after the archive."""

from pathlib import Path
from typing import Any

import click

from forecast_cli import options
from forecast_cli.text import note


@click.group()
def data() -> None:
    """Download the archive, see what is on hand, or work with a history folder."""


@data.command()
@options.output
def fetch(out: Path | None, form: str | None) -> None:
    """Download, verify and parse the archive.

    Its main table, polls.csv, has the fate of every row of every poll source.
    """
    from forecast.readers.polls import summarise
    from forecast_cli import output, terminal
    from historical_data import archive, cache, sources

    for name in sources.SOURCES:
        sources.fetch(name)
    ledger = archive.ledger()
    note(f"The archive is ready in {cache.cache_folder()}.", summarise(ledger))
    if out:
        output.write(out, {"polls.csv": ledger})
    if form:
        terminal.show(ledger, form)


@data.command()
@options.output
def status(out: Path | None, form: str | None) -> None:
    """List the sources, and whether each is on hand."""
    from forecast_cli import output, terminal
    from historical_data import archive, cache, sources

    table = sources.status()
    parsed = "parsed" if archive.is_parsed() else "not yet parsed; `forecast data fetch` does that"
    note(f"{(table['status'] == 'verified').sum()} of {len(table)} sources are in {cache.cache_folder()}, {parsed}.")
    if out:
        output.write(out, {"sources.csv": table})
    terminal.show(table, form)


@data.command()
@click.argument("history", type=options.FILE, metavar="DIR")
@click.option("--no-archive", is_flag=True, help="Read it as --no-archive would.")
@options.unnamed_office
@options.state
@options.reading
@options.output
def check(history: Path, no_archive: bool, out: Path | None, form: str | None, **said: Any) -> None:
    """Read a history folder, and account for it.

    Its main table, rows.csv, has the fate of every row of its polls and results.
    """
    from forecast.readers.cells.hints import Hints
    from forecast_cli import output, terminal
    from historical_data import choose_history

    hints = Hints(**said)
    past = choose_history(history, archive=not no_archive, hints=hints)
    hints.check_used(past.hints_used)
    note(*past.notes)
    if out:
        output.write(out, {"rows.csv": past.ledger})
    if form:
        terminal.show(past.ledger, form)


@data.command()
@click.option("--cycle", "cycles", type=int, multiple=True, help="A year of the archive. Repeatable.")
@click.option("--legislature", is_flag=True, help="Six invented elections to a 99-seat assembly.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), required=True, metavar="DIR", help="Where.")
@click.option("--overwrite", is_flag=True, help="Replace the files of a year that is there already.")
def export(cycles: tuple[int, ...], legislature: bool, out: Path, overwrite: bool) -> None:
    """Write elections as a history folder, to edit or to imitate."""
    from historical_data import load, simulated_legislature, write_history

    if bool(cycles) == legislature:
        raise click.UsageError("Give either --cycle or --legislature.")
    elections = simulated_legislature() if legislature else [load(cycle) for cycle in sorted(set(cycles))]
    write_history(elections, out, overwrite=overwrite)
    note(f"Wrote {', '.join(str(election.cycle) for election in elections)} in {out}")
