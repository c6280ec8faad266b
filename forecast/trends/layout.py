"""Where the polls fall on the path and among the pollsters, as sparse maps that are built once for a fit."""

import math

import numpy as np
from scipy import sparse

from forecast.components.terms import Array

SMALLEST_BLOCK = 24  # rows; below this, Python's overhead outweighs the arithmetic


class Layout:
    """`averages` (polls by knots) averages the path over each poll's field period, which is a run of knots.

    The path has `width` coordinates at each knot. Its knots are gathered into blocks, so long that no poll reads more
    than two, and the last block is filled up with knots that no poll reads. The effects come in groups: first the
    level, which every poll reads, and then each pollster's house effect. `jumps` (steps by coordinates) is a
    variance that the path's steps have beyond their prior's.
    """

    def __init__(self, averages: sparse.csr_array, pollster: Array, width: int, jumps: Array | None = None) -> None:
        n_polls, n_knots = averages.shape
        reach = int(np.diff(averages.indptr).max())
        self.width, self.pollster = width, pollster
        self.per_block = max(reach - 1, math.ceil(SMALLEST_BLOCK / width))
        self.n_blocks = math.ceil(n_knots / self.per_block)
        self.n_knots, self.n_groups = self.n_blocks * self.per_block, int(pollster.max()) + 2
        self.jumps = np.zeros((self.n_knots - 1, width))
        if jumps is not None:
            self.jumps[: len(jumps)] = jumps

        cells = averages.tocoo()
        poll, knot, part = cells.row, cells.col, cells.data
        self.averages = sparse.csr_array((part, (poll, knot)), (n_polls, self.n_knots))
        self.groups = self._with_groups(np.arange(n_polls), np.zeros(n_polls, int), np.ones(n_polls), 1)
        self.knot_groups = self._with_groups(poll, knot, part, self.n_knots)
        self.knot_pairs = self._pairs(poll, knot, part, reach)
        self.to_knots, self.to_groups = self.averages.T, self.groups.T
        self.to_knot_groups, self.to_knot_pairs = self.knot_groups.T, self.knot_pairs.T

        # Where each coordinate meets itself in the flattened blocks: at the same knot, and at the next.
        size = self.per_block * width
        block, row = np.divmod(np.arange(self.n_knots * width).reshape(-1, width), size)
        self.same_knot = (2 * block * size + row) * size + row
        self.next_knot = self.same_knot[:-1] + width * size

    def blocks(self, by_poll: Array) -> Array:
        """The path's block-tridiagonal precision, from a matrix for each poll."""
        pairs = self.to_knot_pairs @ by_poll.reshape(len(by_poll), -1)
        pairs = pairs.reshape(-1, self.per_block, self.per_block, self.width, self.width)
        return pairs.swapaxes(2, 3).reshape(self.n_blocks, 2, self.per_block * self.width, -1)

    def coupling(self, by_poll: Array) -> Array:
        """The precision between the path (rows) and the effects (columns), from a matrix for each poll."""
        cells = self.to_knot_groups @ by_poll.reshape(len(by_poll), -1)
        cells = cells.reshape(self.n_knots, self.n_groups, self.width, self.width)
        return cells.swapaxes(1, 2).reshape(self.n_knots * self.width, -1)

    def poll_covariances(self, path: Array, between: Array, effects: Array) -> Array:
        """The covariance of what each poll reads, from the path's blocks, the effects' and that `between` them."""
        width, own = self.width, self.pollster + 1
        # Half of each symmetric part is summed, and the transpose is added at the end.
        halved = path * np.array([0.5, 1])[:, None, None]
        pairs = halved.reshape(-1, self.per_block, width, self.per_block, width).swapaxes(2, 3)
        cells = between.reshape(self.n_knots, width, self.n_groups, width).swapaxes(1, 2)
        half = self.knot_pairs @ pairs.reshape(-1, width**2) + self.knot_groups @ cells.reshape(-1, width**2)
        among = effects.reshape(self.n_groups, width, self.n_groups, width)
        half = half.reshape(-1, width, width) + among[own, :, 0] + (among[0, :, 0] + among[own, :, own]) / 2
        return half + half.mT

    def _with_groups(self, poll: Array, knot: Array, part: Array, n_knots: int) -> sparse.csr_array:
        """Polls by (knot, group)."""
        level = knot * self.n_groups
        columns = np.concatenate([level, level + self.pollster[poll] + 1])
        shape = (len(self.pollster), n_knots * self.n_groups)
        return sparse.csr_array((np.tile(part, 2), (np.tile(poll, 2), columns)), shape)

    def _pairs(self, poll: Array, knot: Array, part: Array, reach: int) -> sparse.csr_array:
        """Polls by the pairs of knots that they read, in the order of the blocks."""
        shape = (len(self.pollster), 2 * self.n_knots * self.per_block)
        pairs = sparse.csr_array(shape)
        for lag in range(1 - reach, reach):
            first = np.arange(max(0, -lag), len(poll) - max(0, lag))
            second = first + lag
            block, column = np.divmod(knot[first], self.per_block)
            row = knot[second] - block * self.per_block
            kept = (poll[first] == poll[second]) & (row >= 0)
            cell = (2 * block * self.per_block + row) * self.per_block + column
            pairs += sparse.csr_array(((part[first] * part[second])[kept], (poll[first][kept], cell[kept])), shape)
        return pairs
