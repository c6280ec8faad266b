"""From draws of the latent path to draws of the shares, and their summaries."""

from dataclasses import dataclass

import numpy as np

from forecast.components.terms import Array
from forecast.trends.laplace import Latent
from forecast.trends.models import TrendModel

QUANTILES = {"p2.5": 0.025, "p97.5": 0.975, "p10": 0.1, "p90": 0.9}
SUMMARY = ["mean", "sd", *QUANTILES]
AT_ONCE = 200_000  # numbers, so few that they stay in the processor's cache


@dataclass(frozen=True, eq=False)
class ShareDraws:
    """Days are counted from the first poll's last day, and shares are in percent."""

    model: TrendModel
    latent: Latent

    def on(self, days: Array, house: Array | float = 0.0) -> Array:
        """By day, option and draw, as the average pollster would find them, or one with this `house` effect."""
        knot, past = np.divmod(days, self.model.days_per_knot)
        eta = self.latent.path[knot] + house
        if past.any():
            part = (past / self.model.days_per_knot).astype(np.float32)[:, None, None]
            eta += part * (self.latent.path[knot + 1] - self.latent.path[knot])
        return 100 * self.model.shares(eta, self.model.lineup.on(self.model.day[0] + days)[:, :, None])

    def daily(self, n_days: int) -> Array:
        """The summary of each day and option."""
        days, step = np.arange(n_days), max(1, AT_ONCE // self.latent.path[0].size)
        return np.concatenate([summary(self.on(part)) for part in np.split(days, days[step::step])])

    def house_effects(self, last_days: Array) -> Array:
        """By pollster, option and draw: the points that each adds, at the shares of the day of its last poll."""
        return self.on(last_days, self.latent.houses) - self.on(last_days)


def summary(draws: Array) -> Array:
    """The last axis holds the draws, and then the figures of SUMMARY."""
    ordered = np.sort(draws)
    quantiles = [ordered[..., round(p * (draws.shape[-1] - 1))] for p in QUANTILES.values()]
    return np.stack([ordered.mean(axis=-1), ordered.std(axis=-1), *quantiles], axis=-1, dtype=float)
