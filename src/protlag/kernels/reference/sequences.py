"""Word counts, lagged lookups and lagged products of sequences.

Masked positions keep their place. A pair or word that touches one is left out of sum and divisor.
Where none is left, the value is `job.missing` and the record is flagged SHORT.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..arguments import UNDEFINED, Bytes, Coding, Floats, Integers, Scales, Statistic, Task
from .layout import Layout, join_codes


def count_unknown(job: Task, letters: Bytes, coding: Coding) -> Integers | None:
    """The masked letters of each record, or None if no record has any."""
    classes = np.frombuffer(coding.classes * 8, np.uint8)
    masked = classes.take(letters[job.offsets[0] : job.offsets[-1]]) == coding.radix
    counts = np.diff(np.searchsorted(np.flatnonzero(masked), job.offsets - job.offsets[0]))
    return counts if counts.any() else None


@np.errstate(invalid="ignore")
def word_counts(
    job: Task,
    letters: Bytes,
    coding: Coding,
    places: Sequence[int],
    out: Floats,
    relative: bool = True,
    columns: NDArray[np.int32] | None = None,
    totals: Integers | None = None,
) -> None:
    """Count the words whose letters stand at `places`: (0, 1, 2) for 3-mers, (0, 3) for gap 2.

    `out` has a column for each word, the last letter varying fastest, unless `columns` sends
    each word to its own. `relative` divides by the number of words, which `totals` receives.
    """
    layout = Layout(job, letters, coding, max(places))
    words = join_codes([layout.shifted(layout.codes, place) for place in places], layout.mask)
    if columns is not None:
        words = np.append(columns, [out.shape[1]]).take(words)
    counts = layout.tally(words, out.shape[1])
    total = counts.sum(axis=1)
    np.divide(counts, total[:, None] if relative else 1, out=out)
    layout.mark_short(total == 0, out)
    if totals is not None:
        totals[:] = total


@np.errstate(invalid="ignore")
def lagged_lookups(
    job: Task,
    letters: Bytes,
    coding: Coding,
    table: Floats,
    out: Floats,
    mean: bool = True,
    unit: float = 0,
) -> None:
    """Sum table[earlier code, later code] from left to right, for lags 1..out.shape[1].

    A `unit` says that each entry is the square of a whole multiple of it. Sums may then be exact.
    """
    layout = Layout(job, letters, coding, out.shape[1])
    entries = np.pad(table, (0, 1)).ravel()
    rows = layout.codes[: layout.size].astype(np.int16) * (layout.mask + 1)
    owners = np.repeat(np.arange(len(out)), layout.spans)
    for lag, target in enumerate(out.T, 1):
        terms = entries.take(rows + layout.shifted(layout.codes, lag))
        pairs = layout.sum_records(layout.known_pairs(lag))
        target[:] = np.bincount(owners, terms, len(out))  # in order, which reduceat is not
        if mean:
            target /= pairs
        layout.mark_short(pairs == 0, target)


@np.errstate(invalid="ignore", divide="ignore")
def scale_products(
    job: Task,
    letters: Bytes,
    coding: Coding,
    scales: Scales,
    channels: Integers,
    statistic: Statistic,
    out: Floats,
    composition: Floats | None = None,
) -> None:
    """The mean of a statistic over the pairs at lags 1..out.shape[2].

    Each row (u, v) of `channels` gives the scale of the earlier and of the later position; only
    products and covariances may cross two scales. `out` is (records, channels, lags) with any
    strides, or (records, 1, lags) for the mean of the channels. `composition` receives the
    frequency of each code.
    """
    layout = Layout(job, letters, coding, out.shape[2])
    counts = layout.tally(layout.codes, layout.mask)
    known = counts.sum(axis=1)
    layout.mark_short(known == 0, out)
    if composition is not None:
        np.divide(counts, known[:, None], out=composition)
        layout.mark_short(known == 0, composition)

    values = (scales.levels - scales.terms[:, :1]) * scales.terms[:, 1:2]
    tracks = np.pad(values, ((0, 0), (0, 1))).take(layout.codes, axis=1)
    if statistic not in (Statistic.PRODUCT, Statistic.SQUARED_DIFFERENCE):
        _centre(tracks, layout, values[:, counts.argmax(axis=1)], known)
    divisors = np.ones((len(tracks), len(out)))
    if statistic in (Statistic.MORAN, Statistic.GEARY):
        spreads = layout.sum_records(tracks[:, : layout.size] ** 2)
        divisors = spreads / known if statistic == Statistic.MORAN else 2 * spreads / (known - 1)
        if out.shape[2]:
            job.flags[(spreads[channels[:, 0]] == 0).any(axis=0) & (known > 1)] |= UNDEFINED

    means = np.empty((len(out), len(channels)))
    for lag in range(1, out.shape[2] + 1):
        both_known = layout.known_pairs(lag)
        pairs = layout.sum_records(both_known)
        for channel, (u, v) in enumerate(channels if lag <= layout.reach else ()):
            earlier, later = tracks[u, : layout.size], layout.shifted(tracks[v], lag)
            if statistic in (Statistic.SQUARED_DIFFERENCE, Statistic.GEARY):
                terms = earlier - later
                terms *= terms
                terms *= both_known
            else:
                terms = earlier * later
            means[:, channel] = layout.sum_records(terms) / pairs / divisors[u]
        target = out[:, :, lag - 1]
        target[:] = means if out.shape[1] > 1 else means.mean(axis=1, keepdims=True)
        layout.mark_short(pairs == 0, target)


def _centre(tracks: Floats, layout: Layout, pivots: Floats, known: Integers) -> None:
    """Subtract each record's mean. Going by way of one of its values keeps a constant at zero."""
    inside, is_known = tracks[:, : layout.size], layout.known[: layout.size]
    inside -= np.repeat(pivots, layout.spans, axis=1) * is_known
    means = layout.sum_records(inside) / np.maximum(known, 1)
    inside -= np.repeat(means, layout.spans, axis=1) * is_known


@np.errstate(invalid="ignore", divide="ignore")
def class_patterns(job: Task, letters: Bytes, codings: Sequence[Coding], out: Floats) -> None:
    """Composition, transition and distribution, for codings of the same letters in 3 classes.

    A row holds 3 class frequencies for each coding; then 3 frequencies of neighbours in classes
    1 and 2, 1 and 3, or 2 and 3; then 15 positions, in percent of the length: for each class of m
    members, those of members 1, m/4, m/2, 3m/4 and m (rounded down, at least 1), or zeros.
    """
    count, lengths = len(codings), np.diff(job.offsets)[:, None]
    blocks = np.split(out, [3 * count, 6 * count], axis=1)
    for coding, composition, transition, distribution in zip(
        codings, *(np.split(block, count, axis=1) for block in blocks), strict=True
    ):
        layout = Layout(job, letters, coding, 1)
        members = layout.tally(layout.codes, 3)
        neighbours = layout.tally(
            join_codes([layout.shifted(layout.codes, i) for i in (0, 1)], 3), 9
        )
        known, pairs = members.sum(axis=1), neighbours.sum(axis=1)
        composition[:] = members / known[:, None]
        transition[:] = (neighbours[:, [1, 2, 5]] + neighbours[:, [3, 6, 7]]) / pairs[:, None]
        for code, (total, target) in enumerate(
            zip(members.T, np.split(distribution, 3, 1), strict=True)
        ):
            places = np.append(np.flatnonzero(layout.codes == code), 0)
            ranks = np.maximum(total[:, None] * np.arange(5) // 4, 1) - 1
            positions = places[ranks + (np.cumsum(total) - total)[:, None]] - layout.starts[:, None]
            target[:] = np.where(total[:, None], (positions + 1) / lengths * 100, 0)
        for short, block in ((known, composition), (pairs, transition), (known, distribution)):
            layout.mark_short(short == 0, block)
