"""Lagged products of profiles."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..arguments import SHORT, UNDEFINED, Floats, Job, Scaling, Scores, Statistic

OFF_DIAGONAL = ~np.eye(20, dtype=bool)


def scaled_profiles(
    job: Job, scores: Scores, scaling: Scaling, lookup: Floats | None
) -> Iterator[Floats]:
    """Each record's scores as doubles. One with no variance to scale by is NaN, and flagged."""
    for record, (start, end) in enumerate(pairwise(job.offsets.tolist())):
        rows = scores[start:end]
        values = rows.astype(np.float64) if lookup is None else lookup[rows.astype(np.intp) + 128]
        if scaling != Scaling.NONE and len(values):
            if scaling == Scaling.MINMAX:
                centre, spread = values.min(), np.ptp(values)
            else:
                centre = values.mean(axis=1, keepdims=True)
                varies = np.ptp(values, axis=1, keepdims=True) > 0
                spread = values.std(axis=1, keepdims=True) * varies
            values = np.divide(values - centre, spread, np.zeros_like(values), where=spread > 0)
            if not np.any(spread):
                job.flags[record] |= UNDEFINED
                values[:] = np.nan
        yield values


def profile_products(
    job: Job,
    scores: Scores,
    lags: range,
    out: Floats,
    statistic: Statistic = Statistic.PRODUCT,
    scaling: Scaling = Scaling.NONE,
    lookup: Floats | None = None,
    mean: bool = True,
) -> None:
    """Sum a statistic of S[j, a] and S[j + lag, b] over j, and with `mean` divide by L - lag.

    The statistic is a product, a covariance or a squared difference. `out` has a block for each
    lag, whose width chooses the cells: 400 for all, 380 for a != b, 20 for a = b. Scores are
    first scaled or, if int8, replaced by lookup[score + 128].
    """
    width = out.shape[1] // len(lags)
    for record, values in enumerate(scaled_profiles(job, scores, scaling, lookup)):
        length = len(values)
        if statistic == Statistic.COVARIANCE and length:
            values = values - values.mean(axis=0)
        for lag, block in zip(lags, out[record].reshape(len(lags), width), strict=True):
            if lag >= length:
                job.flags[record] |= SHORT
                block[:] = job.missing
            else:
                sums = _sum_pairs(values[: length - lag], values[lag:], statistic, width)
                np.divide(sums, length - lag if mean else 1, out=block)


def _sum_pairs(earlier: Floats, later: Floats, statistic: Statistic, width: int) -> Floats:
    if width == 20:
        if statistic == Statistic.SQUARED_DIFFERENCE:
            earlier = later = earlier - later
        return np.einsum("ja,ja->a", earlier, later)
    sums = earlier.T @ later
    if statistic == Statistic.SQUARED_DIFFERENCE:
        heads, tails = np.einsum("ja,ja->a", earlier, earlier), np.einsum("ja,ja->a", later, later)
        sums = np.maximum(heads[:, None] + tails - 2 * sums, 0)
    return sums.ravel() if width == 400 else sums[OFF_DIAGONAL]
