"""Derive many records from each of a batch's, all at once or a few megabytes at a time."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..batches import Batch, Texts, offsets_of
from ..batches.views import Origin, View
from ..errors import ParameterError
from ..kernels import Floats, Integers
from ..limits import check_fits_in_memory, format_bytes

PIECE_BYTES = 1 << 22
CHEAP = 256  # operations for each position; costlier descriptors get smaller pieces
RECORD_BYTES = 200  # an id, the facts and the indices that lead to them
CHARACTERS = Texts.of(["", *map(chr, range(1, 128))])

Strings = NDArray[np.object_]
Part = tuple[
    Texts, NDArray[np.integer[Any]] | int
]  # of many ids: some texts, and which of them each id has


class Expansion(NamedTuple):
    """Owner i, which is a record, a position or a listed item, gives `counts[i]` new records."""

    counts: Integers
    sizes: Integers  # for each owner, the bytes in a copy of one of its records
    build: Callable[[Integers, Integers], Any]  # the batch, from each record's owner and rank there

    def at_once(self, noun: str) -> Any:
        count = int(self.counts.sum())
        size = count * RECORD_BYTES
        try:
            check_fits_in_memory(1, size, 1)
        except ParameterError:
            raise ParameterError(
                f"{count:,} {noun} need {format_bytes(size)}, which is more memory than this "
                f"machine has; `protlag {noun}` encodes them a few at a time"
            ) from None
        return self._between(offsets_of(self.counts), 0, count)

    def pieces(self, row_bytes: int, cost: int) -> Iterator[Callable[[], Any]]:
        """Functions that each make a few megabytes of the records, with their rows of features.

        `cost` is the operations for each position, or 0 where sums are updated.
        """
        sizes = self.sizes * math.ceil(cost / CHEAP) + RECORD_BYTES + row_bytes
        firsts, bounds = offsets_of(self.counts), offsets_of(self.counts * sizes)
        start = 0
        while start < firsts[-1]:
            owner = int(firsts.searchsorted(start, "right")) - 1
            limit = bounds[owner] + (start - firsts[owner]) * sizes[owner] + PIECE_BYTES
            owner = min(int(bounds.searchsorted(limit, "right")) - 1, len(sizes) - 1)
            fitting = firsts[owner] + (limit - bounds[owner]) // sizes[owner]
            stop = int(min(max(fitting, start + 1), firsts[-1]))
            yield partial(self._between, firsts, start, stop)
            start = stop

    def _between(self, firsts: Integers, start: int, stop: int) -> Any:
        low, high = firsts.searchsorted([start + 1, stop])
        counts = np.diff(firsts[low - 1 : high + 1].clip(start, stop))
        owners = np.arange(low - 1, high).repeat(counts)
        return self.build(owners, np.arange(start, stop) - firsts[owners])


class Parents:
    """The records that others derive from. A bare string has no id to put in front of theirs."""

    def __init__(self, batch: Batch[Any], single: bool = False) -> None:
        self.batch, self.lengths, self.ids = batch, batch.lengths, np.array(batch.ids, object)
        self.prefixes = Texts.of([""] if single and not batch.has_ids else list(self.ids + "/"))
        # Copied, because the views outlive the call, and the caller may change its own arrays.
        tracks = {name: getattr(batch, name) for name in batch.tracks}
        self.origin = Origin({k: v if v is None else v.copy() for k, v in tracks.items()})

    def derive(self, records: Integers, view: View, name: list[Part], **facts: Any) -> Any:
        """A batch with the facts of `records`, and with those given that are not None."""
        inherited = self.batch.facts.select(records)
        facts.setdefault("parent", self.ids[records] if inherited.parent is None else None)
        facts["kept"] = (inherited.kept or {}) | facts.get("kept", {}) or None
        known = {name: values for name, values in facts.items() if values is not None}
        ids = _join([(self.prefixes, records), *name], len(records))
        return self.batch.viewing(view, ids, replace(inherited, **known))


def reuse_of(lengths: Integers, counts: Integers, visits: Integers | float) -> Floats:
    """`View.reuse` for a parent's `counts` records, each so many `visits` from the one before.

    Summing a record from nothing is half a visit for each position, as pairs reach only back.
    """
    return counts * lengths / (1 + lengths / 2 + counts * np.minimum(visits, lengths / 2))


def character(letter: str) -> Part:
    return CHARACTERS, ord(letter)


def spell(numbers: Integers) -> Part:
    """The numbers as text. Where they lie close, each is formatted once."""
    if len(numbers) and np.ptp(numbers) < 8 * len(numbers):
        least = int(numbers.min())
        return Texts.of(range(least, int(numbers.max()) + 1)), numbers - least
    return Texts.of(list(map(str, numbers.tolist()))), np.arange(len(numbers))


def _join(parts: list[Part], count: int) -> Texts:
    """Each id as its parts end to end, without a Python string for any."""
    starts, ends = np.empty((2, count, len(parts)), np.int64)
    used, size = [], 0
    for column, (texts, chosen) in enumerate(parts):
        first, last = texts.offsets[:-1][chosen], texts.offsets[1:][chosen]
        low, high = first.min(initial=len(texts.data)), last.max(initial=0)
        starts[:, column], ends[:, column] = first + (size - low), last + (size - low)
        used.append(texts.data[low:high])
        size += len(used[-1])
    joined = Texts.gather(np.concatenate(used), starts.ravel(), ends.ravel())
    return Texts(joined.data, joined.offsets[:: len(parts)].copy())
