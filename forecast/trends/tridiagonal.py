"""The Cholesky factor of a block-tridiagonal matrix, and what can be had from it in linear time.

LAPACK's banded routines solve for one column at a time and give no part of the inverse. Blocks do both with matrix
products. A symmetric matrix is held as an array of (block, 2, row, column): each block on the diagonal, and then
the one below it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from forecast.components.terms import Array


def inverse_root(matrix: Array) -> Array:
    """The inverse of a matrix's lower Cholesky factor. Only the lower triangle is read."""
    root, failed = lapack.dpotrf(matrix, lower=1)
    if failed:
        raise np.linalg.LinAlgError("The posterior precision is not positive definite.")
    return lapack.dtrtri(root, lower=1, overwrite_c=1)[0]


@dataclass(frozen=True)
class Cholesky:
    """The lower factor L, by the `inverses` of its diagonal blocks and the blocks `below` those."""

    inverses: Array
    below: Array

    @property
    def log_determinant(self) -> float:
        """That of the whole matrix, L L'."""
        return -2 * np.log(self.inverses.diagonal(axis1=1, axis2=2)).sum()

    def forward(self, right: Array) -> Array:
        """L⁻¹ times a matrix."""
        solved = self.inverses @ right.reshape(*self.inverses.shape[:2], -1)
        for k, carry in enumerate(self.inverses[1:] @ self.below[:-1]):
            solved[k + 1] -= carry @ solved[k]
        return solved.reshape(right.shape)

    def backward(self, right: Array) -> Array:
        """L'⁻¹ times a matrix."""
        solved = self.inverses.mT @ right.reshape(*self.inverses.shape[:2], -1)
        carries = (self.below @ self.inverses).mT
        for k in reversed(range(len(solved) - 1)):
            solved[k] -= carries[k] @ solved[k + 1]
        return solved.reshape(right.shape)

    def covariance(self) -> Array:
        """The blocks of the matrix's inverse on and below the diagonal, by Takahashi's recursion."""
        blocks = np.stack([self.inverses.mT @ self.inverses, np.zeros_like(self.below)], axis=1)
        carries = self.below @ self.inverses
        for k in reversed(range(len(blocks) - 1)):
            blocks[k, 1] = -blocks[k + 1, 0] @ carries[k]
            blocks[k, 0] -= carries[k].T @ blocks[k, 1]
        return blocks


def factorise(blocks: Array) -> Cholesky:
    """Raises LinAlgError unless the matrix is positive definite."""
    inverses, below = np.empty((2, len(blocks), *blocks.shape[2:]))
    explained = 0.0
    for k, (diagonal, coupling) in enumerate(blocks):
        inverses[k] = inverse = inverse_root(diagonal - explained)
        below[k] = lower = coupling @ inverse.T
        explained = lower @ lower.T
    return Cholesky(inverses, below)
