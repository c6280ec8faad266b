"""The commands that look after the archive."""

from pathlib import Path

import click

from forecast_cli import options
from forecast_cli.text import note


@click.group()
def data() -> None:
    """Download the archive, or see what is on hand."""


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
