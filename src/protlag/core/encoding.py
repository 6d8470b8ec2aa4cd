"""Run descriptors over a batch, a slab at a time.

A slab is small enough that Ctrl-C is heard between two, and that its rows stay in cache.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..batches import Batch, LooseProfiles, collect_profiles, collect_sequences, slices
from ..errors import InputError, ParameterError
from ..kernels import (
    Bytes,
    Floats,
    Job,
    default_backend,
    default_threads,
    load_backend,
    openmp_is_usable,
)
from ..limits import check_fits_in_memory, check_width
from ..report import Report
from ..workers import share
from .definition import Definition, Kind
from .options import Options
from .policies import check_window_size, fill_undefined, report_flags, report_undefined
from .routes import compute_afresh, compute_views, may_update
from .sources import Sources

SLAB_WORK = 1 << 30  # operations: at worst a few tenths of a second, compiled
SLAB_VALUES = 1 << 20
SLAB_POSITIONS = 1 << 22
COPIED_SLAB_POSITIONS = 1 << 15  # where a slab's input is a copy, or numpy makes temporaries
THREADED_WORK = 1 << 21  # less than this is done before a second thread wakes

Records = Batch[Any] | LooseProfiles


@dataclass(frozen=True)
class Encoding:
    """Descriptors side by side, and the options of a run. Every way in computes through one."""

    descriptors: tuple[Definition, ...]
    options: Options = Options()  # noqa: RUF009
    sources: Sources = Sources()  # noqa: RUF009  # that profiles must have, from a recipe or a fit

    def __post_init__(self) -> None:
        check_width(self.width, "this set of descriptors")

    @cached_property
    def widths(self) -> list[int]:
        return [descriptor.width for descriptor in self.descriptors]

    @cached_property
    def width(self) -> int:
        return sum(self.widths)

    @cached_property
    def cost(self) -> int:
        """Roughly, the operations for each position."""
        return max(sum(descriptor.cost for descriptor in self.descriptors), 1)

    @cached_property
    def takes(self) -> Kind:
        """Descriptors of sequences also run on profiles, but not the reverse."""
        return "profiles" if any(d.takes == "profiles" for d in self.descriptors) else "sequences"

    def columns(self) -> Iterator[str]:
        """The names. A descriptor that would repeat one gets a number, as in `pseaac_2.A`."""
        for place, descriptor in enumerate(self.descriptors):
            prefix = descriptor.name.replace("-", "_")
            namesakes = [d for d in self.descriptors[:place] if d.name.replace("-", "_") == prefix]
            if any(_share_labels(descriptor, namesake) for namesake in namesakes):
                prefix += f"_{len(namesakes) + 1}"
            yield from (f"{prefix}.{label}" for label in descriptor.labels())

    def collect(self, data: object, report: Report) -> tuple[Records, bool]:
        """The batch that the descriptors need, and whether `data` was a single record."""
        if self.takes == "profiles":
            return collect_profiles(data)
        return collect_sequences(data, report, self.options.alphabet)

    def run(
        self, batch: Records, report: Report, out: NDArray[Any] | None = None
    ) -> tuple[NDArray[Any], Bytes]:
        """One row of values for each record, and each record's flags."""
        values = _output((len(batch), self.width), np.dtype(self.options.dtype), out)
        flags = np.zeros(len(batch), np.uint8)
        work = (batch.offsets[-1] + 32 * len(batch)) * max(self.cost, 32)
        least = THREADED_WORK if openmp_is_usable() else 64 * THREADED_WORK  # Python's wake slowly
        threads = (self.options.threads or default_threads()) if work > least else 1
        if threads == 1 or openmp_is_usable():
            for rows in self._slabs(batch, 1):
                self._fill(batch, rows, values, flags, threads, report)
            return values, flags

        def fill_alone(rows: slice) -> Report:
            self._fill(batch, rows, values, flags, 1, own := Report())
            return own

        for own in share(fill_alone, self._slabs(batch, 4 * threads), threads):
            report.update(own)
        return values, flags

    def _slabs(self, batch: Records, fewest: int) -> Iterator[slice]:
        held = self.width + max(descriptor.working_width for descriptor in self.descriptors)
        rows, view = SLAB_VALUES // max(held, 1), batch.view if isinstance(batch, Batch) else None
        if view and all(may_update(descriptor, view).any() for descriptor in self.descriptors):
            return slices(batch.offsets, batch.offsets[-1], min(rows, len(batch) // fewest + 1))
        positions = min(self._most_positions(batch), batch.offsets[-1] // fewest + 1)
        return slices(batch.offsets, positions, rows)

    def _most_positions(self, batch: Records) -> int:
        """How many to compute afresh at a time."""
        positions = min(SLAB_POSITIONS, SLAB_WORK // self.cost)
        is_reference = (self.options.backend or default_backend()) == "numpy"
        if is_reference or isinstance(batch, LooseProfiles):
            return min(positions, SLAB_WORK // self.cost // 16, COPIED_SLAB_POSITIONS)
        return min(positions, view.most_copied) if (view := batch.view) else positions

    def _fill(
        self,
        batch: Records,
        rows: slice,
        out: NDArray[Any],
        flags: Bytes,
        threads: int,
        report: Report,
    ) -> None:
        in_place = out.itemsize == 8 and out.flags.c_contiguous and out.flags.aligned
        values = out[rows] if in_place else np.empty((rows.stop - rows.start, self.width))

        def compute(descriptor: Definition, slab: Batch[Any], job: Job, columns: slice) -> None:
            self.compute(descriptor, slab, values[:, columns], job)

        self.visit(batch, rows, flags, threads, report, compute, self.run)
        fill_undefined(values, self.options.fill)
        if not in_place:
            out[rows] = values

    def compute(self, descriptor: Definition, slab: Batch[Any], out: Floats, job: Job) -> None:
        """Fill one descriptor's columns for a slab, under the options."""
        if slab.view:
            compute_views(descriptor, slab, out, job, self.options, self._most_positions(slab))
        else:
            compute_afresh(descriptor, self.options, slab, out, job)

    def visit(
        self,
        batch: Records,
        rows: slice,
        flags: Bytes,
        threads: int,
        report: Report,
        compute: Callable[[Definition, Batch[Any], Job, slice], None],
        run: Callable[[Records, Report], object],
    ) -> None:
        """Have `compute` do each descriptor's columns of one slab of `run`, and report flags."""
        is_all = rows.stop - rows.start == len(batch) and isinstance(batch, Batch)
        slab: Any = batch if is_all else batch[rows]
        options, column = self.options, 0
        kernels = load_backend(options.backend or default_backend())
        missing = 0.0 if options.short == "zero" else math.nan
        job = Job(kernels, slab.offsets, flags[rows], missing, threads)
        if (sizes := slab.facts.size) is not None and len(sizes) and sizes.all():
            check_window_size(self.descriptors, options, int(sizes.max()))
        try:
            if self.takes == "profiles":
                self.sources.check(slab, options.allow_other_source, report)
            for descriptor, width in zip(self.descriptors, self.widths, strict=True):
                compute(descriptor, slab, job, slice(column, column + width))
                column += width
                if np.count_nonzero(job.flags):
                    report_undefined(descriptor, slab, job.flags, options, report)
            if np.count_nonzero(job.flags):
                report_flags(self.descriptors, slab, job.flags, options, report)
        except InputError as error:
            if error.index:  # a later check may have a fault to find in an earlier record
                run(slab[: error.index], Report())
            error.index = None if error.index is None else rows.start + error.index
            raise


def _share_labels(*pair: Definition) -> bool:
    narrow, wide = sorted(pair, key=lambda descriptor: descriptor.width)
    return not set(narrow.labels()).isdisjoint(wide.labels())


def _output(shape: tuple[int, int], dtype: np.dtype[Any], out: object) -> NDArray[Any]:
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
