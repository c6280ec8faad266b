"""Keeping users' text as text, in terminals and spreadsheets."""

import re

import click

from forecast.notes import Note

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that none of it can drive a terminal."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def inert(text: str) -> str:
    """The text behind an apostrophe if a spreadsheet would take it for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def shown(text: str) -> str:
    """A note or a message as a terminal gets it. Only a note that has a list takes several lines."""
    lines = text.split("\n") if isinstance(text, Note) and text.listed else [text]
    return "\n".join(map(printable, lines))


def note(*notes: str) -> None:
    for text in notes:
        click.echo(shown(text), err=True)
