"""How a simulation decides each contested race, and so which errors it must draw."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.results.latent import Latent
from forecast.results.odds import LEAST_CHANCE, Odds
from forecast.results.updating import Update


@dataclass(frozen=True, eq=False)
class Roles:
    """Each array holds positions among the contested races."""

    odds: Odds
    latent: Latent
    update: Update

    @cached_property
    def forecast(self) -> Array:
        """The races that the model forecasts."""
        return np.flatnonzero(~np.isnan(self.odds.mean))

    @cached_property
    def called(self) -> Array:
        return np.flatnonzero(self.update.winner[: len(self.odds.mean)] != "")

    @cached_property
    def final(self) -> Array:
        """The races whose margin is known exactly."""
        return np.flatnonzero(~np.isnan(self.update.final))

    @cached_property
    def sums(self) -> Array:
        """The sums that are computed from their parts, since nothing is known of them directly."""
        return self.latent.sums[~self.update.observed[self.latent.sums]]

    @cached_property
    def safe(self) -> Array:
        """The races at the least chance, which are lost only by accident."""
        safe = np.flatnonzero(np.isin(self.odds.p_side, (LEAST_CHANCE, 1 - LEAST_CHANCE)))
        return np.setdiff1d(safe, [*self.sums, *self.parts(self.sums)])

    @cached_property
    def by_margin(self) -> Array:
        """The races that need their margin: sums, runoffs, and final margins with no call."""
        needing = [*self.sums, *self.odds.runoffs, *np.setdiff1d(self.final, self.called)]
        return np.setdiff1d(np.intersect1d(needing, self.forecast), self.safe).astype(int)

    @cached_property
    def by_threshold(self) -> Array:
        """The rest, whose error alone decides them."""
        return np.setdiff1d(self.forecast, [*self.by_margin, *self.safe, *self.called])

    def parts(self, races: Array) -> Array:
        """The races, with the parts of the sums among them in those sums' place."""
        sums = np.intersect1d(races, self.sums)
        return np.union1d(np.setdiff1d(races, sums), self.latent.solved.known.weights[sums].indices).astype(int)

    @cached_property
    def _drawn(self) -> Array:
        return np.setdiff1d(self.forecast, [*self.final, *self.sums])

    @cached_property
    def deciding(self) -> Array:
        """The races whose errors the winners need."""
        binding = self.update.errors.stepped[self.update.errors.binding]
        return np.intersect1d(self._drawn, np.concatenate([self.by_threshold, self.parts(self.by_margin), binding]))

    @cached_property
    def order(self) -> Array:
        """The races whose errors are drawn, with the deciding ones first.

        A Cholesky root is triangular, so those can be drawn without the safe seats, which are most of the House.
        """
        return np.concatenate([self.deciding, np.setdiff1d(self._drawn, self.deciding)])

    @cached_property
    def position(self) -> Array:
        """Each race's in that order, or -1."""
        return pd.Index(self.order).get_indexer(np.arange(len(self.odds.mean)))
