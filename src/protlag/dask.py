"""Encode on a Dask cluster. Workers read their own share of files that all of them can see."""

import math
import os
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import numpy as np

from .descriptors.parameters import whole
from .errors import DataWarning, InputError, ParameterError, ProtlagError, import_extra
from .io.options import Inputs
from .io.output.destination import Destination
from .io.output.rows import FIELDS, Rows
from .notices import Notices
from .pipeline import Summary, read_recipe
from .pipeline.data_sets import DataSet
from .pipeline.files import write_stream
from .pipeline.memory import as_features
from .pipeline.parts import summary_of
from .pipeline.plan import PATHS, Descriptors, Plan, RecipeSource
from .pipeline.progress import progress_bar
from .pipeline.stream import FileOptions, Stream

__all__ = ["encode", "encode_file"]

MAX_PARTS = 1_000_000
PART_BYTES = 1 << 28  # of input, or of values
SMALL_PART_BYTES, SMALL_PARTS = 1 << 23, 64  # a modest input is still spread over the workers
RECORD_BYTES = {"sequences": 500, "profiles": 50_000}  # in a typical file


class _Job(NamedTuple):
    """All that crosses the scheduler, besides the number of a part."""

    inputs: list[str]
    plan: Plan
    parts: int

    def stream(self, number: int) -> Stream:
        return Stream(self.inputs, self.plan, (number, self.parts), None)


def encode(
    inputs: Inputs,
    *descriptors: Descriptors,
    parts: int | None = None,
    recipe: RecipeSource = None,
    annotations: Any = None,
    **options: Unpack[FileOptions],
) -> Any:
    """A lazy Dask DataFrame like `Features.to_pandas()`, with one partition for each part."""
    dask, frames = import_extra("dask", "dask"), import_extra("dask.dataframe", "dask")
    job, stream = _prepare(inputs, Plan(descriptors, options, recipe, annotations), parts)
    shared, task = dask.delayed(lambda: job)(), dask.delayed(_frame_of_part)
    partitions = [task(shared, number) for number in range(1, job.parts + 1)]
    return frames.from_delayed(partitions, _frame(stream, []), verify_meta=False)


def encode_file(
    inputs: Inputs,
    output: str | PathLike[str],
    *descriptors: Descriptors,
    scheduler: Any,
    parts: int | None = None,
    recipe: RecipeSource = None,
    annotations: Any = None,
    progress: bool = True,
    **options: Unpack[FileOptions],
) -> Summary:
    """Write the folder `output` as a Parquet data set, skipping the parts that are finished.

    `scheduler` is an address or a `distributed.Client`.
    """
    distributed, started = import_extra("distributed", "dask"), time.perf_counter()
    job, stream = _prepare(inputs, Plan(descriptors, options, recipe, annotations), parts)
    data_set = DataSet(output, stream, job.parts)
    rejects: list[InputError] = []
    with Notices() as notices:
        if numbers := data_set.unfinished():
            with _connected(scheduler) as client, progress_bar(progress) as show:
                data_set.begin()
                if not client.nthreads():
                    warnings.warn("waiting for a worker to join the scheduler", stacklevel=2)
                shared = client.submit(lambda: job, pure=False)
                paths = [str(data_set.part(number)) for number in numbers]
                futures = client.map(
                    _write_part, [shared] * len(numbers), numbers, paths, pure=False
                )
                try:
                    for done, future in enumerate(
                        distributed.as_completed(futures, client.loop), 1
                    ):
                        future.result()
                        show(done / len(futures), f"{done:,} of {len(futures):,} parts")
                    for part_notices, part_rejects in client.gather(futures):
                        notices.update(part_notices)
                        rejects += part_rejects
                except (distributed.KilledWorker, distributed.CancelledError) as error:
                    cause = f"the cluster failed; run again to continue ({error})"
                    raise ProtlagError(cause) from error
                except BaseException:
                    client.cancel(futures)
                    raise
        data_set.tidy()
        summary = summary_of(read_recipe(data_set.folder), time.perf_counter() - started)
    return summary._replace(rejects=tuple(rejects))


def _prepare(inputs: Inputs, plan: Plan, parts: int | None) -> tuple[_Job, Stream]:
    """Check the input here, and make the job the same from any worker's directory."""
    names = _absolute(inputs)
    for name in set(PATHS) & set(plan.read):
        paths = _absolute(plan.read[name])
        plan.read[name] = paths[0] if len(paths) == 1 else paths
    # A worker already runs one task on each of its threads.
    plan.options = replace(plan.options, threads=plan.options.threads or 1)
    stream = Stream(names, plan, None, None)
    count = _usual_parts(stream) if parts is None else whole(1, MAX_PARTS)("parts", parts)
    return _Job(names, plan, count), stream


def _absolute(given: Any) -> list[str]:
    paths = [given] if isinstance(given, str | PathLike) else list(given)
    for path in paths:
        if not isinstance(path, str | PathLike) or path == "-" or Path(path).is_fifo():
            raise ParameterError("workers read their own share, so the input must be in files")
    return [os.path.abspath(os.path.expanduser(path)) for path in paths]


def _usual_parts(stream: Stream) -> int:
    """It depends on the input alone, so that a run can continue on another cluster."""
    paths = stream.paths
    size = sum(map(os.path.getsize, paths))
    values = size // RECORD_BYTES[stream.source.kind] * stream.plan.width * 8
    small = min(math.ceil(size / SMALL_PART_BYTES), SMALL_PARTS)
    count = max(1, small, math.ceil(max(size, values) / PART_BYTES))
    with paths[0].open("rb") as file:
        can_seek = file.read(1000).lstrip(b"\xef\xbb\xbf \r\n").startswith((b">", b";"))
    if count > len(paths) and not can_seek:
        # Each share of such a file would read all of it.
        advice = "only plain FASTA is split within a file; unpack it, or give --parts"
        warnings.warn(f"one part for each input file: {advice}", DataWarning, stacklevel=4)
        return len(paths)
    return min(count, MAX_PARTS)


@contextmanager
def _connected(scheduler: Any) -> Iterator[Any]:
    distributed = import_extra("distributed", "dask")
    if isinstance(scheduler, distributed.Client):
        yield scheduler
        return
    try:
        if not isinstance(scheduler, str) or not scheduler:
            raise ValueError("not an address")
        client = distributed.Client(scheduler, set_as_default=False)
    except ValueError as error:
        cause = f"scheduler must be an address such as tcp://HOST:8786, not {scheduler!r}"
        raise ParameterError(cause) from error
    with client:
        yield client


def _write_part(job: _Job, number: int, path: str) -> tuple[Notices, tuple[InputError, ...]]:
    stream = job.stream(number)
    summary = write_stream(stream, Destination(path, "parquet", None), progress=False)
    return stream.notices, summary.rejects


def _frame_of_part(job: _Job, number: int) -> Any:
    stream = job.stream(number)
    frame = _frame(stream, list(stream))
    for message in stream.notices.messages():
        import_extra("distributed", "dask").warn(message, DataWarning)  # reaches the client
    return frame


def _frame(stream: Stream, blocks: list[Rows]) -> Any:
    plan = stream.plan
    empty = {name: np.empty(0, FIELDS[name]) for name in plan.fields}
    blocks = [Rows([], np.empty((0, plan.width), plan.options.dtype), empty), *blocks]
    ids = [name for rows in blocks for name in rows.ids]
    fields = {name: np.concatenate([rows.fields[name] for rows in blocks]) for name in empty}
    values = np.concatenate([rows.values for rows in blocks])
    return as_features(Rows(ids, values, fields), list(plan.columns)).to_pandas()
