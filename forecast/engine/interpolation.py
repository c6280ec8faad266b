"""Linear interpolation of many tabulated functions at once."""

import numpy as np

from forecast.components.terms import Array


def interpolate_rows(grid: Array, table: Array, x: Array) -> Array:
    """Each row of `table` is a function on the evenly spaced `grid`. This is its value at the same row of x.

    Beyond the grid, the line between the last two points goes on.
    """
    position = (x - float(grid[0])) / float(grid[1] - grid[0])
    left = np.floor(position).clip(0, len(grid) - 2)
    cell = left.astype(np.intp) + len(grid) * np.arange(len(table))[:, None]  # in the flattened table
    low, high = table.take(cell), table.take(cell + 1)
    return low + (high - low) * (position - left)
