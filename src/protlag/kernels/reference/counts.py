"""The counting kernels. Masks and short records are treated as in `sequences`."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..arguments import SHORT, Bytes, Coding, Floats, Integers, Task
from ..count_arguments import Entries, Words
from .layout import Layout, join_codes
from .sequences import word_counts


def near_word_counts(job: Task, letters: Bytes, words: Words, relative: bool, out: Floats) -> None:
    """Count the windows that are near each word. `relative` divides by the number of windows."""
    starts, stops, columns, values, _ = word_entries(job, letters, words, relative)
    out[:] = np.where(starts == stops, job.missing, 0)[:, None]
    out[np.repeat(np.arange(len(out)), stops - starts), columns] = values


def word_entries(job: Task, letters: Bytes, words: Words, relative: bool) -> Entries:
    """The same, as the values that are not zero. A short record has none."""
    layout = Layout(job, letters, words.coding, (words.size - 1) * words.spacing)
    places = (layout.shifted(layout.codes, n * words.spacing) for n in range(words.size))
    radix, count = layout.mask, layout.mask**words.size
    windows = join_codes(list(places), radix)
    owners = np.repeat(np.arange(len(layout.spans)), layout.spans)[windows < count]
    totals = np.bincount(owners, minlength=len(layout.spans))
    job.flags[totals == 0] |= SHORT

    # A cell is a record and a word. Level m has the cells reached by changing m places.
    levels = [np.unique(owners * count + windows[windows < count], return_counts=True)]
    levels += [(np.empty(0, np.int64),) * 2] * words.mismatches
    for step in radix ** np.arange(words.size):
        for level in range(words.mismatches, 0, -1):
            cells, counts = levels[level - 1]
            letter = cells // step % radix
            changed = [(cells + ((letter + n) % radix - letter) * step) for n in range(1, radix)]
            levels[level] = _add_up([levels[level], *((other, counts) for other in changed)])
    cells, counts = _add_up(levels)
    if words.columns is not None:
        cells, counts = _add_up([(cells - cells % count + words.columns[cells % count], counts)])
    bounds = cells.searchsorted(np.arange(len(totals) + 1) * count)
    values = counts / (totals[cells // count] if relative else 1)
    width = count if words.columns is None else int(words.columns.max()) + 1
    return Entries(bounds[:-1], bounds[1:], (cells % count).astype(np.int32), values, width)


def _add_up(parts: list[tuple[Integers, Integers]]) -> tuple[Integers, Integers]:
    cells, counts = map(np.concatenate, zip(*parts, strict=True))
    distinct, places = np.unique(cells, return_inverse=True)
    return distinct, np.bincount(places, counts, len(distinct)).astype(np.int64)


def ordered_pairs(job: Task, letters: Bytes, coding: Coding, relative: bool, out: Floats) -> None:
    """Count the pairs of codes at all distances, the later varying fastest among columns."""
    layout = Layout(job, letters, coding, 0)
    blocks = out.reshape(len(out), layout.mask, layout.mask)
    cells = np.repeat(np.arange(len(out)), layout.spans) * (layout.mask + 1) + layout.codes
    for code in range(layout.mask):  # each record ends in a mask, so the last cell is there
        pairs = np.bincount(cells, _count_before(layout, layout.codes == code))
        blocks[:, code] = pairs.reshape(-1, layout.mask + 1)[:, :-1]
    totals = out.sum(axis=1)
    out /= np.maximum(totals, 1)[:, None] if relative else 1
    layout.mark_short(totals == 0, out)


def spaced_pairs(
    job: Task, letters: Bytes, coding: Coding, lags: int, relative: bool, out: Floats
) -> None:
    """Count the pairs at lags 1..lags, lag outermost. The coding has at most 8 codes."""
    for lag, block in enumerate(np.hsplit(out, lags), 1):
        word_counts(job, letters, coding, (0, lag), block, relative)


def property_differences(
    job: Task, letters: Bytes, coding: Coding, scales: Floats, lags: int, out: Floats
) -> None:
    """The mean squared difference of each row of `scales` and, within it, at each lag."""
    squares = ((scales[:, :, None] - scales[:, None, :]) ** 2).reshape(len(scales), -1)
    shares = np.empty((len(out), squares.shape[1]))
    for lag in range(1, lags + 1):
        word_counts(job, letters, coding, (0, lag), shares)
        out[:, lag - 1 :: lags] = np.einsum("rw,pw->rp", shares, squares)


def _count_before(layout: Layout, chosen: NDArray[np.bool_]) -> Integers:
    """For each position, the chosen ones that come earlier in its record."""
    before: Integers = np.cumsum(chosen) - chosen
    return before - np.repeat(before[layout.starts], layout.spans)


def subsequence_weights(
    job: Task, letters: Bytes, coding: Coding, size: int, decay: float, out: Floats
) -> None:
    """Sum over the positions that spell each word: 1 if adjacent, and otherwise decay ** span."""
    layout = Layout(job, letters, coding, size - 1)
    windows = join_codes([layout.shifted(layout.codes, n) for n in range(size)], layout.mask)
    out[:] = (1 - decay**size) * layout.tally(windows, out.shape[1])
    for row, start, span in zip(out, layout.starts, layout.spans, strict=True):
        # The weight so far of each word of 0 to size - 1 letters
        prefixes = [np.ones(1), *(np.zeros(layout.mask**n) for n in range(1, size))]
        for code in layout.codes[start : start + span]:
            for shorter, longer in reversed(list(pairwise([*prefixes, row]))):
                if code < layout.mask:
                    longer[code :: layout.mask] += shorter * (decay if longer is row else 1)
            for weights in prefixes[1:]:
                weights *= decay
    layout.mark_short(layout.sum_records(layout.known[: layout.size]) < size, out)


def few_word_counts(
    job: Task,
    letters: Bytes,
    coding: Coding,
    counted: Bytes,
    relative: bool,
    out: Floats,
    weights: Floats | None = None,
) -> None:
    """Each word of the coding, of at most 128, counts where its row of `counted` has a 1.

    `relative` divides by the number of words, and `weights` then multiplies each column.
    """
    layout = Layout(job, letters, coding, 0)
    counts = layout.tally(layout.codes, layout.mask)
    totals = counts.sum(axis=1)
    out[:] = counts @ counted / (np.maximum(totals, 1)[:, None] if relative else 1)
    out *= 1 if weights is None else weights
    layout.mark_short(totals == 0, out)


def z_curve(job: Task, letters: Bytes, coding: Coding, phased: bool, out: Floats) -> None:
    """x, y and z of the last base of the coding's words, for each prefix and then each phase."""
    layout, phases = Layout(job, letters, coding, 0), 3 if phased else 1
    phase = _count_before(layout, np.ones(layout.size, bool)) % phases
    cells = np.where(layout.known, phase * layout.mask + layout.codes, phases * layout.mask)
    counts = layout.tally(cells, phases * layout.mask)
    totals = counts.sum(axis=1)
    a, c, g, t = counts.reshape(len(out), phases, layout.mask // 4, 4).transpose(3, 0, 2, 1)
    sums = np.stack([a + g - c - t, a + c - g - t, a + t - c - g], axis=-1)
    out[:] = sums.reshape(out.shape) / np.maximum(totals, 1)[:, None]
    layout.mark_short(totals == 0, out)


def running_shares(
    job: Task, letters: Bytes, coding: Coding, shifts: Integers, out: Floats
) -> None:
    """Each base's share of the known bases up to it, from column `shifts` on. The rest is 0."""
    layout = Layout(job, letters, coding, 0)
    rows = np.repeat(np.arange(len(out)), layout.spans)
    columns = shifts[rows] + _count_before(layout, np.ones(layout.size, bool))
    known = _count_before(layout, layout.known) + 1
    out[:] = 0
    for code in range(layout.mask):
        here = layout.codes == code
        out[rows[here], columns[here]] = (_count_before(layout, here)[here] + 1) / known[here]


def top_letters(
    job: Task,
    first: NDArray[np.int8],
    second: NDArray[np.int8],
    names: bytes,
    ranks: int,
    out: Bytes,
) -> None:
    """Name the columns of each row's greatest values, ties in column order, in out[:, :ranks].

    Where all 20 of `first` are equal, `second` decides. Where those are too, `out` stays as it is.
    """
    rows = np.where((first == first[:, :1]).all(axis=1, keepdims=True), second, first)
    ranked = (rows != rows[:, :1]).any(axis=1)
    order = np.argsort(~rows[ranked], axis=1, kind="stable")
    out[ranked, :ranks] = np.frombuffer(names, np.uint8)[order[:, :ranks]]


def one_hot_entries(
    job: Task, letters: Bytes, coding: Coding, shifts: Integers, width: int
) -> Entries:
    """A 1 for each known code, among its position's columns. Records start at position `shifts`."""
    layout = Layout(job, letters, coding, 0)
    places = np.repeat(shifts, layout.spans) + _count_before(layout, np.ones(layout.size, bool))
    columns = (places * layout.mask + layout.codes)[layout.known].astype(np.int32)
    bounds = np.flatnonzero(layout.known).searchsorted([*layout.starts, layout.size])
    return Entries(bounds[:-1], bounds[1:], columns, np.ones(len(columns)), width)


def copy_entries(
    block: Entries,
    shift: int,
    places: Integers,
    columns: NDArray[np.int32],
    data: NDArray[np.floating],
) -> None:
    """Copy each row to its place, with `shift` added to its columns, and move the place on."""
    sizes = block.stops - block.starts
    within = np.arange(sizes.sum()) - np.repeat(sizes.cumsum() - sizes, sizes)
    sources, targets = np.repeat(block.starts, sizes) + within, np.repeat(places, sizes) + within
    columns[targets], data[targets] = block.columns[sources] + shift, block.values[sources]
    places += sizes
