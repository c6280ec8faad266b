"""The record of anyone's forecasts, and the post-mortem of one election."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from backtests import plans
from backtests.rivals import baselines
from backtests.scoring.evaluation import Evaluation
from backtests.scoring.metrics import scored_nations
from backtests.scoring.outcomes import outcomes
from backtests.scoring.outside import Outside, read_outside
from backtests.scoring.provenance import LABEL
from backtests.scoring.seat_totals import seat_totals, with_ranges
from forecast.elections.history import History
from forecast.errors import ForecastError
from forecast.notes import Note
from forecast.readers.arguments import as_names
from forecast.readers.cells import values
from forecast.readers.cells.grid import Source, name_of
from forecast.readers.cells.hints import Hints
from forecast.readers.history.own_offices import office_key
from forecast.results import saved
from forecast.results.loading import is_saved
from forecast.results.log import figures, logged_days, read_log
from forecast.results.prediction import DRAWS
from historical_data.histories import HistorySource, choose_history

# A daily forecast has hundreds of horizons, and the poll average is made afresh for each one that it is compared at.
MOST_HORIZONS = 8


def score(
    forecasts: Source,
    *,
    results: Source | None = None,
    cycle: int | None = None,
    offices: Iterable[str] | str = (),
    columns: Mapping[str, str] | None = None,
    state: str | None = None,
    date_order: str | None = None,
    history: HistorySource = None,
    archive: bool = True,
    simulated: bool = False,
) -> Evaluation:
    """The record of anyone's forecasts, set against the poll average, the archive's forecasters and the table's others.

    Parameters
    ----------
    forecasts
        A file or table with `p_dem` and `race_id`, or `office` and `state`. It may have `days_out` or
        `forecast_date`, `forecaster` or `model`, and the other columns of a run's `races.csv`. It may also be
        a saved forecast's folder, or a log.
    results
        A file or table of results. These win over the forecasts' own `dem_won` and `actual_margin`, which win over
        the history's.
    cycle
        The year of rows that name none.
    offices
        Score these offices alone.
    columns, state, date_order
        What any of the files leaves unsaid: which header is which field, its state, and `mdy` or `dmy`.
    history, archive, simulated
        The elections whose results are known, as for `historical_data.choose_history`.

    Examples
    --------
    >>> import pandas as pd
    >>> races = {"office": "senate", "state": ["NC", "GA"]}
    >>> forecasts = pd.DataFrame({**races, "p_dem": [0.8, 0.4]})
    >>> record = score(forecasts, results=pd.DataFrame({**races, "margin": [2.5, -1.0]}), cycle=2032)
    >>> round(float(record.scores["brier"][0]), 3)
    0.1
    """
    named = as_names(offices)
    past = choose_history(history, archive, simulated, Hints.of(columns, state, named, date_order))
    chosen = tuple(_office(name, past) for name in named)
    hints = Hints.of(columns, state, chosen, date_order)
    year = None if cycle is None else int(cycle)
    forecasts, chambers = _tables(forecasts)
    outside = read_outside(forecasts, past, results=results, cycle=year, offices=chosen, hints=hints)
    hints.check_used(past.hints_used)
    past = outside.history
    record = alone(outside, chambers, past)
    return replace(record, rivals=_baselines(record.name, record.predictions, outside, past) | dict(record.rivals))


def alone(outside: Outside, chambers: Source | None, past: History) -> Evaluation:
    """The record of a file's first forecaster, with no rivals but the others in that file."""
    (name, own), *others = outside.predictions.items()
    totals, notes = _seat_totals(chambers, own, outside)
    marks = {"simulated": True} if past.simulated else {}
    return Evaluation(
        name,
        own.assign(**marks),
        past,
        rivals=dict(others),
        peers=tuple(peer for peer, _ in others),
        chambers=totals.assign(model=name, **marks),
        national=scored_nations(outside.national).assign(**marks),
        notes=(*outside.notes, *notes, *past.notes),
    )


def _office(name: str, history: History) -> str:
    """An office of the history in any of its spellings, or else one that only the file names."""
    try:
        return values.office(name, history.offices)
    except ValueError:
        return office_key(name)


def _tables(source: Source) -> tuple[Source, Source | None]:
    """The forecasts of races, and any of chambers. A run leaves those beside its races, in `chambers.csv`."""
    if isinstance(source, pd.DataFrame):
        return source, None
    if not (path := Path(source)).is_dir():
        return source, beside if (beside := path.with_name("chambers.csv")).is_file() else None
    if (path / LABEL).is_file():
        return _tables(path / "races.csv")
    is_one = is_saved(path) and not logged_days(path)
    found = [figures([path], name) for name in (saved.RACES, saved.CHAMBERS)] if is_one else read_log(path)
    races, chambers = (table.drop(columns="date") for table in found)
    races.attrs["name"] = chambers.attrs["name"] = path.resolve().name
    return races, chambers if len(chambers) else None


def _seat_totals(chambers: Source | None, own: pd.DataFrame, outside: Outside) -> tuple[pd.DataFrame, list[Note]]:
    totals = seat_totals(own, outside.elections)
    if chambers is None:
        return totals, []
    beside = name_of(chambers)
    try:
        totals = with_ranges(totals, chambers)
    except ForecastError:
        template = "{file} cannot be read as a run's, so the seat totals have no ranges."
        return totals, [Note("no_seat_ranges", template, file=beside)]
    used = totals["dem_seats_p10"].notna().any()
    source = Note("seat_ranges", "The seat ranges and the chances of control are from {file}.", file=beside)
    return totals, [source] if used else []


def _baselines(name: str, own: pd.DataFrame, outside: Outside, history: History) -> dict[str, pd.DataFrame]:
    """The usual rivals, on the same outcomes, in the elections that the history has and can fit a model for."""
    own = own[own["cycle"].isin(history.cycles[1:]) & own["office"].isin(list(history.offices))]
    # A model cannot forecast from before the election that it is fitted on.
    own = own[own["days_out"] < min((_days_since_last(history, cycle) for cycle in own["cycle"].unique()), default=0)]
    if own.empty:
        return {}
    horizons = _horizons(sorted(set(own["days_out"].unique())))
    plan = plans.plan(own["cycle"].unique(), horizons, own["office"].unique(), DRAWS, 0, history)
    rivals = baselines(plan, history, name=name)
    truth = pd.concat(map(outcomes, outside.elections))
    return {
        rival: table.drop(columns=truth.columns).join(truth, on="race_id", how="inner")
        for rival, table in rivals.items()
    }


def _days_since_last(history: History, cycle: int) -> int:
    return (history.election(cycle).date - history.election(history.last_before(cycle)).date).days


def _horizons(given: Sequence[int]) -> list[int]:
    if len(given) <= MOST_HORIZONS:
        return list(given)
    return [given[0], *(days for days in given[1:] if days in plans.DEFAULT_HORIZONS)]
