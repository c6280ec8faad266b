"""The covariance `K = D + Z V Z'` of many rows, never formed.

D and V are diagonal: each row's own noise, and the variances of the random effects. Most effects touch one
race only, so K is block-diagonal plus low rank. In whitened form, with `X = D^-½ Z V^½` split into the
columns L that are local to a race and the columns G that are shared,

    B = I + L L'        one block for each race, inverted through A = I + L'L
    S = I + G' B⁻¹ G    one small matrix for all races
    (I + X X')⁻¹ = B⁻¹ - B⁻¹ G S⁻¹ G' B⁻¹

by Woodbury's identity, twice. The cost is linear in the rows. Races of similar size are stacked, so that
NumPy handles each stack in one call. An effect that touches one row only is counted with that row's noise.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from forecast.components.terms import Array
from forecast.engine.stacks import Stack, Structure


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
        lone = structure.lone
        self._lone_variance = effects[lone.effect] * lone.loading**2
        self._own = noise + np.bincount(lone.row, self._lone_variance, structure.n_rows)
        self._whiten = np.append(self._own**-0.5, 0.0)
        sd = np.append(np.sqrt(effects), 0.0)
        shared_sd = np.append(sd[structure.shared], 0.0)
        width = len(shared_sd)
        schur = np.eye(width)
        self.log_determinant = float(np.log(self._own).sum())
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
        if not (k := columns.shape[1]):
            return y
        white = np.vstack([columns, np.zeros(k)]) * self._whiten[:, None]
        evidence = np.zeros((len(self._s_inverse), k))
        for block in self._blocks:
            evidence += block.stack.gather @ (block.shared.mT @ white[block.stack.rows]).reshape(-1, k)
        effects = self._s_inverse @ evidence
        for block in self._blocks:
            rows = block.stack.rows
            white[rows] = block.solve(white[rows]) - block.shared @ effects[block.stack.shared]
        return (white * self._whiten[:, None])[:-1].reshape(y.shape)

    def information(self, slope: Array, n_races: int) -> Array:
        """H' K⁻¹ H, where row i of H holds `slope[i]` in the column of its race."""
        own, shared = self._projected(slope, n_races)
        information = np.diag(
            np.bincount(self.structure.race, slope * self._whiten[:-1] * own[:-1], n_races).astype(float)
        )
        polled = self.structure.races
        information[polled] -= shared[polled] @ self._s_inverse @ shared.T
        return information

    def precision_within(self, group: Array, slope: Array, covariance: Array) -> Iterator[tuple[Array, Array]]:
        """The diagonal blocks of `K⁻¹ - K⁻¹ H Σ H' K⁻¹`, for the same H and a covariance Σ of the races.

        Each `group` of rows lies within one race. Groups of one size come together, as their rows and their blocks.
        """
        own, shared = self._projected(slope, len(covariance))
        polled, with_race = self.structure.races, np.zeros(shared.shape)
        through = shared[polled] @ self._s_inverse
        with_race[polled] = covariance[np.ix_(polled, polled)] @ through
        together = self._s_inverse + through.T @ with_race[polled]
        for block in self._blocks:
            stack, u = block.stack, own[block.stack.rows][:, :, None]
            cross = block.shared @ with_race[stack.races[:, None], stack.shared][:, :, None]
            of_shared = block.shared @ together[stack.shared[:, :, None], stack.shared[:, None, :]]
            of_race = u * covariance.diagonal()[stack.races, None, None] - cross
            # Within a race, the whitened matrix is I - left · right'.
            real = stack.rows >= 0
            left = np.concatenate([block.local @ block.a_inverse, of_shared, of_race, -u], axis=2)[real]
            right = np.concatenate([block.local, block.shared, u, cross], axis=2)[real]
            for members in _by_size(group[stack.rows[real]]):
                rows = stack.rows[real][members]
                white, whiten = np.eye(rows.shape[1]) - left[members] @ right[members].mT, self._whiten[rows]
                yield rows, white * whiten[:, :, None] * whiten[:, None, :]

    def _projected(self, slope: Array, n_races: int) -> tuple[Array, Array]:
        """For the whitened H: each row's one entry of B⁻¹ H, and H' B⁻¹ G."""
        white = np.append(slope, 0.0) * self._whiten
        own, shared = np.zeros(len(white)), np.zeros((n_races, len(self._s_inverse)))
        for block in self._blocks:
            h = white[block.stack.rows][:, :, None]
            own[block.stack.rows] = block.solve(h)[:, :, 0]
            shared[block.stack.races[:, None], block.stack.shared] = (h.mT @ block.shared)[:, 0]
        return own, shared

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
            leverage[stack.rows] = _quadratic_forms(block.local, block.a_inverse) + _quadratic_forms(
                block.shared, s_inverse
            )
            own = block.a_inverse.diagonal(axis1=1, axis2=2)
            unexplained[stack.local] = own + _quadratic_forms(block.absorbed, s_inverse)
        precision, lone = (1 - leverage[:-1]) / self._own, self.structure.lone
        unexplained[lone.effect] = 1 - self._lone_variance * precision[lone.row]
        return precision, 1 - unexplained[:-1]


def _by_size(group: Array) -> Iterator[Array]:
    """For each size that a group has, a matrix with a row of positions for each such group."""
    order = np.argsort(group, kind="stable")
    size = np.bincount(group)[group[order]]
    for n in np.unique(size):
        yield order[size == n].reshape(-1, n)


def _quadratic_forms(x: Array, middle: Array) -> Array:
    """The diagonal of x · middle · x', for each matrix of a stack."""
    return np.einsum("bij,bij->bi", x @ middle, x)


def invert(matrix: Array) -> tuple[Array, float]:
    """The inverse and the log-determinant of a positive-definite matrix."""
    root, failed = lapack.dpotrf(matrix, lower=True)
    if failed:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    half, _ = lapack.dpotri(root, lower=True)
    inverse = half + half.T
    np.fill_diagonal(inverse, half.diagonal())
    return inverse, 2 * float(np.log(root.diagonal()).sum())
