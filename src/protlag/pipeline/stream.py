"""Encode files a batch at a time, computing while the next batch is read."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import index
from os import PathLike
from typing import Any, TypeVar, Unpack

from ..batches import Batch
from ..descriptors.options import RunOptions
from ..descriptors.run import SLAB_WORK
from ..errors import ParameterError
from ..io.options import Inputs, ReadOptions
from ..io.output.rows import Rows
from ..kernels import default_threads
from ..notices import Notices
from .features import Features
from .memory import as_features
from .plan import Descriptors, Plan, RecipeSource, Step
from .sources import join_sources, sources_of

AnyBatch = TypeVar("AnyBatch", bound=Batch[Any])

PIECE_BYTES = 1 << 22  # of the values that one worker fills at a time
WORKING_BYTES = 1 << 26  # of those of all workers
MOST_WORKERS = 8  # each holds a batch of input; past this they share the threads through OpenMP


class FileOptions(RunOptions, ReadOptions, total=False):  # type: ignore[misc]
    """The options of a run and of reading, as keyword arguments."""


def split_to_fit(batch: AnyBatch, width: int, budget: int = PIECE_BYTES) -> Iterator[AnyBatch]:
    """Even slices of a batch, whose rows of `width` float64 take at most `budget` bytes each."""
    most = max(1, budget // (8 * max(width, 1)))
    count = math.ceil(len(batch) / most)
    for number in range(count):
        start, stop = len(batch) * number // count, len(batch) * (number + 1) // count
        yield batch if count == 1 else batch[start:stop]


class Stream:
    """The rows of an input, or of one shard of it, and a tally of what went by."""

    def __init__(
        self, inputs: Inputs, plan: Plan, shard: tuple[int, int] | None, step: Step | None
    ) -> None:
        from ..io.source import Source

        self.plan, self.shard, self.step = plan, _checked(shard), step
        self.notices = Notices()
        inputs = [inputs] if isinstance(inputs, str | PathLike) else _listed(inputs)
        self.reads_standard_input = any(
            name in ("-", "/dev/stdin")
            for name in (*inputs, plan.read.get("sequences"))
            if isinstance(name, str)
        )
        needs_profiles = any(descriptor.takes == "profiles" for descriptor in plan.descriptors)
        read: Any = plan.read
        self.source = Source(inputs, self.notices, read, "profiles" if needs_profiles else None)
        self.paths = self.source.paths
        self.records = self.residues = 0
        self.profile_sources = join_sources()
        plan.suit(self.source.kind)
        plan.check_step(step, self.source.kind)

    def __iter__(self) -> Iterator[Rows]:
        from .tasks import map_ahead

        threads = self.plan.options.threads or default_threads()
        most = min(MOST_WORKERS, max(1, WORKING_BYTES // (8 * self.plan.width)))
        workers = math.ceil(threads / math.ceil(threads / most))
        options = replace(self.plan.options, threads=threads // workers)
        spare = min(3, PIECE_BYTES // (8 * self.plan.width))  # none if one row is huge

        def encode(piece: Batch[Any]) -> tuple[Rows, Notices]:
            notices = Notices()
            return self.plan.encode(piece, options, notices), notices

        for rows, notices in map_ahead(encode, self._pieces(), workers, spare):
            self.notices.update(notices)
            yield rows

    def _pieces(self) -> Iterator[Batch[Any]]:
        width, cost = self.plan.width, sum(d.cost for d in self.plan.descriptors)
        for read in self.source.batches(self.shard):
            self.plan.check_records(read, self.step, self.notices)
            self.profile_sources = join_sources(self.profile_sources, sources_of(read))
            for batch in self.step.apply(read) if self.step else (read,):
                self.records += len(batch)
                self.residues += len(batch.letters)
                # Costly work is cut finer, so that one batch keeps every worker busy.
                shares = 1 + len(batch.letters) * cost // SLAB_WORK
                budget = min(PIECE_BYTES, 8 * width * len(batch) // shares)
                yield from split_to_fit(batch, width, budget)
        if self.step and self.step.finish:
            self.step.finish()


def _listed(inputs: Any) -> list[Any]:
    is_list = isinstance(inputs, Iterable) and not isinstance(inputs, Batch | dict)
    listed = list(inputs) if is_list else [inputs]
    if not all(isinstance(item, str | PathLike) for item in listed):
        raise ParameterError("the input must be paths; protlag.encode takes records in memory")
    return listed


def _checked(shard: Any) -> tuple[int, int] | None:
    try:
        number, count = (1, 1) if shard is None else map(index, shard)
    except (TypeError, ValueError):
        raise ParameterError(f"shard must be a pair such as (1, 8), not {shard!r}") from None
    if not 1 <= number <= count:
        raise ParameterError(f"there is no shard {number}/{count}: shards count from 1/N to N/N")
    return None if shard is None else (number, count)


def encode_batches(
    inputs: Inputs,
    *descriptors: Descriptors,
    recipe: RecipeSource = None,
    annotations: Any = None,
    shard: tuple[int, int] | None = None,
    step: Step | None = None,
    **options: Unpack[FileOptions],
) -> Iterator[Features]:
    """The rows that `encode_file` would write, a few megabytes at a time. Notices come last."""
    stream = Stream(inputs, Plan(descriptors, options, recipe, annotations), shard, step)

    def batches() -> Iterator[Features]:
        columns = list(stream.plan.columns)
        with stream.notices:
            yield from (as_features(rows, columns.copy()) for rows in stream if rows.ids)

    return batches()
