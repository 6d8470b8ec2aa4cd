"""Turn property values into the levels that kernels multiply."""

import numpy as np

from .arguments import Floats, Scales

MAX_DECIMALS = 6


def prepare_scales(values: Floats, standardize: bool = True) -> Scales:
    """Scales for rows of values. Short decimals become whole levels, whose sums are exact."""
    levels, terms = np.empty(values.shape), np.empty((len(values), 3))
    for index, row in enumerate(values):
        levels[index], zero, unit, top = _as_levels(row)
        if standardize:
            zero, unit = levels[index].mean(), 1 / levels[index].std()
        terms[index] = zero, unit, top
    return Scales(levels, terms)


def common_unit(values: Floats) -> float:
    """The largest short decimal of which all values are whole multiples, or 0 if there is none."""
    _, _, unit, top = _as_levels(np.append(values, 0))
    return unit if np.isfinite(top) else 0


def _as_levels(row: Floats) -> tuple[Floats, float, float, float]:
    largest = float(np.abs(row).max())
    for decimals in range(MAX_DECIMALS + 1 if largest < 1e9 else 0):
        whole = np.rint(row * 10**decimals)
        if np.array_equal(whole / 10**decimals, row):
            lowest = whole.min()
            step = int(np.gcd.reduce((whole - lowest).astype(np.int64))) or 1
            levels = (whole - lowest) / step
            return levels, -lowest / step, step / 10**decimals, levels.max()
    # A power of two scales exactly, and keeps squares within range.
    unit = 2.0 ** (np.frexp(largest)[1] - 1)
    levels = row / unit
    return levels - levels.min(), -levels.min(), unit, np.inf
