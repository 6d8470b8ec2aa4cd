"""Run descriptors over a batch into sparse rows, in time and memory that follow the positions."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ..batches import Batch, offsets_of, slices
from ..kernels import Bytes, Integers, Job, default_threads
from ..kernels.count_arguments import Entries
from ..report import Report
from ..workers import Workers
from .definition import Definition
from .encoding import SLAB_WORK, Encoding, Records
from .options import Options
from .policies import fill_undefined, prepare_input
from .sparse import ENTRY_BYTES, SparseRows, Values, check_entries_fit

SLAB_ENTRIES = 1 << 17


def run_either(encoding: Encoding, batch: Records, report: Report) -> tuple[Values, Bytes]:
    """Sparse rows if the options ask for them, and otherwise dense ones."""
    if encoding.options.sparse:
        return run_sparse(encoding, batch, report)
    return encoding.run(batch, report)


def run_sparse(encoding: Encoding, batch: Records, report: Report) -> tuple[SparseRows, Bytes]:
    """What `Encoding.run` gives, without its zeros."""
    lengths, flags = np.diff(batch.offsets), np.zeros(len(batch), np.uint8)
    check_entries_fit(int(most_entries(encoding, lengths, only_sparse=True).sum()))
    slabs, parts = list(sparse_slices(encoding, batch)), []
    threads = min(encoding.options.threads or default_threads(), len(slabs))
    with Workers(threads) as workers:
        for part, own in workers.map(partial(_slab_rows, encoding, batch, flags), slabs):
            parts.append(part)
            report.update(own)
    if len(parts) == 1:
        return parts[0], flags
    return SparseRows.concatenate(parts, encoding.width, encoding.options.dtype), flags


def sparse_slices(encoding: Encoding, batch: Records) -> Iterator[slice]:
    """Runs of records whose entries stay in cache, and whose work is soon done."""
    lengths = np.diff(batch.offsets)
    work = lengths * encoding.cost // (SLAB_WORK // SLAB_ENTRIES)
    sizes = most_entries(encoding, lengths) + work + 8
    # A kernel's counters, one for each column, are new for each run.
    return slices(offsets_of(sizes), SLAB_ENTRIES + encoding.width // 8, len(batch))


def most_row_bytes(encoding: Encoding, parents: Records, window: int | None) -> int:
    """Of the row of any mutant of these records, or of any window of that size."""
    lengths = np.diff(parents.offsets)
    if window:
        lengths = np.append(lengths.clip(max=window), window)
    return ENTRY_BYTES * int(most_entries(encoding, lengths).max(initial=0))


def most_entries(encoding: Encoding, lengths: Integers, only_sparse: bool = False) -> Integers:
    """The values that records of these lengths need room for, unless masks leave one short."""
    total = np.zeros(len(lengths), np.int64)
    for descriptor, columns in encoding.places:
        width = columns.stop - columns.start
        if descriptor.entries_per_position:
            is_full = (lengths < descriptor.min_length) & (_missing(encoding.options) != 0)
            most = np.minimum(lengths * descriptor.entries_per_position, width)
            total += np.where(is_full, width, most)
        elif not only_sparse:
            total += width + descriptor.working_width
    return total


def _slab_rows(
    encoding: Encoding, batch: Records, flags: Bytes, rows: slice
) -> tuple[SparseRows, Report]:
    blocks: list[Entries] = []
    options, report = encoding.options, Report()

    def compute(descriptor: Definition, slab: Batch[Any], job: Job, columns: slice) -> None:
        # A long mutant or window fills most columns anyway, and its dense row can be updated.
        is_full = slab.view and slab.lengths.min() >= columns.stop - columns.start
        if descriptor.entries_per_position and not (is_full and descriptor.only_sums):
            records, job = prepare_input(descriptor, slab, job, options)
            blocks.extend(descriptor.entries(records, job._replace(missing=_missing(options))))
        else:
            values = np.empty((len(slab), columns.stop - columns.start))
            encoding.compute(values, descriptor, slab, job, slice(None))
            fill_undefined(values, options.fill)
            blocks.append(SparseRows.of(values).entries)

    encoding.visit(batch, rows, flags, 1, report, compute, partial(run_sparse, encoding))
    return SparseRows.side_by_side(blocks, options.dtype), report


def _missing(options: Options) -> float:
    """What a short record's columns end as. Rows that are skipped or refused need nothing."""
    if options.short != "nan":
        return 0.0
    return math.nan if options.fill is None else options.fill
