"""Shares that move with no poll to say where: after the last poll, and between the polls and the vote.

Voters are reshuffled at random, so the new shares are `Dirichlet(shares / spread)`. Each option keeps its mean, and of
two options the larger always has the better chances. For a small `spread`, a share `p` has variance `spread p (1 - p)`,
as under the standard model's logits. Over a long time their skew would hand the leader's votes to the smallest.
"""

import numpy as np

from forecast.components.terms import Array

N_STEPS = 24  # days at which a projection is drawn; it is linear between them


def reshuffled(shares: Array, spreads: Array, random: np.random.Generator) -> Array:
    """From `shares` (option, draw) of 1 and rising `spreads` (step, draw), the shares by step, option and draw."""
    # Gamma variables add up, so each step is built on the one after it, and a draw is one path through them all.
    gains = -np.diff(1 / spreads, axis=0, append=0)
    parts = random.standard_gamma(shares * gains[:, None])[::-1].cumsum(axis=0)[::-1] + 1e-30 * shares
    return _centred(parts / parts.sum(axis=1, keepdims=True), shares)


def _centred(moved: Array, shares: Array) -> Array:
    """Takes the draws' own noise out of their means, which are known."""
    for _ in range(4):
        moved *= shares.mean(axis=1, keepdims=True) / np.maximum(moved.mean(axis=2, keepdims=True), 1e-30)
        moved /= moved.sum(axis=1, keepdims=True)
    return moved


def projected(shares: Array, is_rest: Array, drifts: Array, days: Array, random: np.random.Generator) -> Array:
    """The shares so many `days` on. `drifts` (2, draw) are the daily spreads of the named options and of the rest.

    The rest moves against the named options together, and those share out what it leaves.
    """
    rest, days = shares[is_rest].sum(axis=0), days[:, None]
    named = np.maximum(shares[~is_rest].sum(axis=0), 1e-9)
    split = reshuffled(np.stack([named, rest]), days * (drifts[0] * rest + drifts[1] * named), random)
    moved = np.empty((len(days), *shares.shape))
    moved[:, ~is_rest] = split[:, :1] * reshuffled(shares[~is_rest] / named, days * drifts[0] / named, random)
    moved[:, is_rest] = split[:, 1:]
    return _centred(moved, shares)


def steps(n_days: int) -> Array:
    """Days from 1 to `n_days`, closest together at first, where the range widens fastest."""
    return np.unique(np.ceil(n_days * (np.arange(1, N_STEPS + 1) / N_STEPS) ** 2))
