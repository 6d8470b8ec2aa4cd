"""The counting kernels. Masks and short records are treated as in `sequences`."""

import numpy as np

from ..arguments import SHORT, Bytes, Floats, Integers, Task
from ..count_arguments import Entries, Words
from .layout import Layout, join_codes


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
