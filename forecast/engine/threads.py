"""Linear algebra on one thread.

The matrices are small, and NumPy's and SciPy's thread pools compete for the cores, which can be many times slower.
One thread also gives the same digits however many cores there are.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import ParamSpec, TypeVar

import scipy.linalg  # noqa: F401  (its pool must be loaded before the controller looks for pools)
from threadpoolctl import ThreadpoolController

P = ParamSpec("P")
T = TypeVar("T")
_controller = cache(ThreadpoolController)


def one_thread(function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def limited(*args: P.args, **kwargs: P.kwargs) -> T:
        with _controller().limit(limits=1):
            return function(*args, **kwargs)

    return limited
