"""A chart as a small page of its own, to embed in a story."""

from typing import Any

from reports.pages.rendering import render


def embed(chart: Any, source: str, *, simulated: bool = False) -> str:
    """A `Plot`, which answers to the pointer and the keyboard, or a matplotlib `Chart`, which stands still.

    Anything else that is embedded extends templates/embed.html.
    """
    return render("embed.html", chart=chart, source=source, simulated=simulated)
