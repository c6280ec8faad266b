"""The covariance `K = D + Z V Z'` of many rows, never formed.

D and V are diagonal: each row's own noise, and the variances of the random effects. Most effects touch one
race only, so K is block-diagonal plus low rank. In whitened form, with `X = D^-½ Z V^½` split into the
columns L that are local to a race and the columns G that are shared,

    B = I + L L'        one block for each race, inverted through A = I + L'L
    S = I + G' B⁻¹ G    one small matrix for all races
    (I + X X')⁻¹ = B⁻¹ - B⁻¹ G S⁻¹ G' B⁻¹

by Woodbury's identity, twice. The cost is linear in the rows. Races of similar size are stacked, so that
NumPy handles each stack in one call.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from forecast.components.terms import Array
from forecast.errors import ForecastError

MOST_CELLS = 200_000_000


@dataclass(frozen=True)
class Stack:
    """Races padded to one size. An index of -1 marks padding, and picks a zero that is appended for it."""

    races: Array  # (races,)
    rows: Array  # (races, rows)
    local: Array  # (races, local effects): columns of Z
    shared: Array  # (races, shared effects): positions among the shared columns
    local_loadings: Array  # (races, rows, local effects)
    shared_loadings: Array  # (races, rows, shared effects)


class Structure:
    """Which rows load on which effects. It does not depend on the variances, so a fit builds it once."""

    def __init__(self, race: Array, loadings: sparse.coo_array) -> None:
        self.race = race
        self.n_rows, self.n_effects = loadings.shape
        row, effect, owner = loadings.row, loadings.col, race[loadings.row]
        some_owner = np.zeros(self.n_effects, dtype=int)
        some_owner[effect] = owner
        is_shared = np.bincount(effect, owner != some_owner[effect], self.n_effects) > 0
        self.shared = np.flatnonzero(is_shared)
        position = np.where(is_shared, np.cumsum(is_shared) - 1, np.arange(self.n_effects))

        sizes = np.bincount(race)
        size_class = np.where(sizes > 0, np.ceil(np.log2(np.maximum(sizes, 1))), -1)
        self.stacks = []
        for size in np.unique(size_class[size_class >= 0]):
            member = size_class == size
            slot = np.cumsum(member) - 1
            own_rows = np.flatnonzero(member[race])
            rows, place = _pad(slot[race[own_rows]], own_rows, member.sum())
            place_of_row = np.zeros(self.n_rows, dtype=int)
            place_of_row[own_rows] = place
            parts = []
            for kind in (~is_shared, is_shared):
                entry = np.flatnonzero(member[owner] & kind[effect])
                columns, column = _pad(slot[owner[entry]], position[effect[entry]], member.sum())
                if rows.size * columns.shape[1] > MOST_CELLS:
                    raise ForecastError(
                        f"There are too many polls and pollsters: their product is limited to about "
                        f"{MOST_CELLS // 2:,}. Forecast fewer races at once, or leave out the oldest polls."
                    )
                dense = np.zeros((*rows.shape, columns.shape[1]))
                dense[slot[owner[entry]], place_of_row[row[entry]], column] = loadings.data[entry]
                parts.append((columns, dense))
            (local, on_local), (shared, on_shared) = parts
            self.stacks.append(Stack(np.flatnonzero(member), rows, local, shared, on_local, on_shared))


def _pad(group: Array, item: Array, n_groups: int) -> tuple[Array, Array]:
    """Each group's distinct items as one padded row, and the place of each given item in its row."""
    span = item.max(initial=0) + 1
    pairs, which = np.unique(group * span + item, return_inverse=True)
    owner = pairs // span
    place = np.arange(len(pairs)) - np.searchsorted(owner, owner)
    table = np.full((n_groups, place.max(initial=-1) + 1), -1)
    table[owner, place] = pairs % span
    return table, place[which]


@dataclass(frozen=True)
class _Block:
    stack: Stack
    local: Array  # L
    a_inverse: Array
    absorbed: Array  # A⁻¹ L'G
    shared: Array  # B⁻¹ G

    def solve(self, y: Array) -> Array:
        """B⁻¹ y"""
        return y - self.local @ (self.a_inverse @ (self.local.mT @ y))


class Covariance:
    """K for given variances, factorised."""

    def __init__(self, structure: Structure, noise: Array, effects: Array) -> None:
        self.structure, self.noise = structure, noise
        self._whiten = np.append(noise**-0.5, 0.0)
        sd = np.append(np.sqrt(effects), 0.0)
        shared_sd = np.append(sd[structure.shared], 0.0)
        width = len(shared_sd)
        schur = np.eye(width)
        self.log_determinant = float(np.log(noise).sum())
        self._blocks = []
        for stack in structure.stacks:
            whiten = self._whiten[stack.rows][:, :, None]
            local = stack.local_loadings * whiten * sd[stack.local][:, None, :]
            shared = stack.shared_loadings * whiten * shared_sd[stack.shared][:, None, :]
            a = local.mT @ local + np.eye(local.shape[2])
            self.log_determinant += 2 * np.log(np.linalg.cholesky(a).diagonal(axis1=1, axis2=2)).sum()
            a_inverse = np.linalg.inv(a)
            absorbed = a_inverse @ (local.mT @ shared)
            block = _Block(stack, local, a_inverse, absorbed, shared - local @ absorbed)
            column = stack.shared % width
            cell = column[:, :, None] * width + column[:, None, :]
            np.add.at(schur.reshape(-1), cell.ravel(), (shared.mT @ block.shared).ravel())
            self._blocks.append(block)
        self._s_inverse, log_determinant = invert(schur)
        self.log_determinant += log_determinant

    def solve(self, y: Array) -> Array:
        """K⁻¹ y, for a vector or for each column of a matrix."""
        columns = y[:, None] if y.ndim == 1 else y
        k = columns.shape[1]
        white = np.vstack([columns, np.zeros(k)]) * self._whiten[:, None]
        evidence = np.zeros((len(self._s_inverse), k))
        for block in self._blocks:
            cell = (block.stack.shared % len(evidence))[:, :, None] * k + np.arange(k)
            np.add.at(evidence.reshape(-1), cell.ravel(), (block.shared.mT @ white[block.stack.rows]).ravel())
        effects = self._s_inverse @ evidence
        for block in self._blocks:
            rows = block.stack.rows
            white[rows] = block.solve(white[rows]) - block.shared @ effects[block.stack.shared]
        return (white * self._whiten[:, None])[:-1].reshape(y.shape)

    def information(self, slope: Array, n_races: int) -> Array:
        """H' K⁻¹ H, where row i of H holds `slope[i]` in the column of its race."""
        white = np.append(slope, 0.0) * self._whiten
        own = np.zeros(n_races)
        shared = np.zeros((n_races, len(self._s_inverse)))
        for block in self._blocks:
            h = white[block.stack.rows][:, :, None]
            own[block.stack.races] = (h * block.solve(h)).sum(axis=(1, 2))
            shared[block.stack.races[:, None], block.stack.shared] = (h.mT @ block.shared)[:, 0]
        return np.diag(own) - shared @ self._s_inverse @ shared.T

    def diagonals(self) -> tuple[Array, Array]:
        """The diagonals of K⁻¹ and of V Z' K⁻¹ Z, which give the likelihood's gradient.

        The second is the share of each effect's variance that the rows explain.
        """
        leverage = np.zeros(self.structure.n_rows + 1)
        unexplained = np.ones(self.structure.n_effects + 1)
        unexplained[self.structure.shared] = self._s_inverse.diagonal()[:-1]
        for block in self._blocks:
            stack = block.stack
            s_inverse = self._s_inverse[stack.shared[:, :, None], stack.shared[:, None, :]]
            leverage[stack.rows] = _sandwich(block.local, block.a_inverse) + _sandwich(block.shared, s_inverse)
            own = block.a_inverse.diagonal(axis1=1, axis2=2)
            unexplained[stack.local] = own + _sandwich(block.absorbed, s_inverse)
        return (1 - leverage[:-1]) / self.noise, 1 - unexplained[:-1]


def _sandwich(x: Array, middle: Array) -> Array:
    """The diagonal of x · middle · x', for each matrix of a stack."""
    return np.einsum("bij,bij->bi", x @ middle, x)


def invert(matrix: Array) -> tuple[Array, float]:
    """The inverse and the log-determinant of a positive-definite matrix."""
    root, failed = lapack.dpotrf(matrix, lower=True)
    if failed:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    half, _ = lapack.dpotri(root, lower=True)
    return half + half.T - np.diag(half.diagonal()), 2 * float(np.log(root.diagonal()).sum())
