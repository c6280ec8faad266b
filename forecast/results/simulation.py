"""Simulating a whole election, a batch of draws at a time. A batch depends only on the seed and its own number.

A draw takes one of the mixture's scales, and then all the races' errors at once:

    error = mean_k ± (F C_k^½ u + L^½ z)        u and z standard normal

The two signs make a mirrored pair, which halves the cost and centres the draws exactly. A race's margin rises with its
error, so the Democratic side wins where the error passes a threshold. Only sums and runoffs need their margins.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.elections.parties import ALL_SIDES, SIGN
from forecast.elections.states import NATION
from forecast.results.latent import Latent
from forecast.results.odds import LEAST_CHANCE, Odds
from forecast.results.roles import Roles
from forecast.results.updating import EXACT, Update

CODES = SIGN | {"OTHER": 0}
UNKNOWN = 2  # the winner of a race that the model does not forecast
BATCH = 2_000
# A runoff is drawn again up to this many times, until it has the winner for whom it was called.
RUNOFF_TRIES = 50


@dataclass(frozen=True, eq=False)
class Simulation:
    """`odds`, `latent` and `update` have a row for each contested race, in the order of `races`."""

    races: pd.DataFrame
    odds: Odds
    latent: Latent
    update: Update
    seed: int

    @cached_property
    def contested(self) -> Array:
        return np.flatnonzero(self.races["certain"].to_numpy() == "")

    def margins(self, batch: int, wanted: Array) -> Array:
        """November's margins in some of the contested races."""
        roles = self._roles
        n = roles.position[roles.parts(wanted)].max(initial=0) + 1
        return self._margins(self._errors(batch, max(n, len(roles.deciding))), wanted)

    def winners(self, batch: int) -> Array:
        """Each race's winner, as CODES."""
        random, called = np.random.default_rng([self.seed, batch, 1]), self._roles.called
        dem, rep, other = self._sides
        won = np.where(self._dem_side_wins(batch, random), dem, rep)
        for races in self._third_candidates:
            uniform = random.random(BATCH)
            won[races] = np.where(uniform < self.odds.p_third[races, None], other[races], won[races])
        won[np.isnan(self.odds.mean)] = UNKNOWN
        won[called] = _codes(self.update.winner[called])
        winners = np.repeat(_codes(self.races["certain"]), BATCH, axis=1)
        winners[self.contested] = won
        return winners

    def _errors(self, batch: int, n: int) -> Array:
        """Those of the first n races in the roles' `order`. They are in single precision, which halves the memory."""
        mixture, rows = self.update.errors.mixture, self._roles.order[:n]
        random, pairs = np.random.default_rng([self.seed, batch]), BATCH // 2
        k = random.choice(len(mixture.chances), pairs, p=mixture.chances)
        u = random.standard_normal((mixture.loadings.shape[1], pairs))
        z = random.standard_normal((n, pairs), dtype=np.float32)
        for component, root in enumerate(np.linalg.cholesky(mixture.factor_covariances)):
            u[:, k == component] = root @ u[:, k == component]
        spread = mixture.loadings[rows].astype(np.float32) @ u.astype(np.float32) + self._local_root[:n, :n] @ z
        mean = mixture.means[rows].astype(np.float32)[:, k]
        mirrored = np.stack([mean + spread, mean - spread], axis=2).reshape(n, BATCH)
        return self.update.errors.obeying(rows, mirrored)

    def _dem_side_wins(self, batch: int, random: np.random.Generator) -> Array:
        """Whether the Democratic side beats the Republican one, in each contested race and each draw."""
        roles = self._roles
        errors = self._errors(batch, len(roles.deciding))
        wins = np.repeat(self.odds.p_side[:, None] > 0.5, BATCH, axis=1)
        wins[roles.by_threshold] = errors[roles.position[roles.by_threshold]] > self._thresholds[:, None]

        margins = self._after_runoffs(self._margins(errors, roles.by_margin), random)
        toss = random.random(margins.shape) < 0.5
        wins[roles.by_margin] = np.where(margins == 0, toss, margins > 0)

        n_accidents = random.binomial(len(roles.safe) * BATCH, LEAST_CHANCE)
        accidents = random.choice(roles.safe, n_accidents), random.integers(BATCH, size=n_accidents)
        wins[accidents] = ~wins[accidents]
        return wins

    def _margins(self, errors: Array, wanted: Array) -> Array:
        """A margin is final, or follows from its error, or is the weighted sum of its parts'."""
        roles = self._roles
        parts, is_sum = roles.parts(wanted), np.isin(wanted, roles.sums)
        margins = np.repeat(self.update.final[parts, None].astype(np.float32), BATCH, axis=1)
        drawn = roles.position[parts] >= 0
        margins[drawn] = self.latent.margins(parts[drawn], errors[roles.position[parts[drawn]]]).clip(-100, 100)
        found = np.empty((len(wanted), BATCH), dtype=np.float32)
        found[~is_sum] = margins[np.searchsorted(parts, wanted[~is_sum])]
        found[is_sum] = self.latent.solved.known.weights[wanted[is_sum]][:, parts] @ margins
        return found

    def _after_runoffs(self, margins: Array, random: np.random.Generator) -> Array:
        """The margins of the races that are decided `by_margin`, after any runoff."""
        races = self._roles.by_margin
        rows = np.flatnonzero(np.isin(races, list(self.odds.runoffs)))
        states = self.latent.solved.known.races.state[races[rows]]
        for state in dict.fromkeys(states):
            own = rows[states == state]
            margins[own] = self._runoffs(races[own], margins[own], random)
        return margins

    def _runoffs(self, races: Array, first_round: Array, random: np.random.Generator) -> Array:
        """One state's runoffs, which share a swing. A draw that contradicts a call is rejected, and made again."""
        rules, call = [self.odds.runoffs[k] for k in races], _codes(self.update.winner[races])
        dem, rep = (side[races] for side in self._sides[:2])
        is_called = (call == dem) | (call == rep)
        chance = np.array([rule.chance(margin) for rule, margin in zip(rules, first_round, strict=True)])
        margins, pending = first_round.copy(), np.arange(BATCH)
        for _ in range(RUNOFF_TRIES):
            held = random.random((len(races), len(pending))) < chance[:, pending]
            swing = np.outer([rule.sd for rule in rules], random.standard_normal(len(pending)))
            margins[:, pending] = first_round[:, pending] + held * swing
            winner = np.where(margins[:, pending] > 0, dem, rep)
            pending = pending[(is_called & (winner != call)).any(axis=0)]
            if not len(pending):
                break
        return margins

    @cached_property
    def _roles(self) -> Roles:
        return Roles(self.odds, self.latent, self.update)

    @cached_property
    def _local_root(self) -> Array:
        """L^½"""
        order = self._roles.order
        local = self.update.errors.mixture.local[np.ix_(order, order)]
        return np.linalg.cholesky(local + EXACT * np.eye(len(local))).astype(np.float32)

    @cached_property
    def _thresholds(self) -> Array:
        """The errors at which the races that are decided `by_threshold` are tied."""
        return self.latent.errors_at(0.0)[self._roles.by_threshold].astype(np.float32)

    @cached_property
    def _sides(self) -> list[Array]:
        """The caucuses of the Democratic side, the Republican side and the third candidate, as CODES."""
        return [_codes(self.races[f"{side}_caucus"])[self.contested] for side in ALL_SIDES]

    @cached_property
    def _third_candidates(self) -> list[list[int]]:
        """The contested races of each third candidate with a chance. One for president rises or falls in all states."""
        races, found = self.races.iloc[self.contested], defaultdict(list)
        nationwide = set(races["office"][races["state"] == NATION])
        for k in np.flatnonzero(self.odds.p_third).tolist():
            office = races["office"].iloc[k]
            found[office if office in nationwide else k].append(k)
        return list(found.values())


def _codes(parties: pd.Series | Array) -> Array:
    return np.array([CODES.get(party, UNKNOWN) for party in parties.tolist()], dtype=np.int8).reshape(-1, 1)
