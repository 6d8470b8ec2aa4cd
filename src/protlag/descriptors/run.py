"""Run descriptors over a batch, a slab at a time.

A slab is small enough that Ctrl-C is heard between two, and that its rows stay in cache.
"""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..batches import Batch, LooseProfiles, collect_profiles, collect_sequences
from ..errors import ParameterError
from ..kernels import Bytes, Integers, Job, default_backend, load_backend, usable_threads
from ..limits import check_fits_in_memory
from ..notices import Notices
from .options import Options
from .policies import fill_undefined, prepare_input, report_flags, report_undefined

if TYPE_CHECKING:
    from .base import Descriptor

SLAB_WORK = 1 << 30  # operations: at worst a few tenths of a second, compiled
SLAB_VALUES = 1 << 20
SLAB_POSITIONS = 1 << 22
COPIED_SLAB_POSITIONS = 1 << 15  # where a slab's input is a copy, or numpy makes temporaries
THREADED_WORK = 1 << 21  # less than this is done before a second thread wakes

Input = Batch[Any] | LooseProfiles


def collect(
    data: Any, descriptors: Sequence["Descriptor"], options: Options, notices: Notices
) -> tuple[Input, bool]:
    """The batch that the descriptors need, and whether `data` was a single record."""
    for descriptor in descriptors:
        if descriptor.takes == "profiles":
            return collect_profiles(data)
    return collect_sequences(data, notices, options.alphabet)


def run(
    descriptors: Sequence["Descriptor"],
    batch: Input,
    options: Options,
    notices: Notices,
    out: NDArray[Any] | None = None,
) -> tuple[NDArray[Any], Bytes]:
    """The descriptors' values side by side, one row for each record, and each record's flags."""
    widths = [descriptor.width for descriptor in descriptors]
    shape = (len(batch), sum(widths))
    out = _output(shape, np.dtype(options.dtype), out)
    backend = options.backend or default_backend()
    kernels = load_backend(backend)
    missing = 0.0 if options.short == "zero" else math.nan
    cost = sum(descriptor.cost for descriptor in descriptors)
    most_positions = min(SLAB_POSITIONS, SLAB_WORK // max(cost, 1))
    if backend == "numpy":
        most_positions //= 16
    if backend == "numpy" or isinstance(batch, LooseProfiles):
        most_positions = min(most_positions, COPIED_SLAB_POSITIONS)
    in_place = out.itemsize == 8 and out.flags.c_contiguous and out.flags.aligned
    flags = np.zeros(len(batch), np.uint8)
    held = shape[1] + max(descriptor.working_width for descriptor in descriptors)

    for rows in _slabs(batch.offsets, most_positions, SLAB_VALUES // max(held, 1)):
        whole = rows.stop - rows.start == len(batch)
        slab = batch if whole and isinstance(batch, Batch) else batch[rows]
        work = (len(slab.letters) + 32 * len(slab)) * max(cost, 32)
        threads = usable_threads(options.threads) if work > THREADED_WORK else 1
        values = out[rows] if in_place else np.empty((len(slab), shape[1]))
        job = Job(kernels, slab.offsets, flags[rows], missing, threads)
        column = 0
        for descriptor, width in zip(descriptors, widths, strict=True):
            records, own_job = prepare_input(descriptor, slab, job, options)
            descriptor.compute(records, values[:, column : column + width], own_job)
            column += width
            if np.count_nonzero(job.flags):
                report_undefined(descriptor, slab, job.flags, options, notices)
        fill_undefined(values, options.fill)
        if np.count_nonzero(job.flags):
            report_flags(descriptors, slab, job.flags, options, notices)
        if not in_place:
            out[rows] = values
    return out, flags


def _output(shape: tuple[int, int], dtype: np.dtype[Any], out: Any) -> NDArray[Any]:
    if out is None:
        check_fits_in_memory(*shape, dtype.itemsize)
        return np.empty(shape, dtype)
    if not isinstance(out, np.ndarray) or (out.shape, out.dtype) != (shape, dtype):
        found = f"{out.shape} {out.dtype}" if isinstance(out, np.ndarray) else type(out).__name__
        raise ParameterError(
            f"out must be an array of shape {shape} and dtype {dtype}, not {found}"
        )
    if not out.flags.writeable:
        raise ParameterError("out is read-only")
    return np.asarray(out)


def _slabs(offsets: Integers, most_positions: int, most_rows: int) -> Iterator[slice]:
    start, count = 0, len(offsets) - 1
    while start < count:
        stop = min(start + max(most_rows, 1), count)
        if offsets[stop] - offsets[start] > most_positions:
            fitting = int(offsets.searchsorted(offsets[start] + most_positions, "right")) - 1
            stop = max(fitting, start + 1)
        yield slice(start, stop)
        start = stop
