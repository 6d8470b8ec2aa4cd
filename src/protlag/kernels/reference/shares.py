"""Each position's share of the sums that the other kernels make, once they are weighted.

Every kernel adds to `out`, which has a value for each position. A term goes in equal parts to the
positions in it. `weights` has a row for each record, or one for all. A sum without terms adds
nothing. Flags are for the other kernels to set, and mean nothing here.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ..arguments import Bytes, Coding, Floats, Integers, Scaling, Scores, Statistic, Task
from .layout import join_codes
from .profiles import scaled_profiles


def _records(job: Task, weights: Floats) -> Iterator[tuple[slice, Floats]]:
    for record, bounds in enumerate(pairwise(job.offsets.tolist())):
        yield slice(*bounds), weights[record % len(weights)]


def _words(letters: Bytes, coding: Coding, places: Sequence[int]) -> Integers:
    codes = np.frombuffer(coding.classes * 8, np.uint8).take(letters)
    count = max(len(codes) - places[-1], 0)
    return join_codes([codes[place:][:count] for place in places], coding.radix)


def _spread(terms: Floats, places: Sequence[int], out: Floats) -> None:
    for place in places:
        out[place:][: len(terms)] += terms / len(places)


def word_shares(
    job: Task,
    letters: Bytes,
    coding: Coding,
    places: Sequence[int],
    weights: Floats,
    out: Floats,
    relative: bool = True,
) -> None:
    """Of `word_counts`, with a weight for each word. `places` rise from 0."""
    for span, row in _records(job, weights):
        words = _words(letters[span], coding, places)
        divisor = max(np.count_nonzero(words < len(row)), 1) if relative else 1
        _spread(np.append(row, 0)[words] / divisor, places, out[span])


def lookup_shares(
    job: Task,
    letters: Bytes,
    coding: Coding,
    table: Floats,
    weights: Floats,
    out: Floats,
    mean: bool = True,
) -> None:
    """Of `lagged_lookups`, with a weight for each lag. Each word of a pair gets half."""
    entries, word = np.pad(table, (0, 1)), range(coding.word)
    for span, row in _records(job, weights):
        codes = _words(letters[span], coding, word)
        for lag, weight in enumerate(row[: len(codes)], 1):
            earlier, later = codes[:-lag], codes[lag:]
            pairs = np.count_nonzero(np.maximum(earlier, later) < len(table))
            terms = entries[earlier, later] * weight / (max(pairs, 1) if mean else 1)
            _spread(terms, [*word, *(lag + letter for letter in word)], out[span])


def product_shares(
    job: Task, letters: Bytes, coding: Coding, values: Floats, weights: Floats, out: Floats
) -> None:
    """Of the mean products of each row of `values`, with weights by lag and, within it, by row."""
    for index, row in enumerate(values):
        own = weights[:, index :: len(values)]
        lookup_shares(job, letters, coding, np.outer(row, row), own, out)


def profile_shares(
    job: Task,
    scores: Scores,
    lags: int,
    weights: Floats,
    out: Floats,
    statistic: Statistic = Statistic.PRODUCT,
    scaling: Scaling = Scaling.NONE,
    lookup: Floats | None = None,
    means: bool = False,
) -> None:
    """Of `profile_products` at lags 1..lags, and with `means` of the 20 columns' means before them.

    Each lag has 400 or 20 weights of products, or 20 of squared differences.
    """
    profiles = scaled_profiles(job, scores, scaling, lookup)
    for (span, row), values in zip(_records(job, weights), profiles, strict=True):
        values, length = np.nan_to_num(values), len(values)
        if means:
            out[span] += values @ row[:20] / length
        for lag, block in enumerate(row[20 * means :].reshape(lags, -1)[:length], 1):
            earlier, later = values[:-lag], values[lag:]
            if statistic == Statistic.SQUARED_DIFFERENCE:
                earlier = later = earlier - later
            cells = np.diag(block) if len(block) == 20 else block.reshape(20, 20)
            _spread((earlier @ cells * later).sum(axis=1) / (length - lag), (0, lag), out[span])
