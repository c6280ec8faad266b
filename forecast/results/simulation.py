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
from forecast.elections.parties import SIGN
from forecast.elections.states import NATION
from forecast.results.latent import Latent
from forecast.results.odds import LEAST_CHANCE, Odds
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

    @cached_property
    def _third_candidates(self) -> list[list[int]]:
        """The contested races of each third candidate with a chance. One for president rises or falls in all states."""
        races, found = self.races.iloc[self.contested], defaultdict(list)
        nationwide = set(races["office"][races["state"] == NATION])
        for k in np.flatnonzero(self.odds.p_third).tolist():
            office = races["office"].iloc[k]
            found[office if office in nationwide else k].append(k)
        return list(found.values())

    def margins(self, batch: int, wanted: Array) -> Array:
        """November's margins in some of the contested races."""
        reach = self._position[self._parts(wanted)].max(initial=0) + 1
        return self._margins(self._errors(batch, max(reach, self._deciding)), wanted)

    def winners(self, batch: int) -> Array:
        """Each race's winner, as CODES."""
        errors, random = self._errors(batch, self._deciding), np.random.default_rng([self.seed, batch, 1])
        dem_side = np.repeat(self.odds.p_side[:, None] > 0.5, BATCH, axis=1)
        dem_side[self._open] = errors[self._position[self._open]] > self._thresholds[self._open, None]
        margins = self._after_runoffs(self._margins(errors, self._by_margin), random)
        dem_side[self._by_margin] = np.where(margins == 0, random.random(margins.shape) < 0.5, margins > 0)
        accidents = random.binomial(len(self._safe) * BATCH, LEAST_CHANCE)
        dem_side[random.choice(self._safe, accidents), random.integers(BATCH, size=accidents)] ^= True

        dem, rep, other = self._sides
        won = rep + (dem - rep) * dem_side
        for theirs in self._third_candidates:
            luck = random.random(BATCH)
            for k in theirs:
                won[k, luck < self.odds.p_third[k]] = other[k]
        won[np.isnan(self.odds.mean)] = UNKNOWN
        won[self._called] = _codes(self.update.winner[self._called])
        winners = np.repeat(_codes(self.races["certain"]), BATCH, axis=1)
        winners[self.contested] = won
        return winners

    def _errors(self, batch: int, n: int) -> Array:
        """Those of the first n rows of `_order`."""
        mixture, rows = self.update.errors.mixture, self._order[:n]
        random, pairs = np.random.default_rng([self.seed, batch]), BATCH // 2
        component = random.choice(len(mixture.chances), pairs, p=mixture.chances)
        factors = random.standard_normal((mixture.loadings.shape[1], pairs))
        for k, root in enumerate(np.linalg.cholesky(mixture.factor_covariances)):
            factors[:, component == k] = root @ factors[:, component == k]
        spread = mixture.loadings[rows].astype(np.float32) @ factors.astype(np.float32)
        spread += self._root[:n, :n] @ random.standard_normal((n, pairs), dtype=np.float32)
        mean = mixture.means[rows].astype(np.float32)[:, component]
        return self.update.errors.obeying(rows, np.stack([mean + spread, mean - spread], axis=2).reshape(n, BATCH))

    def _margins(self, errors: Array, wanted: Array) -> Array:
        """A sum is computed from its parts, unless something is known of it directly."""
        parts, is_sum = self._parts(wanted), np.isin(wanted, self._sums)
        margins = np.repeat(self.update.final[parts, None].astype(np.float32), BATCH, axis=1)
        drawn = self._position[parts] >= 0
        margins[drawn] = self.latent.margins(parts[drawn], errors[self._position[parts[drawn]]]).clip(-100, 100)
        found = np.empty((len(wanted), BATCH), dtype=np.float32)
        found[~is_sum] = margins[np.searchsorted(parts, wanted[~is_sum])]
        found[is_sum] = self.latent.solved.known.weights[wanted[is_sum]][:, parts] @ margins
        return found

    def _after_runoffs(self, margins: Array, random: np.random.Generator) -> Array:
        """A state's runoffs share a day and an electorate, so one that is called tells of the others."""
        rows = np.flatnonzero(np.isin(self._by_margin, list(self.odds.runoffs)))
        states = self.latent.solved.known.races.state[self._by_margin[rows]]
        dem, rep, _ = self._sides
        for state in dict.fromkeys(states):
            own = rows[states == state]
            races, first, again = self._by_margin[own], margins[own], np.arange(BATCH)
            rules, call = [self.odds.runoffs[k] for k in races], _codes(self.update.winner[races])
            chance = np.array([rule.chance(margin) for rule, margin in zip(rules, first, strict=True)])
            for _ in range(RUNOFF_TRIES):
                held = random.random((len(own), len(again))) < chance[:, again]
                swing = np.outer([rule.sd for rule in rules], random.standard_normal(len(again)))
                margins[np.ix_(own, again)] = last = first[:, again] + held * swing
                lost = np.where(last > 0, dem[races], rep[races]) != call
                if not len(again := again[(lost & ((call == dem[races]) | (call == rep[races]))).any(axis=0)]):
                    break
        return margins

    def _parts(self, races: Array) -> Array:
        """The races, with the parts of the sums among them in those sums' place."""
        sums = np.intersect1d(races, self._sums)
        return np.union1d(np.setdiff1d(races, sums), self.latent.solved.known.weights[sums].indices).astype(int)

    @cached_property
    def _sums(self) -> Array:
        return self.latent.sums[~self.update.observed[self.latent.sums]]

    @cached_property
    def _called(self) -> Array:
        return np.flatnonzero(self.update.winner[: len(self.contested)] != "")

    @cached_property
    def _safe(self) -> Array:
        """The races at the least chance, which are lost only by accident."""
        safe = np.isin(self.odds.p_side, (LEAST_CHANCE, 1 - LEAST_CHANCE))
        return np.setdiff1d(np.flatnonzero(safe), self._parts(self._sums).tolist() + self._sums.tolist())

    @cached_property
    def _by_margin(self) -> Array:
        forecast = np.flatnonzero(~np.isnan(self.odds.mean))
        known = np.setdiff1d(np.flatnonzero(~np.isnan(self.update.final)), self._called)
        return np.setdiff1d(np.intersect1d([*self._sums, *self.odds.runoffs, *known], forecast), self._safe).astype(int)

    @cached_property
    def _open(self) -> Array:
        """The races whose error decides them."""
        forecast = np.flatnonzero(~np.isnan(self.odds.mean))
        return np.setdiff1d(forecast, np.concatenate([self._by_margin, self._safe, self._called]))

    @cached_property
    def _ranks(self) -> Array:
        """0 for an error that the winners need, 1 for one that only a margin does, and 2 for one never drawn."""
        errors, ranks = self.update.errors, np.ones(len(self.contested), dtype=int)
        ranks[np.concatenate([self._open, self._parts(self._by_margin), errors.stepped[errors.binding]])] = 0
        ranks[np.isnan(self.odds.mean) | ~np.isnan(self.update.final[: len(ranks)])] = ranks[self._sums] = 2
        return ranks

    @cached_property
    def _deciding(self) -> int:
        return int(np.sum(self._ranks == 0))

    @cached_property
    def _order(self) -> Array:
        """The root is triangular, so the first errors can be drawn without the rest, which most seats are."""
        return np.argsort(self._ranks, kind="stable")[: np.sum(self._ranks < 2)]

    @cached_property
    def _position(self) -> Array:
        """Each race's in that order, or -1."""
        return pd.Index(self._order).get_indexer(np.arange(len(self.contested)))

    @cached_property
    def _root(self) -> Array:
        local = self.update.errors.mixture.local[np.ix_(self._order, self._order)]
        return np.linalg.cholesky(local + EXACT * np.eye(len(local))).astype(np.float32)

    @cached_property
    def _thresholds(self) -> Array:
        return self.latent.errors_at(0.0).astype(np.float32)

    @cached_property
    def _sides(self) -> list[Array]:
        return [_codes(self.races[f"{side}_caucus"])[self.contested] for side in ("dem", "rep", "other")]


def _codes(parties: pd.Series | Array) -> Array:
    return np.array([CODES.get(party, UNKNOWN) for party in parties.tolist()], dtype=np.int8).reshape(-1, 1)
