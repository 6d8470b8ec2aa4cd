"""Which scales are multiplied with which, and where the results go in a row."""

from functools import lru_cache
from itertools import permutations

import numpy as np

from ..kernels import Floats, Integers


@lru_cache(maxsize=64)
def each_with_itself(count: int) -> Integers:
    return np.arange(count, dtype=np.int64).repeat(2).reshape(count, 2)


@lru_cache(maxsize=64)
def each_with_the_others(count: int) -> Integers:
    return np.array(list(permutations(range(count), 2)), np.int64)


def channel_outermost(out: Floats, channels: int) -> Floats:
    """Rows as a (records, channels, lags) view."""
    return out.reshape(len(out), channels, out.shape[1] // channels)


def lag_outermost(out: Floats, channels: int) -> Floats:
    """Rows that run through the channels within each lag, as a (records, channels, lags) view."""
    return out.reshape(len(out), out.shape[1] // channels, channels).swapaxes(1, 2)
