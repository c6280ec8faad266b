"""From draws of the latent path to draws of the shares, and their summaries."""

from dataclasses import dataclass

import numpy as np

from forecast.components.terms import Array
from forecast.trends.laplace import Latent
from forecast.trends.models import Standard, TrendModel
from forecast.trends.projection import projected, steps

QUANTILES = {"p2.5": 0.025, "p97.5": 0.975, "p10": 0.1, "p90": 0.9}
SUMMARY = ["mean", "sd", *QUANTILES]
AT_ONCE = 200_000  # numbers, so few that they stay in the processor's cache


@dataclass(frozen=True, eq=False)
class ShareDraws:
    """Days are counted from the first poll's last day, and shares are in percent.

    From the first of `later_days` on, the shares lie between those of `later` (day, option, draw), not on the path.
    """

    model: TrendModel
    latent: Latent
    later_days: Array | None = None
    later: Array | None = None

    def on(self, days: Array) -> Array:
        """By day, option and draw, as the average pollster would find them. The days are in order."""
        if self.later is None or self.later_days is None or days[-1] <= self.later_days[0]:
            return self._on_path(days)
        polled = days <= self.later_days[0]
        place = np.interp(days[~polled], self.later_days, np.arange(len(self.later_days)))
        step = np.ceil(place).astype(int)
        short = (step - place).astype(np.float32)[:, None, None]
        between = (1 - short) * self.later[step] + short * self.later[step - 1]
        return np.concatenate([self._on_path(days[polled]), between]) if polled.any() else between

    def _on_path(self, days: Array, house: Array | float = 0.0) -> Array:
        knot, past = np.divmod(days, self.model.days_per_knot)
        eta = self.latent.path[knot] + house
        if past.any():
            part = (past / self.model.days_per_knot).astype(np.float32)[:, None, None]
            eta += part * (self.latent.path[knot + 1] - self.latent.path[knot])
        return 100 * self.model.shares(eta, self.model.lineup.on(self.model.day[0] + days)[:, :, None])

    def daily(self, n_days: int) -> Array:
        """The summary of each day and option."""
        return np.concatenate([summary(self.on(part)) for part in self._in_parts(n_days)])

    def daily_lead(self, n_days: int, option: int, over: int) -> Array:
        """The summary of one option's lead over another, on each day."""
        return np.concatenate([summary(d[:, option] - d[:, over]) for d in map(self.on, self._in_parts(n_days))])

    def _in_parts(self, n_days: int) -> list[Array]:
        days, step = np.arange(n_days), max(1, AT_ONCE // self.latent.path[0].size)
        return np.split(days, days[step::step])

    def house_effects(self, last_days: Array) -> Array:
        """By pollster, option and draw: the points that each adds, at the shares of the day of its last poll."""
        return self._on_path(last_days, self.latent.houses) - self._on_path(last_days)


def standard_shares(model: Standard, latent: Latent, n_days: int, random: np.random.Generator) -> ShareDraws:
    """The standard model's path ends with its polls, and the rest of its `n_days` are projected from there."""
    offset = model.rest_offset(latent.path, latent.weights)
    latent.path[:, -1] += offset
    latent.houses[:, -1] -= offset
    polled, last = ShareDraws(model, latent), np.ptp(model.day)
    if last == n_days - 1:
        return polled
    now, days = polled.on(np.array([last])), steps(n_days - 1 - last)
    later = projected(now[0] / 100, model.toward_rest > 0, model.drifts(latent.hyper), days, random)
    return ShareDraws(model, latent, last + np.append(0, days), np.concatenate([now, 100 * later], dtype=np.float32))


def summary(draws: Array) -> Array:
    """The last axis holds the draws, and then the figures of SUMMARY."""
    ordered = np.sort(draws)
    quantiles = [ordered[..., round(p * (draws.shape[-1] - 1))] for p in QUANTILES.values()]
    return np.stack([ordered.mean(axis=-1), ordered.std(axis=-1), *quantiles], axis=-1, dtype=float)
