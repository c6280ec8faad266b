"""The three trend models: each one's likelihood, its priors, and how its coordinates become shares."""

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from forecast.components.terms import Array
from forecast.errors import ForecastError
from forecast.trends.banded import Prior
from forecast.trends.field import REST, Field

# An option did not stand at one end of the span if no poll lists it there for this many days, or if its absence
# from several pollsters' polls would be less likely than this, at the rate at which it is otherwise asked.
ABSENCE = 180
UNLIKELY = 0.001


class TrendModel(ABC):
    """`counts` and `asked` are polls by options. `lifetime` has each option's first and last day."""

    start: Array  # where the search for the hyperparameters begins
    field_days = 1  # how many days of a poll's field period are averaged

    def __init__(self, shares: pd.DataFrame, field: Field) -> None:
        self.options = list(shares.columns)
        self.size = field.polls["size"].to_numpy()
        self.asked = shares.notna().to_numpy()
        self.counts = shares.fillna(0).to_numpy() * self.size[:, None] / 100
        self.lifetime = _lifetimes(shares, field)
        self.width = len(self.options)
        # Over long spans with many options the path is linear between knots, up to a week apart.
        days = (field.polls["end_date"].max() - field.polls["end_date"].min()).days
        self.days_per_knot = int(np.clip(np.ceil(days * self.width**2 / 10_000), 1, 7))

    @abstractmethod
    def prior(self, hyper: Array) -> tuple[Prior, float]:
        """The latent prior at these unconstrained hyperparameters, and their own log prior density."""

    def shares(self, eta: Array, standing: Array) -> Array:
        """The options' shares of 1, along the last axis. Those that are not `standing` get none."""
        return softmax(np.where(standing, eta, -np.inf), axis=-1)

    def first_guess(self) -> Array:
        logs = np.log(self.counts + 0.5)
        return logs - logs.mean(axis=1, keepdims=True, where=self.asked)

    def log_likelihood(self, eta: Array) -> Array:
        """Each poll's: multinomial over the options that it asked."""
        return (self.counts * np.log(np.maximum(self.shares(eta, self.asked), 1e-300))).sum(axis=-1)

    def derivatives(self, eta: Array) -> tuple[Array, Array]:
        """The gradient of that, and minus its Hessian."""
        p, n = self.shares(eta, self.asked)[:, : self.width], self.counts.sum(axis=1, keepdims=True)
        curvature = n[:, :, None] * (p[:, :, None] * (np.eye(self.width) - p[:, None, :]))
        return self.counts[:, : self.width] - n * p, curvature


class Standard(TrendModel):
    """Every option has a logit of its own, so none is special and their order cannot matter.

    A small option's logit moves more, with variance inverse to its share, as in a random reshuffle of voters.
    The hyperparameters are the logs of the drift, house and poll standard deviations, and the same for the rest.
    """

    field_days = 14
    # Log-normal priors. At even shares 0.01 on each logit is 0.7 point of margin.
    start = np.log([0.004, 0.025, 0.015, 0.006, 0.1, 0.06])
    DOUBT = 1.0

    def __init__(self, field: Field) -> None:
        shares = _with_rest(field)
        super().__init__(shares, field)
        self.is_rest = shares.columns == REST
        self.looseness = np.sqrt(0.5 / np.clip(shares.mean().to_numpy() / 100, 0.01, 0.5))

    def prior(self, hyper: Array) -> tuple[Prior, float]:
        drift, house, poll = (self.looseness * np.exp(np.where(self.is_rest, hyper[3:, None], hyper[:3, None]))) ** 2
        step, ones = drift * self.days_per_knot, np.ones(self.width)
        latent = Prior(ones, step, step, 0 * ones, 9 * ones, np.diag(house), np.diag(poll))
        return latent, float(-0.5 * np.sum(((hyper - self.start) / self.DOUBT) ** 2))


class Trangucci(TrendModel):
    """Rob Trangucci's model of two candidates against the rest, with its published priors.

    The hyperparameters are chosen to make their posterior nearly normal: the logits of the AR coefficients, the
    fourth roots of the innovation variances, and for the house effects and then the poll effects the first's
    log standard deviation, the second's slope on it, and the log of what that leaves. Densities include the Jacobians.
    """

    start = np.array([0, 0, 2, 2, -1, 9, -2, -1.5, 9, -2.5])

    def __init__(self, field: Field) -> None:
        usual = field.shares.sum().nlargest(2).index
        pair = field.shares[[name for name in field.shares if name in usual]]
        if pair.isna().any(axis=None):
            raise ForecastError("The trangucci model needs both candidates in every poll. Name them with --matchup.")
        super().__init__(pair.assign(**{REST: 0.0}), field)
        self.counts = np.floor(self.counts + 1e-9)
        self.counts[:, 2] = np.maximum(np.round(self.size) - self.counts.sum(axis=1), 0)
        self.width, self.days_per_knot = 2, 1

    def prior(self, hyper: Array) -> tuple[Prior, float]:
        rho, root = expit(hyper[:2]), np.maximum(hyper[2:4], 1e-3) / 10
        variance = root**4
        density = 5 * np.log(rho * (1 - rho)).sum() + np.sum(3 * np.log(root) - variance**2 / 2)
        covariances = []
        for log_first, tenfold_slope, log_left in hyper[4:].reshape(2, 3):
            factor = np.array([[1, 0], [tenfold_slope / 10, 0]]) * np.exp(log_first) + np.diag([0, np.exp(log_left)])
            covariances.append(covariance := factor @ factor.T)
            density += 2 * log_first + 4 * log_left - 2 * np.log(covariance[1, 1]) - covariance.trace() / 2
        house, poll = covariances
        latent = Prior(rho, variance, variance / (1 - rho**2), np.array([1.2, 1.0]), np.full(2, 0.09), house, poll)
        return latent, float(density)

    def shares(self, eta: Array, standing: Array) -> Array:
        return softmax(np.concatenate([eta, np.zeros_like(eta[..., :1])], axis=-1), axis=-1)

    def first_guess(self) -> Array:
        return np.log((self.counts[:, :2] + 1) / (self.counts[:, 2:] + 5))


class Walk(TrendModel):
    """Each share is a Gaussian random walk with a daily `step`, in points, seen through sampling error alone."""

    start = np.zeros(0)
    STEP = 0.25

    def __init__(self, field: Field, step: float = STEP) -> None:
        if not 0 < step <= 10:
            raise ForecastError(f"The daily step is {step} points. Choose one above 0 and up to 10.")
        super().__init__(field.shares.assign(**{REST: field.rest}) if field.rest.any() else field.shares, field)
        self.step, self.observed = step / 100, self.counts / self.size[:, None]
        p = np.clip(self.observed, 0.01, 0.99)
        self.precision = self.asked * self.size[:, None] / (p * (1 - p))

    def prior(self, hyper: Array) -> tuple[Prior, float]:
        ones, nothing = np.ones(self.width), 1e-12 * np.eye(self.width)
        step = self.step**2 * self.days_per_knot * ones
        return Prior(ones, step, step, ones / self.width, ones, nothing, nothing), 0.0

    def shares(self, eta: Array, standing: Array) -> Array:
        positive = np.maximum(eta, 1e-6) * standing
        return positive / positive.sum(axis=-1, keepdims=True)

    def first_guess(self) -> Array:
        return self.observed

    def log_likelihood(self, eta: Array) -> Array:
        return -0.5 * (self.precision * (eta - self.observed) ** 2).sum(axis=-1)

    def derivatives(self, eta: Array) -> tuple[Array, Array]:
        return self.precision * (self.observed - eta), self.precision[:, :, None] * np.eye(self.width)


def _lifetimes(shares: pd.DataFrame, field: Field) -> Array:
    day = field.polls["end_date"].to_numpy("datetime64[D]").astype(int)
    pollster = field.polls["pollster"].to_numpy()
    spans = np.tile([-np.inf, np.inf], (shares.shape[1], 1))
    for k, asked in enumerate(shares.notna().to_numpy().T):
        first, last = day[asked].min(), day[asked].max()
        skipped = 1 - (asked.sum() + 1) / (((first <= day) & (day <= last)).sum() + 2)
        for end, (edge, beyond) in enumerate(((first, day < first), (last, day > last))):
            unlikely = skipped ** beyond.sum() < UNLIKELY and len(set(pollster[beyond])) >= min(len(set(pollster)), 3)
            if shares.columns[k] != REST and (unlikely or np.abs(day[beyond] - edge).max(initial=0) >= ABSENCE):
                spans[k, end] = edge
    return spans


def _with_rest(field: Field) -> pd.DataFrame:
    """The shares in order of name, then the rest, which is blank where a poll cannot measure it.

    That is so if the poll skips an option that stood then, or forces a choice where most polls do not.
    """
    shares, rest = field.shares.sort_index(axis=1), field.rest
    day, lifetime = (field.polls["end_date"].to_numpy("datetime64[D]").astype(int)[:, None], _lifetimes(shares, field))
    rest = rest.mask((shares.isna() & (lifetime[:, 0] <= day) & (day <= lifetime[:, 1])).any(axis=1))
    usual = rest.quantile(0.75)
    if not usual > 0.25:
        return shares
    return shares.assign(**{REST: rest.mask((usual >= 4) & (rest <= min(usual / 4, 2.5)))})
