"""From poll files to a fitted trend."""

import datetime as dt
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from forecast.errors import ForecastError
from forecast.models import shipped
from forecast.readers.cells import values
from forecast.readers.polls.sheet import Sources, read_polls
from forecast.trends.banded import Layout
from forecast.trends.field import Field, field
from forecast.trends.laplace import infer
from forecast.trends.models import Standard, Trangucci, TrendModel, Walk
from forecast.trends.result import Trend

MODELS = {"standard": Standard, "trangucci": Trangucci, "walk": Walk}
LONGEST_PROJECTION = 5 * 366  # days
MOST_CELLS = 60_000_000  # of the coupling between the path and the house effects

Day = dt.date | str | None


def trend(
    polls: Sources,
    *,
    model: str = "standard",
    options: Sequence[str] = (),
    matchup: Sequence[str] = (),
    start: Day = None,
    end: Day = None,
    election_date: Day = None,
    step: float | None = None,
    polling_error: float | None = None,
    office: str | None = None,
    state: str | None = None,
    district: int | None = None,
    cycle: int | None = None,
    columns: Mapping[str, str] | None = None,
    date_order: str | None = None,
    seed: int = 0,
) -> Trend:
    """A daily average of the polls that ended from `start` to `end`, projected to `election_date` if given.

    `options` are the candidates or parties to show, and `matchup` those that a question must ask. `office`,
    `state`, `district` and `cycle` pick one contest from a file of many. `polling_error` is the standard
    deviation of the error that all polls share, in points of a two-way margin; the default is the archive's.
    """
    if model not in MODELS:
        raise ForecastError(f"There is no trend model {model!r}. Choose from: {', '.join(MODELS)}.")
    if step is not None and model != "walk":
        raise ForecastError("Only the walk model takes a daily step; the others learn theirs. Add --model walk.")
    error = shipped.polling_error() if polling_error is None else polling_error
    if not 0 < error <= 30:
        raise ForecastError(f"The shared polling error is {error} points. Choose one above 0 and up to 30.")
    first, last, election = (pd.Timestamp(day).date() if day else None for day in (start, end, election_date))
    sheet = read_polls(
        polls,
        columns=columns,
        office=office,
        state=state,
        cycle=cycle or (election and election.year),
        date_order=date_order,
    )
    seat = {"office": office and values.office(office), "state": state and values.state(state), "district": district}
    seat |= {"cycle": cycle} if sheet.questions["cycle"].notna().any() else {}
    chosen = field(
        sheet,
        options=options,
        matchup=matchup,
        seat={name: value for name, value in seat.items() if value},
        start=first,
        end=min(filter(None, (last, election)), default=None),
        rated=list(shipped.shipped_fit().pollsters.index),
    )
    specified = MODELS[model](chosen) if step is None else Walk(chosen, step)
    ended = chosen.polls["end_date"]
    dates = pd.date_range(ended.min(), election or last or ended.max())
    if (dates[-1] - ended.max()).days > LONGEST_PROJECTION:
        raise ForecastError(f"{dates[-1].date()} is over five years after the last poll. Choose an earlier day.")

    random, layout = np.random.default_rng(seed), _layout(chosen, specified, dates)
    n_draws = 4_000 if len(dates) * specified.width < 5_000 else 1_000
    latent = infer(specified, layout, n_draws, random)
    noise = random.standard_normal((n_draws, len(specified.options)))
    return Trend(model, specified, chosen, dates, latent, election, error, noise)


def _layout(chosen: Field, model: TrendModel, dates: pd.DatetimeIndex) -> Layout:
    """Each poll reads the mean of the path over the middle days of its fieldwork, interpolated between knots."""
    first, last = ((chosen.polls[name] - dates[0]).dt.days.to_numpy() for name in ("start_date", "end_date"))
    length = np.minimum(last - first + 1, model.field_days)
    first = last if model.field_days == 1 else (first + last + 1 - length) // 2
    poll = np.repeat(np.arange(len(first)), length)
    day = np.maximum(first[poll] + np.arange(len(poll)) - (length.cumsum() - length)[poll], 0)
    knot, part = np.divmod(day, model.days_per_knot)
    shares = np.concatenate([1 - part / model.days_per_knot, part / model.days_per_knot]) / np.tile(length[poll], 2)
    shape = (len(first), (len(dates) - 1) // model.days_per_knot + 2)
    weights = sparse.csr_array((shares, (np.tile(poll, 2), np.concatenate([knot, knot + 1]))), shape=shape)
    weights.eliminate_zeros()
    pollster, names = pd.factorize(chosen.polls["pollster"], sort=True)
    if (shape[1] + len(names)) * len(names) * model.width**2 > MOST_CELLS:
        raise ForecastError(
            f"Days × pollsters × options² is limited to {MOST_CELLS:,}. Give --start, or fewer --options."
        )
    return Layout(weights, pollster, model.width)
