"""A linear score of features, and each position's share of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..batches import Batch, slices
from ..core.definition import Definition
from ..core.encoding import SLAB_VALUES, SLAB_WORK, Encoding, Records
from ..core.policies import prepare_input
from ..errors import ParameterError
from ..kernels import Bytes, Floats, Job, default_backend, default_threads, load_backend
from ..report import Report
from ..workers import Workers
from .rules import Part, rule_for, term_weights

SLAB_POSITIONS = 1 << 19


@dataclass(frozen=True, eq=False)
class Score:
    """features @ weights + constant"""

    encoding: Encoding
    weights: Floats  # a row for each record, or one for all
    constant: float = 0.0

    @classmethod
    def of(cls, encoding: Encoding, weights: ArrayLike, constant: float = 0.0) -> "Score":
        for descriptor in encoding.descriptors:
            rule_for(descriptor)
        try:
            rows = np.atleast_2d(np.ascontiguousarray(weights, np.float64))
        except (TypeError, ValueError):
            raise ParameterError("weights must be an array of numbers") from None
        if rows.shape[1:] != (width := encoding.width,):
            raise ParameterError(
                f"weights must have shape ({width},) or (records, {width}), not {np.shape(weights)}"
            )
        if not (finite := np.isfinite(rows)).all():
            row, column = np.argwhere(~finite)[0]
            place = f"in row {row + 1} " * (len(rows) > 1) + f"is {rows[row, column]}"
            cause = f"the weight of {list(encoding.columns())[column]} {place}, but must be finite"
            raise ParameterError(cause)
        return cls(encoding, rows, constant)

    def shares(self, batch: Records, report: Report) -> Floats:
        """A value for each position of the batch."""
        if len(self.weights) not in (1, len(batch)):
            raise ParameterError(
                f"there are {len(batch):,} records, but {len(self.weights):,} rows of weights"
            )
        out, slabs = np.zeros(batch.offsets[-1]), list(self.slabs(batch, SLAB_POSITIONS))

        def fill(rows: slice) -> Report:
            own, positions = Report(), slice(*batch.offsets[[rows.start, rows.stop]])
            score = self if len(self.weights) == 1 else replace(self, weights=self.weights[rows])
            score.fill(batch[rows], out[positions], own)
            return own

        threads = self.encoding.options.threads or default_threads() if len(slabs) > 1 else 1
        with Workers(threads) as workers:
            for own in workers.map(fill, slabs):
                report.update(own)
        return out

    def slabs(self, batch: Records, most_positions: int) -> Iterator[slice]:
        positions = min(most_positions, SLAB_WORK // 8 // self.encoding.cost)
        return slices(batch.offsets, positions, SLAB_VALUES // max(self.encoding.width, 128))

    def fill(self, slab: Batch[Any], out: Floats, report: Report) -> Bytes:
        """Add the shares to `out`, on one thread, and return each record's flags."""
        options, defined = self.encoding.options, self
        values, flags = self._unfilled.run(slab, own := Report())
        rest = np.full(len(slab), self.constant)  # of the score, which no position accounts for
        if (odd := np.flatnonzero(~np.isfinite(values.sum(axis=1)))).size:
            undefined = ~np.isfinite(values)
            weights, values[undefined] = np.broadcast_to(self.weights, values.shape), 0
            stand_in = np.nan if options.fill is None else options.fill
            rest[odd] += stand_in * weights[odd].sum(axis=1, where=undefined[odd])
            defined = replace(self, weights=np.where(undefined, 0, weights))
            if options.fill is not None:  # for warnings that name the fill
                replace(self.encoding, options=replace(options, threads=1)).run(
                    slab, own := Report()
                )
        report.update(own)
        for descriptor, columns, weights in defined._parts:
            self._add(descriptor, slab, values[:, columns], weights, out)
        if rest.any():
            _spread(rest, slab, out)
        return flags

    @cached_property
    def _parts(self) -> list[tuple[Definition, slice, Floats]]:
        return [
            (descriptor, columns, term_weights(descriptor, self.weights[:, columns]))
            for descriptor, columns in self.encoding.places
        ]

    @cached_property
    def _unfilled(self) -> Encoding:
        options = replace(
            self.encoding.options, fill=None, dtype="float64", sparse=False, threads=1
        )
        return replace(self.encoding, options=options)

    def _add(
        self, descriptor: Definition, slab: Batch[Any], values: Floats, weights: Floats, out: Floats
    ) -> None:
        options = self.encoding.options
        backend = options.backend or default_backend()
        job = Job(load_backend(backend), slab.offsets, np.zeros(len(slab), np.uint8), 0.0, 1)
        records, job = prepare_input(descriptor, slab, job, options)
        own = out if len(records.letters) == len(out) else np.zeros(len(records.letters))
        part = Part(job, values, weights, own)
        rule_for(descriptor)(descriptor, records, part)
        if own is not out and descriptor.symbols:  # unknown letters were dropped
            out[np.isin(slab.letters, list("".join(descriptor.symbols.spellings).encode()))] += own


def _spread(amounts: Floats, slab: Batch[Any], out: Floats) -> None:
    """Give each record's amount to its positions in equal parts, and none to a window's padding."""
    before, after = slab.padding
    inside = slab.lengths - before - after
    parts = np.zeros((len(slab), 3))
    parts[:, 1] = amounts / np.maximum(inside, 1)
    out += np.repeat(parts, np.column_stack((before, inside, after)).ravel())
