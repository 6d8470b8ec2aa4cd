"""The sums of mutants and windows, each from the record itself.

The compiled kernels reach the same sums by updating those of the row before. `state` holds their
last span and its sums, for a later call with the same track and terms. It starts empty.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..arguments import SHORT, UNDEFINED, Bytes, Floats, Integers, Statistic, Task
from ..spans import PairTerms, Spans
from .layout import join_codes
from .profiles import profile_products


class _OneRecord(NamedTuple):
    offsets: Integers
    flags: Bytes
    missing: float
    threads: int = 1


def _records(track: NDArray[Any], spans: Spans) -> Iterator[tuple[int, NDArray[Any]]]:
    for row in spans.order.tolist():
        record = track[spans.starts[row] : spans.stops[row]].copy()
        changes = slice(spans.changes[row], spans.changes[row + 1])
        record.flat[spans.places[changes]] = spans.codes[changes]
        yield row, record


def _ahead(codes: Bytes, reach: int, mask: int) -> Bytes:
    """Row i holds the code at i and the `reach` after it, with masks beyond the end."""
    padded = np.concatenate([codes, np.full(reach + 1, mask, np.uint8)])
    return sliding_window_view(padded, reach + 1)[:-1]


def update_words(
    job: Task,
    codes: Bytes,
    spans: Spans,
    state: bytearray,
    mask: int,
    places: Sequence[int],
    out: Floats,
    relative: bool = True,
    columns: NDArray[np.int32] | None = None,
    totals: Integers | None = None,
) -> None:
    """What `word_counts` gives for each row. Codes from 0 to `mask` - 1 count."""
    for row, record in _records(codes, spans):
        ahead = _ahead(record, max(places), mask)
        words = join_codes([ahead[:, place] for place in places], mask)
        words = words[words < mask ** len(places)]
        counts = np.bincount(words if columns is None else columns[words], minlength=out.shape[1])
        out[row] = counts / (len(words) if relative else 1) if len(words) else job.missing
        job.flags[row] |= SHORT * (not len(words))
        if totals is not None:
            totals[row] = len(words)


@np.errstate(invalid="ignore", divide="ignore")
def update_pairs(
    job: Task,
    codes: Bytes,
    spans: Spans,
    state: bytearray,
    terms: PairTerms,
    out: Floats,
    mean: bool = True,
) -> None:
    """The statistic of each channel at lags 1..out.shape[2], summed or with `mean` averaged."""
    channels, size, lags = len(terms.tables), terms.tables.shape[1], out.shape[2]
    tables = terms.tables.transpose(3, 0, 1, 2).reshape(4, channels, size * size)
    for row, record in _records(codes, spans):
        ahead = _ahead(record, lags, size - 1).astype(np.intp)
        cells = (ahead[:, :1] * size + ahead) * (lags + 1) + np.arange(lags + 1)
        counts = np.bincount(cells.ravel(), minlength=size * size * (lags + 1))
        sums = tables @ counts.reshape(size * size, lags + 1).astype(float)
        known, pairs = sums[0, 0, 0], sums[0, 0, 1:]
        if terms.statistic == Statistic.PRODUCT:
            values = sums[1] + (sums[2] + sums[3])
        elif terms.statistic == Statistic.GEARY:
            values, spreads = sums[3], 2 * _centred(*sums[[0, 1, 1, 2]])[:, :1] / (known - 1)
        else:
            values = _centred(*sums)
            spreads = values[:, :1] / known
        if terms.statistic in (Statistic.MORAN, Statistic.GEARY):
            values = values / np.where(spreads > 0, spreads, np.nan)
            job.flags[row] |= UNDEFINED * bool(known > 1 and not spreads.all())
        else:
            values = values * terms.units[:, None]
        out[row] = np.where(pairs > 0, values[:, 1:] / (pairs if mean else 1), job.missing)
        job.flags[row] |= SHORT * (not pairs.all())


def _centred(pairs: Floats, x: Floats, y: Floats, products: Floats) -> Floats:
    """Sums of products about the means at lag 0, by way of whole pivots that cancel no digits."""
    known = pairs[:, :1]
    x_pivot, y_pivot = np.rint(x[:, :1] / known), np.rint(y[:, :1] / known)
    heads, tails = x - pairs * x_pivot, y - pairs * y_pivot
    x_rest, y_rest = heads[:, :1] / known, tails[:, :1] / known
    whole = products - y_pivot * x - x_pivot * tails
    return whole + (pairs * x_rest * y_rest - y_rest * heads - x_rest * tails)


def update_products(
    job: Task,
    scores: NDArray[np.int8],
    spans: Spans,
    state: bytearray,
    lags: int,
    out: Floats,
    statistic: Statistic = Statistic.PRODUCT,
    mean: bool = True,
) -> None:
    """What `profile_products` gives for each row at lags 1..`lags`: products or covariances."""
    for row, record in _records(scores, spans):
        one = _OneRecord(np.array([0, len(record)]), job.flags[row : row + 1], job.missing)
        profile_products(one, record, range(1, lags + 1), out[row : row + 1], statistic, mean=mean)
