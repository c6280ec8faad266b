"""Charts as files of their own, ready for print."""

import io
import re
import textwrap
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from backtests.scoring.evaluation import Evaluation
from forecast.errors import ForecastError
from forecast.notes import RaceId
from forecast.results.lookup import find_race
from forecast.results.night import RETURNS
from forecast.results.prediction import Forecast
from forecast.results.what_if import WHAT_IF
from forecast.trends.result import Trend
from reports.figures.drawing import draw
from reports.figures.forecast_charts import forecast_charts
from reports.figures.style import GREY, STYLE, Chart, marked
from reports.formats import day
from reports.pages import trend
from reports.pages.calibration import record_source
from reports.pages.embeds import embed
from reports.pages.forecast_embeds import forecast_embeds
from reports.pages.plain_notes import plain_notes
from reports.plots import Plot
from reports.plots.calibration import calibration_charts
from reports.plots.years import year_charts

# Each format's metadata, without the time of writing, so that the same inputs give the same bytes.
FORMATS: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "png": {}, "pdf": {"CreationDate": None}}
DOTS_PER_INCH = 300
TITLE_POINTS, NOTE_POINTS = 12, 8


def figure_files(
    subject: Forecast | Evaluation | Trend | pd.DataFrame,
    form: str = "svg",
    *,
    log: str | Path | None = None,
    races: Iterable[str] = (),
) -> dict[str, bytes]:
    """Every chart of a report as a file's name and contents, with its title, date and source.

    Parameters
    ----------
    subject : Forecast, Evaluation, Trend, or a table from `backtests.years`
        What the charts show.
    form : {"svg", "png", "pdf", "html"}
        The files' format. A PNG has 300 dots to the inch. HTML is an interactive page to embed in a story.
    log : path, optional
        A forecast's log, whose earlier days give the odds over time.
    races : list of str
        A forecast's races to draw as well, such as `2028-senate-PA` or `PA Senate`.

    Examples
    --------
    >>> import forecast, reports
    >>> result = forecast.run(cycle=2028, as_of="2028-06-01", offices="governor", draws=1000)
    >>> sorted(reports.figure_files(result, "pdf"))
    ['governor-map.pdf', 'governor-seats.pdf']
    """
    if (form := form.lower().lstrip(".")) not in (*FORMATS, "html"):
        raise ForecastError(
            "unknown_format",
            "Figures cannot be written as {form!r}.",
            remedy="Choose from: {choices}.",
            form=form,
            choices=[*FORMATS, "html"],
        )
    charts, source = _charts_and_source(subject, form, log, [races] if isinstance(races, str) else races)
    simulated = bool(np.any(getattr(subject, "simulated", False)))  # a table has it as a column
    files: dict[str, bytes] = {}
    for name, chart in charts.items():
        # A name may hold a user's words, which must not become a path or collide with another's.
        stem = re.sub(r"[\W_]+", "-", name.lower()).strip("-")[:80]
        if f"{stem}.{form}" in files:
            stem += f"-{len(files) + 1}"
        if isinstance(chart, str):
            files[f"{stem}.{form}"] = chart.encode()
        elif isinstance(chart, Plot) and form == "html":
            files[f"{stem}.{form}"] = embed(chart, source, simulated=simulated).encode()
        else:
            files[f"{stem}.{form}"] = _printed(_drawn(chart, simulated), source, form)
    return files


def _drawn(chart: Chart | Plot, simulated: bool) -> Chart:
    if isinstance(chart, Chart):
        return chart
    return Chart(marked(draw(chart), simulated), chart.title, chart.caption)


def _charts_and_source(
    subject: Forecast | Evaluation | Trend | pd.DataFrame, form: str, log: str | Path | None, races: Iterable[str]
) -> tuple[Mapping[str, Chart | Plot | str], str]:
    """A chart that is text is a finished page."""
    if isinstance(subject, Forecast):
        snapshot = subject.snapshot
        what_ifs = [
            note.text for note in plain_notes(subject.notes, snapshot.offices) if note.kind in (WHAT_IF, RETURNS)
        ]
        source = f"Source: election-forecast, {subject.fit.model.name} model of polls and fundamentals."
        dated = f"Forecast of the {snapshot.cycle} election, as of {day(snapshot.as_of)}."
        source, ids = " ".join([*what_ifs, dated, source]), [_shown_race(subject, name) for name in races]
        if form == "html":
            return forecast_embeds(subject, source, log, ids), source
        return forecast_charts(subject, log, ids), source
    if isinstance(subject, Evaluation):
        return calibration_charts(subject), record_source(subject)
    if isinstance(subject, Trend):
        polls = subject.field.polls
        source = f"Polls to {day(polls['end_date'].max())}. Source: election-forecast, from {len(polls):,} polls."
        return trend.trend_charts(subject), source
    if isinstance(subject, pd.DataFrame) and "question" in subject.attrs:
        return year_charts(subject), "Source: election-forecast, from the results of the contested races."
    raise ForecastError(
        "no_charts",
        "A {subject} has no charts.",
        remedy="Give a Forecast, an Evaluation or a Trend.",
        subject=type(subject).__name__,
    )


def _shown_race(forecast: Forecast, name: str) -> str:
    shown = set(forecast.races["race_id"])
    if (race := find_race(forecast.snapshot, name, shown)) not in shown:
        remedy = "Include its office."
        raise ForecastError("race_not_shown", "{race} is not in this forecast.", remedy=remedy, race=RaceId(race))
    return race


def _printed(chart: Chart, source: str, form: str) -> bytes:
    """The words go above and below the figure as it stands, and the file grows to hold them."""
    figure, written = chart.ax.figure, io.BytesIO()
    assert isinstance(figure, Figure)
    width, height = figure.get_size_inches() * 72

    def write(text: str, y: float, points: float, **style: Any) -> float:
        lines = textwrap.wrap(text, int(width / (points * (0.64 if "weight" in style else 0.54))))
        figure.text(0.01, y / height, "\n".join(lines), size=points, **style)
        return len(lines) * points * 1.25

    with mpl.rc_context({**STYLE, "pdf.fonttype": 42}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        caption = write(chart.caption, height + 4, NOTE_POINTS + 0.5, color=GREY, va="bottom")
        write(chart.title, height + 7 + caption, TITLE_POINTS, weight="bold", va="bottom")
        write(source, -4, NOTE_POINTS - 1, color=GREY, va="top")
        metadata = {"Title": chart.title, **FORMATS[form]}
        figure.savefig(written, format=form, dpi=DOTS_PER_INCH, bbox_inches="tight", pad_inches=0.15, metadata=metadata)
    return written.getvalue()
