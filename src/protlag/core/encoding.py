"""Run descriptors over a batch, a slab at a time.

A slab is small enough that Ctrl-C is heard between two, and that its rows stay in cache.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ..batches import Batch, LooseProfiles, Sequences, collect_profiles, collect_sequences, slices
from ..batches.cleaning import without_written_padding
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
from ..workers import map_briefly
from .definition import Definition, Kind
from .options import Options
from .policies import check_window_size, fill_undefined, report_flags, report_undefined
from .routes import compute_afresh, compute_views, may_update
from .sources import Sources

SLAB_WORK = 1 << 30  # operations: at worst a few tenths of a second, compiled
SLAB_VALUES = 1 << 20
SLAB_POSITIONS = 1 << 22
COPIED_SLAB_POSITIONS = 1 << 15  # where a slab's input is a copy, or numpy makes temporaries
THREADED_WORK = 1 << 23  # less than this is done before a second thread wakes

Records = Batch[Any] | LooseProfiles
AnyRecords = TypeVar("AnyRecords", bound=Records)


@dataclass(frozen=True, eq=False)
class Encoding:
    """Descriptors side by side, and the options of a run. Every way in computes through one."""

    descriptors: tuple[Definition, ...]
    options: Options = Options()  # noqa: RUF009
    sources: Sources = Sources()  # noqa: RUF009  # that profiles must have, from a recipe or a fit
    is_settled: bool = False  # by a recipe or a fit, so that no descriptor can be changed now
    # What follows from the descriptors
    places: list[tuple[Definition, slice]] = field(init=False)  # each one, and its columns
    width: int = field(init=False)
    working_width: int = field(init=False)  # the most that one holds beside the row
    cost: int = field(init=False)  # roughly, the operations for each position
    takes: Kind = field(init=False)  # profiles can stand in for sequences, but not the reverse

    def __post_init__(self) -> None:
        places, width, working, cost, takes = [], 0, 0, 0, "sequences"
        for descriptor in self.descriptors:
            places.append((descriptor, slice(width, width := width + descriptor.width)))
            working, cost = max(working, descriptor.working_width), cost + descriptor.cost
            takes = "profiles" if descriptor.takes == "profiles" else takes
        check_width(width, "this set of descriptors")
        found = {"places": places, "width": width, "working_width": working, "takes": takes}
        vars(self).update(found, cost=max(cost, 1))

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
        batch, single = collect_sequences(data, report, self.options.alphabet)
        return self.trimmed(batch, report), single

    def trimmed(self, batch: AnyRecords, report: Report) -> AnyRecords:
        """The batch as the option `padding` wants it."""
        if self.options.padding == "drop" and isinstance(batch, Sequences):
            return cast(AnyRecords, without_written_padding(batch, report))
        return batch

    def check_windows(self, batch: Batch[Any]) -> None:
        sizes = batch.facts.size
        if sizes is not None and len(sizes) and sizes.all():
            self.check_window_size(int(sizes.max()))

    def check_window_size(self, size: int) -> None:
        if not self.is_settled:
            check_window_size(self.descriptors, self.options, size)

    def run(
        self, batch: Records, report: Report, out: NDArray[Any] | None = None
    ) -> tuple[NDArray[Any], Bytes]:
        """One row of values for each record, and each record's flags."""
        count = len(batch)
        values = _output((count, self.width), self.options.dtype, out)
        flags = np.zeros(count, np.uint8)
        positions = batch.offsets.item(-1)
        work = (positions + 32 * count) * max(self.cost, 32)
        held = count * (self.width + self.working_width)
        if work <= THREADED_WORK and positions <= COPIED_SLAB_POSITIONS and 0 < held <= SLAB_VALUES:
            self._run_slab(batch, None, values, flags, 1, report)  # as one slab
            return values, flags
        least = THREADED_WORK if openmp_is_usable() else 16 * THREADED_WORK  # Python's wake slowly
        threads = (self.options.threads or default_threads()) if work > least else 1
        if threads == 1 or openmp_is_usable():
            for rows in self._slabs(batch, 1):
                self._run_slab(batch, rows, values, flags, threads, report)
            return values, flags

        def run_alone(rows: slice) -> Report:
            self._run_slab(batch, rows, values, flags, 1, own := Report())
            return own

        for own in map_briefly(run_alone, self._slabs(batch, 3 * threads), threads):
            report.update(own)
        return values, flags

    def _slabs(self, batch: Records, fewest: int) -> Iterator[slice]:
        rows = SLAB_VALUES // max(self.width + self.working_width, 1)
        view = batch.view if isinstance(batch, Batch) else None
        if view and all(may_update(descriptor, view).any() for descriptor in self.descriptors):
            rows *= 8 if np.dtype(self.options.dtype).itemsize == 8 else 1  # written in place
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

    def _run_slab(
        self,
        batch: Records,
        rows: slice | None,
        out: NDArray[Any],
        flags: Bytes,
        threads: int,
        report: Report,
    ) -> None:
        out = out[rows] if rows else out
        is_direct = out.itemsize == 8 or all(d.writes_float32 for d in self.descriptors)
        values = out if is_direct and out.flags.carray else np.empty(out.shape)
        self.visit(batch, rows, flags, threads, report, partial(self.compute, values), self.run)
        fill_undefined(values, self.options.fill)
        if values is not out:
            out[:] = values

    def compute(
        self, values: Floats, descriptor: Definition, slab: Batch[Any], job: Job, columns: slice
    ) -> None:
        """Fill one descriptor's columns of a slab's `values`, under the options."""
        out = values[:, columns]
        if slab.view:
            compute_views(descriptor, slab, out, job, self.options, self._most_positions(slab))
        else:
            compute_afresh(descriptor, self.options, slab, out, job)

    def visit(
        self,
        batch: Records,
        rows: slice | None,
        flags: Bytes,
        threads: int,
        report: Report,
        compute: Callable[[Definition, Batch[Any], Job, slice], None],
        run: Callable[[Records, Report], object],
    ) -> None:
        """Have `compute` do each descriptor's columns of some rows, or all, and report flags."""
        if rows and rows.stop - rows.start < len(flags):
            batch, flags = batch[rows], flags[rows]
        slab: Any = batch if isinstance(batch, Batch) else batch[:]
        options = self.options
        kernels = load_backend(options.backend or default_backend())
        missing = 0.0 if options.short == "zero" else math.nan
        job = Job(kernels, slab.offsets, flags, missing, threads)
        self.check_windows(slab)
        try:
            if self.takes == "profiles":
                self.sources.check(slab, options.allow_other_source, report)
            for descriptor, columns in self.places:
                compute(descriptor, slab, job, columns)
                if flagged := np.count_nonzero(flags):
                    report_undefined(descriptor, slab, flags, options, report)
            if flagged:
                report_flags(self.descriptors, slab, flags, options, report)
        except InputError as error:
            if error.index:  # a later check may have a fault to find in an earlier record
                run(slab[: error.index], Report())
            if rows and error.index is not None:
                error.index += rows.start
            raise


def _share_labels(*pair: Definition) -> bool:
    narrow, wide = sorted(pair, key=lambda descriptor: descriptor.width)
    return not set(narrow.labels()).isdisjoint(wide.labels())


def _output(shape: tuple[int, int], dtype: str, out: object) -> NDArray[Any]:
    if out is None:
        check_fits_in_memory(*shape, 4 if dtype == "float32" else 8)
        return np.empty(shape, dtype)
    if not isinstance(out, np.ndarray) or (out.shape, out.dtype) != (shape, dtype):
        found = f"{out.shape} {out.dtype}" if isinstance(out, np.ndarray) else type(out).__name__
        raise ParameterError(
            f"out must be an array of shape {shape} and dtype {dtype}, not {found}"
        )
    if not out.flags.writeable:
        raise ParameterError("out is read-only")
    return np.asarray(out)
