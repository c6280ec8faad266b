"""A chart as a small page of its own, to embed in a story."""

from reports.pages.rendering import render
from reports.plots import Plot


def embed(plot: Plot, source: str, *, simulated: bool = False) -> str:
    """A page that answers to the pointer and the keyboard. Other kinds of embed extend its template."""
    return render("embed.html", chart=plot, source=source, simulated=simulated)
