"""The one loop of a run on files: read, scan, compute, render, and append in order.

Workers read and parse chunks. The calling thread gives each batch its place in the input, and cuts
it into pieces. Workers compute and render those, and the calling thread appends the results.
"""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from operator import index
from typing import NamedTuple, TypeVar

from ..core.encoding import SLAB_WORK, Encoding, Records
from ..core.sparse_encoding import most_row_bytes, sparse_slices
from ..errors import InputError, ParameterError
from ..io.options import Inputs, ReadOptions
from ..io.output.destination import Destination, Protected
from ..io.output.formats import OutputFormat
from ..io.output.rows import FIELDS, Fields, Rows, Schema
from ..io.recipe import Counts, Recipe
from ..io.records import AnyBatch
from ..io.source import Shard, Source
from ..report import Report, counted
from ..scans.expansion import Parents
from ..scans.recorded import check_cut_alike, check_same_step
from ..scans.scan import Scan
from ..workers import Workers
from .features import rows_of
from .progress import progress_bar
from .provenance import describe_input, describe_shard
from .settings import Settings

Result = TypeVar("Result")

PIECE_BYTES = 1 << 22  # of the values that one worker fills at a time


class Summary(NamedTuple):
    """What a run did, as `encode_file` and `merge` give it.

    Attributes
    ----------
    records, residues : int
        How many were encoded.
    masked, short, rejected : int
        The records that had unknown letters, were too short for a lag, or were skipped as damaged.
    rows, width : int
        The shape of what was written.
    seconds : float
        How long the run took.
    rejects : tuple of InputError
        Why each of the first skipped records was skipped.

    Examples
    --------
    >>> protlag.encode_file("examples/proteins.fasta", tmp_path / "features.npy").records
    8
    """

    records: int
    residues: int
    masked: int
    short: int
    rejected: int
    rows: int
    width: int
    seconds: float
    rejects: tuple[InputError, ...] = ()

    @classmethod
    def of(cls, recipe: Recipe, seconds: float, report: Report) -> "Summary":
        rows, width, rejects = recipe["output"]["rows"], recipe["width"], tuple(report.rejects)
        return cls(**recipe["counts"], rows=rows, width=width, seconds=seconds, rejects=rejects)

    def __str__(self) -> str:
        written = f"{self.rows:,} x {self.width:,} values" if self.width else counted(self.rows)
        return (
            f"{counted(self.records)}, {counted(self.residues, 'residue')}, "
            f"{self.masked:,} masked, {self.short:,} short, {self.rejected:,} rejected; "
            f"wrote {written} in {self.seconds:.2f} s"
        )


class Run:
    """The encoding of an input, or of one shard of it. Making it finds and checks the files."""

    def __init__(
        self, inputs: Inputs, settings: Settings, scan: Scan | None = None, shard: object = None
    ) -> None:
        self.started, self.report = time.perf_counter(), Report()
        self.settings, self.scan, self.shard = settings, scan, _checked(shard)
        self.source = Source(
            inputs, _left_to_read(settings.read, scan), settings.needs, self.report
        )
        encoding = settings.encoding(self.source.kind)
        # The workers are the run's threads, so each kernel has one.
        self.encoding = replace(encoding, options=replace(encoding.options, threads=1))
        if settings.recorded_scan and scan:
            check_same_step(settings.recorded_scan, scan.description(), self.source.kind)
        self.records = self.residues = 0

    @cached_property
    def fields(self) -> Fields:
        """The columns between the ids and the values."""
        fields, scan = self.source.fields, self.scan
        if scan:
            fields |= {k: scan.facts[k] for k in self.settings.read.keep or () if k in scan.facts}
            fields |= {"label": FIELDS["label"]} if scan.has_labels else {}
        order = (*FIELDS, *(self.settings.read.keep or ()), *fields)
        return {name: fields[name] for name in order if name in fields}

    @property
    def schema(self) -> Schema:
        encoding = self.encoding
        return Schema(encoding.columns, encoding.width, str(encoding.options.dtype), self.fields)

    @property
    def inputs(self) -> list[Protected]:
        listed = self.scan.listed if self.scan else None
        lists = [listed.file] if listed and listed.file else []
        return [self.source.files, *self.source.pipes, *self.settings.files, *lists]

    def results(self, render: Callable[[Rows], Result], workers: Workers) -> Iterator[Result]:
        """What `render` makes of the rows, a few megabytes at a time, in input order."""
        process = partial(self._process, render)
        for result, records, residues, report in workers.map(process, self._pieces(workers)):
            self.records, self.residues = self.records + records, self.residues + residues
            self.report.update(report)
            yield result

    def _pieces(self, workers: Workers) -> Iterator[Callable[[], AnyBatch]]:
        """Functions that give the records to encode, so that workers also cut windows."""
        for batch in self.source.batches(workers, self.report, self.shard or (1, 1)):
            yield from self._pieces_of(self.encoding.trimmed(batch, self.report))
        if self.scan and self.scan.listed and not self.shard:  # `merge` does this for shards
            may_skip = self.settings.read.on_error == "skip"
            self.scan.listed.check_all_found(self.report if may_skip else None)

    def write(
        self, destination: Destination, progress: bool, trusts_times: bool = False
    ) -> Summary:
        """`trusts_times` is for shards that all see the same files, and no copies of them."""
        if self.shard and destination.is_stream:
            raise ParameterError("a shard needs an output file, whose recipe tells merge its place")
        self.prepare(destination.format)
        listed = self.scan.listed if self.scan else None
        destination.protect(self.inputs)
        # Before the run, since a parameter that no recipe can hold is an error.
        method = (
            None if destination.is_stream else self.settings.method(self.source.kind, self.scan)
        )
        with (
            Workers(self.source.threads) as workers,
            progress_bar(progress) as show,
            destination.open(self.schema, workers) as writer,
        ):
            for rendered in self.results(writer.render, workers):
                writer.append(rendered)
                show(self.source.progress, f"{self.records:,} records")
            recipe: Recipe | None = None
            if method:
                recipe = {
                    **method,
                    "input": describe_input(self.source, self.settings, self.shard, workers),
                    "shard": describe_shard(self.source, self.shard, listed, trusts_times, workers),
                    "counts": self._counts(),
                    "output": destination.entry(writer.rows),
                    "files": {},  # the writer has the last word on them
                }
            writer.finish(recipe)
        seconds, rejects = time.perf_counter() - self.started, tuple(self.report.rejects)
        size = {"rows": writer.rows, "width": writer.schema.width}
        return Summary(**self._counts(), **size, seconds=seconds, rejects=rejects)

    def prepare(self, format: OutputFormat) -> None:
        """Check the encoding, and make it sparse if the format is, and a descriptor can be."""
        encoding = self.encoding
        if self.scan:
            self.scan.check_suits(encoding)
        if encoding.options.sparse and not format.is_sparse:
            raise ParameterError(f"{format.name} is dense: for sparse rows, write .npz or .libsvm")
        if format.is_sparse and any(d.entries_per_position for d in encoding.descriptors):
            self.encoding = replace(encoding, options=replace(encoding.options, sparse=True))

    def rows_of(self, batch: AnyBatch, report: Report) -> Rows:
        return rows_of(self.encoding, batch, report, self.fields)[0]

    def _pieces_of(self, batch: AnyBatch) -> Iterator[Callable[[], AnyBatch]]:
        encoding = self.encoding
        if self.scan:
            row_bytes = 8 * encoding.width
            if encoding.options.sparse:
                row_bytes = most_row_bytes(encoding, batch, getattr(self.scan, "size", None))
            cost = sum(each.cost for each in encoding.descriptors if not each.only_sums)
            return self.scan.expand(Parents(batch)).pieces(row_bytes, cost)
        if self.settings.recorded_scan:
            check_cut_alike(self.settings.recorded_scan, batch)
        return (partial(_part, batch, rows) for rows in even_slices(batch, encoding))

    def _process(
        self, render: Callable[[Rows], Result], piece: Callable[[], AnyBatch]
    ) -> tuple[Result, int, int, Report]:
        batch, report = piece(), Report()
        try:
            result = render(self.rows_of(batch, report))
        except InputError as error:
            if error.index:  # the writer may have a fault to find in an earlier record
                self._process(render, partial(_part, batch, slice(error.index)))
            path = error.path or batch.path
            raise InputError(error.cause, path, error.line, error.record) from None
        return result, len(batch), int(batch.offsets[-1]), report

    def _counts(self) -> Counts:
        count = self.report.count
        return {
            "records": self.records,
            "residues": self.residues,
            "masked": count("masked"),
            "short": count("short"),
            "rejected": count("rejected"),
        }


def _left_to_read(options: ReadOptions, scan: Scan | None) -> ReadOptions:
    """Without the columns that the scan gives, which the input then need not have."""
    if not scan:
        return options
    label = None if scan.listed and scan.listed.has_named_label else options.label
    return replace(
        options, label=label, keep=[k for k in options.keep or () if k not in scan.facts]
    )


def _part(batch: AnyBatch, rows: slice) -> AnyBatch:
    return batch if rows.stop == len(batch) and not rows.start else batch[rows]


def even_slices(batch: Records, encoding: Encoding) -> Iterator[slice]:
    """Slices of about one size, whose rows fit a piece. Costly work is cut finer, to spread it."""
    if encoding.options.sparse:
        return sparse_slices(encoding, batch)
    by_size = math.ceil(len(batch) / max(1, PIECE_BYTES // (8 * encoding.width)))
    count = min(max(by_size, 1 + int(batch.offsets[-1]) * encoding.cost // SLAB_WORK), len(batch))
    return (slice(len(batch) * n // count, len(batch) * (n + 1) // count) for n in range(count))


def _checked(shard: object) -> Shard | None:
    if shard is None:
        return None
    try:
        number, count = map(index, shard)  # type: ignore[call-overload]
    except (TypeError, ValueError):
        raise ParameterError(f"shard must be a pair such as (1, 8), not {shard!r}") from None
    if not 1 <= number <= count:
        raise ParameterError(f"there is no shard {number}/{count}: shards count from 1/N to N/N")
    return number, count
