"""Derive many records from each of a batch's, all at once or a few megabytes at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..batches import Batch, offsets_of
from ..errors import ParameterError
from ..kernels import Integers
from ..limits import check_fits_in_memory, format_bytes

PIECE_BYTES = 1 << 22
CHEAP = 256  # operations for each position; costlier descriptors get smaller pieces
RECORD_BYTES = 200  # an id, the facts and the indices that lead to them
LETTERS = np.array(["", *map(chr, range(1, 128))], object)

Strings = NDArray[np.object_]


class Expansion(NamedTuple):
    """Owner i, which is a record, a position or a listed item, gives `counts[i]` new records."""

    counts: Integers
    sizes: Integers  # for each owner, the bytes in one of its records
    build: Callable[[Integers, Integers], Any]  # the batch, from each record's owner and rank there

    def at_once(self, noun: str) -> Any:
        count = int(self.counts.sum())
        size = int(np.sum(self.counts * (self.sizes + float(RECORD_BYTES))))
        try:
            check_fits_in_memory(1, size, 1)
        except ParameterError:
            raise ParameterError(
                f"{count:,} {noun} need {format_bytes(size)}, which is more memory than this "
                f"machine has; `protlag {noun}` encodes them a few at a time"
            ) from None
        return self._between(offsets_of(self.counts), 0, count)

    def pieces(self, row_bytes: int, cost: int) -> Iterator[Callable[[], Any]]:
        """Functions that each make a few megabytes of the records, with their rows of features."""
        sizes = self.sizes * (1 + cost // CHEAP) + RECORD_BYTES + row_bytes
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
        nameless = single and not batch.has_ids
        self.prefixes = np.array([""], object) if nameless else self.ids + "/"

    def derive(
        self, records: Integers, positions: Any, offsets: Integers, names: Strings, **facts: Any
    ) -> Any:
        """A batch with the facts of `records`, and with those given that are not None."""
        ids = (self.prefixes[records] + names).tolist()
        derived = self.batch.select(records, positions, offsets, ids)
        facts.setdefault("parent", self.ids[records] if derived.facts.parent is None else None)
        known = {name: values for name, values in facts.items() if values is not None}
        derived.facts = replace(derived.facts, **known)
        return derived


def spell(numbers: Integers, write: Callable[[int], str] = str) -> Strings:
    """The numbers as text. Where they repeat, each is formatted once."""
    if len(numbers) and np.ptp(numbers) < len(numbers) // 2:
        least = numbers.min()
        return spell(np.arange(least, numbers.max() + 1), write)[numbers - least]
    return np.fromiter(map(write, numbers.tolist()), object, len(numbers))
