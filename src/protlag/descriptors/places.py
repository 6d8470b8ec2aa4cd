"""Where a record's positions lie in the window that it was cut as, and parts of records."""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ..batches import Batch
from ..batches.views import PADDING
from ..kernels import Integers
from ..kernels._texts import gather

Records = TypeVar("Records", bound=Batch[Any])


def extents(batch: Batch[Any]) -> tuple[Integers, Integers]:
    """The positions that each record lacks at its start, and its length with all that it lacks.

    A site keeps its place in a window that was clipped, or whose padding was dropped as unknown.
    """
    facts, lengths = batch.facts, batch.lengths
    if facts.padding is not None:
        if PADDING not in batch.letters:
            return batch.padding[0], lengths + facts.padding
    elif facts.site is not None and facts.size is not None and facts.start is not None:
        sizes = np.maximum(facts.size, lengths)
        return (sizes // 2 - (facts.site - facts.start)).clip(0, sizes - lengths), sizes
    return np.zeros(len(batch), np.int64), lengths


def cut(batch: Records, starts: Integers, stops: Integers, lacking: Integers | None) -> Records:
    """Positions starts:stops of each record, counting those that it is `lacking` at its start."""
    facts = replace(batch.facts, site=None, padding=None, padding_before=None)
    if lacking is not None:
        # As `extents` reads them: the part is a window of its own, with a site at its middle.
        sizes, before = stops - starts, (lacking - starts).clip(0)
        facts = replace(facts, size=sizes, start=before, site=sizes // 2)
        starts, stops = ((ends - lacking).clip(0, batch.lengths) for ends in (starts, stops))
    starts, stops = batch.offsets[:-1] + starts, batch.offsets[:-1] + stops
    letters, offsets = gather(batch.letters, starts, stops)
    tracks: dict[str, Any] = {"letters": letters}
    for name in batch.tracks:
        if name != "letters" and (rows := getattr(batch, name)) is not None:
            size = 20 * rows.itemsize
            data, _ = gather(rows.reshape(-1).view(np.uint8), size * starts, size * stops)
            tracks[name] = data.view(rows.dtype).reshape(-1, 20)
    return replace(batch, offsets=offsets, facts=facts, **tracks)
