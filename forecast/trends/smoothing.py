"""From poll files to a fitted trend."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from forecast.components.terms import Array
from forecast.elections.election import Day, as_date
from forecast.errors import ForecastError, no_such
from forecast.models import shipped
from forecast.readers.arguments import Names, as_names
from forecast.readers.cells import values
from forecast.readers.polls.sheet import Sources, read_polls
from forecast.trends.field import Field, field
from forecast.trends.laplace import infer
from forecast.trends.layout import Layout
from forecast.trends.models import RandomWalk, Standard, Trangucci, TrendModel
from forecast.trends.result import Trend
from forecast.trends.shares import ShareDraws, standard_shares

MODELS = {"standard": Standard, "trangucci": Trangucci, "walk": RandomWalk}
LONGEST_PROJECTION = 5 * 366  # days
PRIMARY_ERROR = 10.5  # points that a primary's polls miss by together, as benchmarks/trends.py measures it


def trend(
    polls: Sources,
    *,
    model: str = "standard",
    options: Names = (),
    matchup: Names = (),
    start: Day | None = None,
    end: Day | None = None,
    election_date: Day | None = None,
    step: float | None = None,
    polling_error: float | None = None,
    office: str | None = None,
    state: str | None = None,
    district: int | None = None,
    cycle: int | None = None,
    primary: str | None = None,
    columns: Mapping[str, str] | None = None,
    date_order: str | None = None,
    title: str | None = None,
    seed: int = 0,
) -> Trend:
    """A daily average of the polls that ended from `start` to `end`, projected to `election_date` if given.

    Parameters
    ----------
    polls : path, DataFrame, or a list of them
        Polls of any candidates or parties, or of approval, in any layout that the reader takes.
    model : {"standard", "trangucci", "walk"}
        The default learns how fast opinion moves, and how much pollsters and polls differ.
    options : str or list of str
        The candidates or parties to show, by default all. The others make `Other`.
    matchup : str or list of str
        Those that a question must ask, by default the two with the most support.
    start, end : date or str, optional
        Only the polls that ended on these days or between them are used.
    election_date : date or str, optional
        The day to which the trend is projected.
    step : float, optional
        The `walk` model's daily step, in points.
    polling_error : float, optional
        The standard deviation of the error that all polls share, in points of a two-way margin. The default is
        fitted on US elections, and is larger for a primary.
    office, state, district, cycle : optional
        These pick one contest from a file of many.
    primary : str, optional
        The party whose primary to follow, where the file has polls of other contests too.
    columns : dict, optional
        Which of the file's columns is which, such as `{"pollster": "Firm"}`.
    date_order : {"mdy", "dmy"}, optional
        Whether 03/04 is month first or day first, where the file does not show it.
    title : str, optional
        The contest's name in the report and its charts. By default it is named from the polls.
    seed : int
        The seed of the draws.

    Examples
    --------
    >>> import pandas as pd
    >>> from forecast import trend
    >>> polls = pd.DataFrame({"pollster": ["Alder", "Birch"], "date": "2028-05-01", "Red": 50, "Blue": 40})
    >>> result = trend(polls, election_date="2028-06-15")
    >>> result.standings()["option"].tolist(), result.chance_of_lead("Red") > 0.9
    (['Red', 'Blue', 'Other'], True)
    """
    if model not in MODELS:
        raise no_such("trend model", model, MODELS, kind="unknown_model")
    if step is not None and model != "walk":
        raise ForecastError(
            "conflicting_options",
            "Only the walk model takes a daily step; the others learn theirs.",
            remedy="Add --model walk.",
        )
    if polling_error is not None and not 0 < float(polling_error) <= 30:
        raise ForecastError(
            "bad_setting",
            "The shared polling error is {error} points.",
            remedy="Choose one above 0 and up to 30.",
            error=float(polling_error),
        )
    first, last, election = (None if day is None else as_date(day) for day in (start, end, election_date))
    district, cycle = (None if number is None else int(number) for number in (district, cycle))
    sheet = read_polls(
        polls,
        columns=columns,
        office=office,
        state=state,
        cycle=cycle or (election.year if election else None),
        date_order=date_order,
    )
    seat = {"office": office and values.office(office), "state": state and values.state(state), "district": district}
    seat |= {"cycle": cycle} if sheet.questions["cycle"].notna().any() else {}
    chosen = field(
        sheet,
        options=as_names(options),
        matchup=as_names(matchup),
        seat={name: value for name, value in seat.items() if value},
        primary=primary or "",
        start=first,
        end=min(filter(None, (last, election)), default=None),
        rated=list(shipped.shipped_fit().pollsters.index),
    )
    usual_error = PRIMARY_ERROR if "primary" in chosen.contest else shipped.polling_error()
    error = float(polling_error or usual_error)
    specified = MODELS[model](chosen) if step is None else RandomWalk(chosen, float(step))
    ended = chosen.polls["end_date"]
    dates = pd.date_range(ended.min(), election or last or ended.max())
    if (dates[-1] - ended.max()).days > LONGEST_PROJECTION:
        raise ForecastError(
            "day_too_late",
            "{day} is over five years after the last poll.",
            remedy="Choose an earlier day.",
            day=dates[-1].date(),
        )

    # The standard model is fitted to the days of its polls alone, so that no later day can change it.
    fitted = dates[dates <= ended.max()] if isinstance(specified, Standard) else dates
    random, layout = np.random.default_rng(int(seed)), _layout(chosen, specified, fitted)
    n_draws = 4_000 if len(fitted) * specified.width < 5_000 else 1_000
    order = random.permutation(n_draws)
    latent = infer(specified, layout, n_draws, random)
    if isinstance(specified, Standard):
        shares = standard_shares(specified, latent, len(dates), random)
    else:
        shares = ShareDraws(specified, latent)
    return Trend(
        model, title or "", chosen, dates, shares, None if chosen.approval else election, error, int(seed), order
    )


def _layout(chosen: Field, model: TrendModel, dates: pd.DatetimeIndex) -> Layout:
    n_knots = (len(dates) - 1) // model.days_per_knot + 2
    pollster, names = pd.factorize(chosen.polls["pollster"], sort=True)
    _refuse_too_large(len(pollster), len(names), n_knots, model.width)
    first, last = ((chosen.polls[name] - dates[0]).dt.days.to_numpy() for name in ("start_date", "end_date"))
    return Layout(_field_averages(first, last, model, n_knots), pollster, model.width, model.jumps(n_knots))


def _refuse_too_large(n_polls: int, n_pollsters: int, n_knots: int, n_options: int) -> None:
    """These limits keep a fit within 1 GB and a minute or two."""
    sizes = {
        "pollsters × options": (n_pollsters * n_options, 2_000),
        "(days + pollsters) × pollsters × options²": ((n_knots + n_pollsters) * n_pollsters * n_options**2, 8_000_000),
        "polls × options²": (n_polls * n_options**2, 4_000_000),
    }
    for name, (size, limit) in sizes.items():
        if size > limit:
            raise ForecastError(
                "past_limit",
                "A trend is limited to {limit:,} for {name}, and this one has {size:,}, with {n_polls:,} polls by "
                "{n_pollsters:,} pollsters.",
                remedy="Give --start or fewer --options, or leave out the rarest pollsters.",
                limit=limit,
                name=name,
                size=size,
                n_polls=n_polls,
                n_pollsters=n_pollsters,
            )


def _field_averages(first: Array, last: Array, model: TrendModel, n_knots: int) -> sparse.csr_array:
    """Polls by knots. Each reads the mean of the path over the middle days of its fieldwork, between knots linearly."""
    length = np.minimum(last - first + 1, model.field_days)
    first = last if model.field_days == 1 else (first + last + 1 - length) // 2
    poll, days_in = np.nonzero(np.arange(model.field_days) < length[:, None])
    knot, past = np.divmod(np.maximum(first[poll] + days_in, 0), model.days_per_knot)
    part = past / model.days_per_knot
    parts = np.concatenate([1 - part, part]) / np.tile(length[poll], 2)
    averages = sparse.csr_array((parts, (np.tile(poll, 2), np.concatenate([knot, knot + 1]))), (len(first), n_knots))
    averages.eliminate_zeros()
    return averages
