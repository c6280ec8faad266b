"""Making a forecast from a snapshot and a fit, once the settings are checked."""

from collections.abc import Iterable

from forecast.elections.election import Snapshot
from forecast.errors import ForecastError, no_such
from forecast.models.fit import Fit
from forecast.results.prediction import DRAWS, Forecast, Reread

MOST_DRAWS = 1_000_000


def predict(
    snapshot: Snapshot,
    fit: Fit,
    *,
    offices: Iterable[str] | str = (),
    draws: int = DRAWS,
    seed: int = 0,
    reread: Reread | None = None,
) -> Forecast:
    """The forecast of an election from what was public on one day, by a fit on earlier elections.

    Parameters
    ----------
    snapshot : the election as of that day, from `Election.as_of`.
    fit : from `fit_model`, `load_fit` or `shipped_fit`.
    offices : the offices to show; by default all.
    draws, seed : how many elections to simulate, and the seed that makes them repeatable.
    reread : gives the snapshot of an earlier day, where that is not simply `snapshot.earlier(day)`.

    Examples
    --------
    >>> from forecast import fit_model, load_model
    >>> from historical_data import simulated_history
    >>> *past, election = simulated_history([2020, 2022], house_seats=20)
    >>> result = predict(election.as_of("2022-10-01"), fit_model(load_model("standard"), past), offices="house")
    >>> len(result.races)
    20
    """
    chosen = ((offices,) if isinstance(offices, str) else tuple(offices)) or tuple(snapshot.offices)
    if unknown := set(chosen) - set(snapshot.offices):
        raise no_such("office", unknown.pop(), snapshot.offices, kind="unknown_office")
    if not 100 <= draws <= MOST_DRAWS:
        raise ForecastError(
            "bad_draws",
            "{draws:,} draws were asked for.",
            remedy="Choose from 100 to {most_draws:,}.",
            draws=draws,
            most_draws=MOST_DRAWS,
        )
    if seed < 0:
        raise ForecastError("bad_seed", "The seed is {seed}.", remedy="Give a whole number from 0 up.", seed=seed)
    if snapshot.as_of <= fit.seen_until and fit.through < snapshot.cycle:
        raise ForecastError(
            "fit_has_seen",
            "The model is fitted on the election of {through}, with figures up to {seen_until}.",
            remedy="Choose an as-of date after it.",
            through=fit.through,
            seen_until=fit.seen_until,
        )
    forecast = Forecast(snapshot, fit, chosen, int(draws), int(seed), reread=reread)
    _ = forecast.posterior  # so that a fit which cannot be used is refused here
    return forecast
