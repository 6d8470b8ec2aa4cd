"""Compute a descriptor for a slab. A mutant or a window is updated if that pays, or else copied."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..batches import Batch, offsets_of, slices
from ..batches.views import View
from ..errors import InputError
from ..kernels import Floats, Integers, Job
from .definition import Definition
from .options import Options
from .policies import prepare_input
from .updates import NotUpdated, update

# An update visits one position in about the time that the vector kernels take for this many.
LEAST_REUSE = {"sequences": 50, "profiles": 32}
# Users shuffle and thin their windows, and the sums of pairs must then keep their route to keep
# their bits. So windows of sequences are updated only where that gains much.
WINDOW_MARGIN = 6

Route = Callable[[Batch[Any], Floats, Job], None]


def may_update(descriptor: Definition, view: View) -> NDArray[np.bool_]:
    """Which records to update. This depends on each alone, and not on its slab."""
    if not descriptor.only_sums:
        return np.zeros(len(view.reuse), bool)
    least = LEAST_REUSE[descriptor.takes]
    if descriptor.takes == "profiles":  # rows of zeros count, where the padding X does not
        return (view.reuse >= least) & (view.padded == 0)
    is_mutant = view.changes[1:] > view.changes[:-1]
    return (view.reuse >= least) & (is_mutant | (view.reuse >= WINDOW_MARGIN * least))


def _lie_apart(view: View, positions: int, least: int) -> bool:
    """Whether a slab has too few of its records' neighbours, as after a shuffle."""
    gaps = np.diff(np.sort(view.starts))
    return bool(least * np.minimum(gaps, positions // (2 * len(view.starts))).sum() > positions)


def compute_afresh(
    descriptor: Definition, options: Options, slab: Batch[Any], out: Floats, job: Job
) -> None:
    records, job = prepare_input(descriptor, slab, job, options)
    descriptor.compute(records, out, job)


def compute_views(
    descriptor: Definition, slab: Batch[Any], out: Floats, job: Job, options: Options, most: int
) -> None:
    """Fill `out` for a slab that has a view, copying at `most` so many positions at a time."""

    def updated(longest: int, part: Batch[Any], out: Floats, job: Job) -> None:
        records, job = prepare_input(descriptor, part, job, options, part.view)
        update(descriptor, records, out, job, longest)

    view, afresh = slab.view, partial(compute_afresh, descriptor, options)
    assert view is not None
    chosen, lengths = may_update(descriptor, view), slab.lengths
    if descriptor.whole_sums and chosen.any():
        chosen &= not _lie_apart(view, slab.offsets[-1], LEAST_REUSE[descriptor.takes])
    if options.unknown == "drop" and descriptor.symbols and chosen.any():
        chosen &= ~view.changes_unknown(descriptor.symbols.coding())  # these shift what follows
    while chosen.any():
        try:
            route = partial(updated, int(lengths[chosen].max()))
            _take(route, slab, np.flatnonzero(chosen), out, job)
            break
        except NotUpdated as refusal:
            chosen &= (lengths > 0) & (lengths <= refusal.longest)
    if slab.offsets[-1] <= most and not chosen.any():
        return afresh(slab, out, job)
    rest = np.flatnonzero(~chosen)
    for part in slices(offsets_of(lengths[rest]), most, len(rest)):
        _take(afresh, slab, rest[part], out, job)


def _take(route: Route, slab: Batch[Any], rows: Integers, out: Floats, job: Job) -> None:
    """Send some rows of a slab by one route."""
    if len(rows) == len(slab):
        return route(slab, out, job)
    is_run = rows[-1] - rows[0] < len(rows)
    key = slice(rows[0], rows[-1] + 1) if is_run else rows
    part, flags = slab[key], job.flags[key]
    values = out[key] if is_run else np.empty((len(rows), out.shape[1]))
    try:
        route(part, values, job._replace(offsets=part.offsets, flags=flags))
    except InputError as error:
        error.index = None if error.index is None else int(rows[error.index])
        raise
    if not is_run:
        out[rows], job.flags[rows] = values, flags
