"""Sums over the rows of profiles."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..arguments import (
    SHORT,
    UNDEFINED,
    Bytes,
    Coding,
    Floats,
    Integers,
    Scaling,
    Scores,
    Statistic,
    Task,
)

OFF_DIAGONAL = ~np.eye(20, dtype=bool)


@np.errstate(invalid="ignore")
def narrow_scores(matrices: list[NDArray[np.number]], out: NDArray[np.int8]) -> bool:
    """Copy the matrices end to end, and say whether every score fits. If not, `out` is spoilt."""
    joined = np.concatenate([out[:0], *matrices])
    out[:] = joined
    return np.array_equal(out, joined)


def scaled_profiles(
    job: Task, scores: Scores, scaling: Scaling, lookup: Floats | None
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
    job: Task,
    scores: Scores,
    lags: range,
    out: Floats,
    statistic: Statistic = Statistic.PRODUCT,
    scaling: Scaling = Scaling.NONE,
    lookup: Floats | None = None,
    mean: bool = True,
    means: Floats | None = None,
) -> None:
    """Sum a statistic of S[j, a] and S[j + lag, b] over j, and with `mean` divide by L - lag.

    The statistic is a product, a covariance or a squared difference. `out` has a block for each
    lag, whose width chooses the cells: 400 for all, 380 for a != b, 20 for a = b. Scores are
    first scaled or, if int8, replaced by lookup[score + 128]. `means` receives each column's mean.
    """
    width = out.shape[1] // len(lags)
    for record, values in enumerate(scaled_profiles(job, scores, scaling, lookup)):
        length = len(values)
        if means is not None:
            means[record] = values.mean(axis=0) if length else job.missing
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


def range_sums(
    job: Task,
    scores: Scores,
    starts: Integers,
    stops: Integers,
    out: Floats,
    scaling: Scaling = Scaling.NONE,
    floor: float = -np.inf,
    mean: bool = True,
) -> None:
    """Sum each column of max(S, floor) over rows starts[record, i]:stops[record, i].

    `out` has 20 values for each range. Ranges are clipped to the record, and an empty one is short.
    """
    lengths = np.diff(job.offsets)[:, None]
    starts, stops = starts.clip(0, lengths), stops.clip(0, lengths)
    sizes = stops - starts
    values = scores[job.offsets[0] : job.offsets[-1]]
    if scaling != Scaling.NONE:
        values = np.concatenate([np.empty((0, 20)), *scaled_profiles(job, scores, scaling, None)])
    padded = np.zeros((len(values) + 1, 20))
    np.maximum(values, floor, out=padded[:-1])
    bounds = np.stack((starts, stops), axis=2) + (job.offsets[:-1] - job.offsets[0])[:, None, None]
    sums = np.add.reduceat(padded, bounds.ravel())[::2].reshape(*sizes.shape, 20)
    if mean:
        sums /= np.maximum(sizes, 1)[:, :, None]
    sums[sizes <= 0] = job.missing
    job.flags[(sizes <= 0).any(axis=1)] |= SHORT
    out[:] = sums.reshape(out.shape)


def residue_sums(
    job: Task,
    scores: Scores,
    letters: Bytes,
    coding: Coding,
    out: Floats,
    floor: float = -np.inf,
    mean: bool = True,
) -> None:
    """For each code r, sum the rows of max(S, floor) whose letter has that code, at 20 r + a.

    `mean` divides by the number of unmasked rows.
    """
    codes = np.frombuffer(coding.classes * 8, np.uint8).take(letters)
    indicators = np.eye(coding.radix + 1, coding.radix)
    for record, (start, end) in enumerate(pairwise(job.offsets.tolist())):
        known = np.count_nonzero(codes[start:end] < coding.radix)
        if known:
            sums = indicators[codes[start:end]].T @ np.maximum(
                scores[start:end], floor, dtype=float
            )
            np.divide(sums.ravel(), known if mean else 1, out=out[record])
        else:
            job.flags[record] |= SHORT
            out[record] = job.missing


@np.errstate(invalid="ignore")
def signed_means(job: Task, scores: Scores, out: Floats) -> None:
    """Means of the row-standardised scores Z, split by sign: first those >= 0, then those < 0.

    A row holds the two means of each column; then, for each column and within it each lag, the two
    means of d^2 for d = Z[j] - Z[j + lag], the second negated. The mean of nothing is undefined.
    """
    lags = out.shape[1] // 40 - 1
    for record, values in enumerate(scaled_profiles(job, scores, Scaling.ZSCORE, None)):
        blocks = [
            out[record, :40].reshape(20, 2),
            *out[record, 40:].reshape(20, lags, 2).swapaxes(0, 1),
        ]
        for lag, block in enumerate(blocks):
            if lag >= len(values):
                job.flags[record] |= SHORT
                block[:] = job.missing
                continue
            signed = values[:-lag] - values[lag:] if lag else values
            terms = signed * np.abs(signed) if lag else signed
            for side, chosen in enumerate((signed >= 0, signed < 0)):
                block[:, side] = (terms * chosen).sum(axis=0) / chosen.sum(axis=0)
            job.flags[record] |= UNDEFINED * bool(np.isnan(block).any())


def mean_differences(job: Task, scores: Scores, out: Floats) -> None:
    """For each column b, the mean over j and a of ((S[j, a] - S[j + 2, b]) / 2)^2."""
    cells = np.empty((len(out), 400))
    profile_products(job, scores, range(2, 3), cells, Statistic.SQUARED_DIFFERENCE)
    out[:] = cells.reshape(-1, 20, 20).mean(axis=1) / 4


def group_differences(job: Task, scores: Scores, groups: tuple[int, ...], out: Floats) -> None:
    """Of R, which holds the means of the columns in each of 10 groups.

    A row has the mean over j of (R[j, a] - R[j + 1, b])^2 / 2 at 10 a + b, then R's variances.
    """
    members = np.eye(10)[list(groups)]
    out[:] = job.missing
    for record, values in enumerate(scaled_profiles(job, scores, Scaling.NONE, None)):
        means = values @ members / members.sum(axis=0)
        if len(means):
            out[record, 100:] = means.var(axis=0)
        if len(means) > 1:
            sums = _sum_pairs(means[:-1], means[1:], Statistic.SQUARED_DIFFERENCE, 400)
            out[record, :100] = sums / (2 * (len(means) - 1))
        else:
            job.flags[record] |= SHORT


def trigram_sums(job: Task, percentages: Scores, out: Floats, divisor: float) -> None:
    """The sum over j of P[j, a] P[j + 1, b] P[j + 2, c], over `divisor`, at 400 a + 20 b + c."""
    for record, values in enumerate(scaled_profiles(job, percentages, Scaling.NONE, None)):
        if len(values) < 3:
            job.flags[record] |= SHORT
            out[record] = job.missing
        else:
            later = (values[1:-1, :, None] * values[2:, None]).reshape(-1, 400)
            np.divide((values[:-2].T @ later).ravel(), divisor, out=out[record])
