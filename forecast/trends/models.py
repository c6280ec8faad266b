"""The three trend models: each one's likelihood, its priors, and how its coordinates become shares."""

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd
from scipy.special import expit, logit, softmax

from forecast.components.terms import Array
from forecast.errors import ForecastError
from forecast.trends.banded import Prior
from forecast.trends.field import REST, Field
from forecast.trends.lineup import Lineup, day_numbers, rest_around, with_rest


class TrendModel(ABC):
    """`counts` and `asked` are polls by options.

    `df` is each poll's degrees of freedom, and `named_df` the same without the rest.
    """

    start: Array  # where the search for the hyperparameters begins
    field_days = 1  # how many days of a poll's field period are averaged

    def __init__(self, shares: pd.DataFrame, lineup: Lineup, field: Field) -> None:
        self.percents, self.lineup = shares, lineup
        self.options = list(shares.columns)
        self.day = day_numbers(field.polls["end_date"])
        self.size = field.polls["size"].to_numpy()
        self.asked = shares.notna().to_numpy()
        self.df = np.maximum(self.asked.sum(axis=1) - 1, 1)
        self.named_df = np.maximum(self.asked[:, shares.columns != REST].sum(axis=1) - 1, 1)
        self.counts = shares.fillna(0).to_numpy() * self.size[:, None] / 100
        self.width = len(self.options)
        self.toward_rest = (shares.columns == REST).astype(float)  # the step that adds 1 to the rest's logit
        # Over long spans with many options the path is linear between knots, up to a week apart.
        self.days_per_knot = int(np.clip(np.ceil(np.ptp(self.day) * self.width**2 / 10_000), 1, 7))

    @abstractmethod
    def prior(self, hyper: Array) -> tuple[Prior, float]:
        """The latent prior at these unconstrained hyperparameters, and their own log prior density."""

    def shares(self, eta: Array, standing: Array) -> Array:
        """The options' shares of 1, along the second axis. Those that are not `standing` get none."""
        return softmax(np.where(standing, eta, -np.inf), axis=1)

    def jumps(self, n_knots: int) -> Array:
        """A further variance for each step and coordinate: the square of the rest's jump where the line-up changes."""
        variances = np.zeros((n_knots - 1, self.width))
        for change in self.lineup.changes if REST in self.options else ():
            if around := rest_around(change, self.percents[REST], self.day):
                step = (change - 1 - self.day[0]) // self.days_per_knot
                variances[step, -1] += self.distance(*around) ** 2
        return variances

    def distance(self, share: float, other: float) -> float:
        """How far a coordinate moves between two shares, which are in percent."""
        return np.log((other + 0.1) / (share + 0.1))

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
    # The medians of log-normal priors, each with a standard deviation of 1.
    # At even shares 0.01 on each logit is 0.7 point of margin.
    start = np.log([0.004, 0.025, 0.015, 0.006, 0.1, 0.06])

    def __init__(self, field: Field) -> None:
        shares, lineup = with_rest(field.shares.sort_index(axis=1), field, forced_choices=False)
        super().__init__(shares, lineup, field)
        self.pollster = field.polls["pollster"].to_numpy()
        self.scale = np.sqrt(0.5 / np.clip(shares.mean().to_numpy() / 100, 0.01, 0.5))

    def prior(self, hyper: Array) -> tuple[Prior, float]:
        log_sds = np.where(self.toward_rest, hyper[3:, None], hyper[:3, None])
        drift, house, poll = (self.scale * np.exp(log_sds)) ** 2
        step, ones = drift * self.days_per_knot, np.ones(self.width)
        latent = Prior(ones, step, step, 0 * ones, 9 * ones, np.diag(house), np.diag(poll))
        return latent, float(-0.5 * np.sum((hyper - self.start) ** 2))

    def drifts(self, hyper: Array) -> Array:
        """For each draw of the hyperparameters, the daily variance of a logit times its share: named, and the rest."""
        return 0.5 * np.exp(2 * hyper[:, [0, 3]].T)

    def rest_offset(self, path: Array, weights: Array) -> float:
        """What to add to the rest's logit, so that its share is the mean of the pollsters' and not of their logits.

        One firm may find 0.1% for it where another finds 1%, and the mean logit then lies far below the mean share.
        """
        if REST not in self.options:
            return 0.0
        knot = np.round((self.day - self.day[0]) / self.days_per_knot).astype(int)
        draws = path[knot, :, :: 1 + self.asked.size // 1_000]  # many polls need few
        polls = pd.DataFrame({"fitted": self.shares(draws, self.asked[:, :, None])[:, -1].mean(axis=1), "polls": 1.0})
        polls["found"] = self.counts[:, -1] / self.counts.sum(axis=1).clip(min=1e-9)
        firms = polls.mul(weights * self.asked[:, -1], axis=0).groupby(self.pollster).sum().query("fitted > 0")
        fitted = firms["fitted"].sum() / firms["polls"].sum()
        found = fitted * np.average(firms["found"] / firms["fitted"], weights=firms["polls"].clip(upper=1))
        return float(logit(np.clip(found, fitted / 10, (1 + fitted) / 2)) - logit(fitted))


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
        if len(usual) < 2 or pair.isna().any(axis=None):
            raise ForecastError(
                "no_matchup",
                "The trangucci model needs two options that every poll asks.",
                remedy="Name them with --matchup.",
            )
        unchanging = Lineup(np.zeros(0, int), np.ones((1, 3), bool))
        super().__init__(pair.assign(**{REST: (100 - pair.sum(axis=1)).clip(lower=0)}), unchanging, field)
        self.counts = np.floor(self.counts + 1e-9)
        self.counts[:, 2] = np.maximum(np.round(self.size) - self.counts[:, :2].sum(axis=1), 0)
        self.width, self.days_per_knot, self.toward_rest = 2, 1, -np.ones(2)

    def prior(self, hyper: Array) -> tuple[Prior, float]:
        rho, root = expit(hyper[:2]), np.maximum(hyper[2:4], 1e-3) / 10
        variance = root**4
        log_prior = 5 * np.log(rho * (1 - rho)).sum() + np.sum(3 * np.log(root) - variance**2 / 2)
        covariances = []
        for log_first, tenfold_slope, log_left in hyper[4:].reshape(2, 3):
            first, slope = np.exp(2 * log_first), tenfold_slope / 10
            second = slope**2 * first + np.exp(2 * log_left)
            covariances.append(np.array([[first, slope * first], [slope * first, second]]))
            log_prior += 2 * log_first + 4 * log_left - 2 * np.log(second) - (first + second) / 2
        house, poll = covariances
        latent = Prior(rho, variance, variance / (1 - rho**2), np.array([1.2, 1.0]), np.full(2, 0.09), house, poll)
        return latent, float(log_prior)

    def shares(self, eta: Array, standing: Array) -> Array:
        return softmax(np.concatenate([eta, np.zeros_like(eta[:, :1])], axis=1), axis=1)

    def first_guess(self) -> Array:
        return np.log((self.counts[:, :2] + 1) / (self.counts[:, 2:] + 5))


class RandomWalk(TrendModel):
    """Each share is a Gaussian random walk with a daily `step`, in points, seen through sampling error alone."""

    start = np.zeros(0)
    STEP = 0.25

    def __init__(self, field: Field, step: float = STEP) -> None:
        if not 0 < step <= 10:
            raise ForecastError(
                "bad_setting", "The daily step is {step} points.", remedy="Choose one above 0 and up to 10.", step=step
            )
        super().__init__(*with_rest(field.shares, field, forced_choices=True), field)
        self.step, self.fractions = step / 100, self.counts / self.size[:, None]
        p = np.clip(self.fractions, 0.01, 0.99)
        usual = self.percents.mean().to_numpy() / 100
        self.toward_rest = (self.toward_rest - usual) * (self.toward_rest @ usual)
        self.precision = self.asked * self.size[:, None] / (p * (1 - p))

    def prior(self, hyper: Array) -> tuple[Prior, float]:
        ones, nothing = np.ones(self.width), 1e-12 * np.eye(self.width)
        step = self.step**2 * self.days_per_knot * ones
        return Prior(ones, step, step, ones / self.width, ones, nothing, nothing), 0.0

    def shares(self, eta: Array, standing: Array) -> Array:
        positive = np.maximum(eta, 1e-6) * standing
        return positive / positive.sum(axis=1, keepdims=True)

    def distance(self, share: float, other: float) -> float:
        return (other - share) / 100

    def first_guess(self) -> Array:
        return self.fractions

    def log_likelihood(self, eta: Array) -> Array:
        return -0.5 * (self.precision * (eta - self.fractions) ** 2).sum(axis=-1)

    def derivatives(self, eta: Array) -> tuple[Array, Array]:
        return self.precision * (self.fractions - eta), self.precision[:, :, None] * np.eye(self.width)
