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

from .core.options import Options, takes_options
from .core.parameters import check_int
from .core.sparse import as_dense
from .errors import DataWarning, ParameterError, ProtlagError, import_extra
from .io.options import Inputs, ReadOptions
from .io.output.destination import Destination
from .io.output.parquet import read_ids
from .io.output.parts import open_parts, whole_recipe
from .io.output.rows import Rows, joined_fields
from .io.repeats import SeenIds
from .pipeline import Features, Summary
from .pipeline.data_sets import DataSet
from .pipeline.functions import FileKeywords
from .pipeline.progress import progress_bar
from .pipeline.reading import check_across
from .pipeline.run import Run
from .pipeline.settings import Descriptors, RecipeSource, Settings
from .report import Report
from .workers import Workers

__all__ = ["encode", "encode_file"]

MAX_PARTS = 1_000_000
PART_BYTES = 1 << 28  # of input, or of values
SMALL_PART_BYTES, SMALL_PARTS = 1 << 23, 64  # a modest input is still spread over the workers
RECORD_BYTES = {"sequences": 500, "profiles": 50_000}  # in a typical file


class _Job(NamedTuple):
    """All that crosses the scheduler, besides the number of a part."""

    inputs: list[str]
    settings: Settings
    parts: int

    def run(self, number: int) -> Run:
        return Run(self.inputs, self.settings, shard=(number, self.parts))


@takes_options(Options, ReadOptions, without=("sparse",))
def encode(
    inputs: Inputs,
    *descriptors: Descriptors,
    parts: int | None = None,
    recipe: RecipeSource = None,
    annotations: object = None,
    **options: Unpack[FileKeywords],
) -> Any:
    """Give a lazy Dask DataFrame like `Features.to_pandas()`, with a partition for each part.

    Parameters
    ----------
    inputs : path or list of paths
        Files, folders, globs or archives that every worker can see.
    *descriptors : Descriptor or str
        Descriptors, or their text as on the command line, such as "pseaac:lag=10". Without any,
        sequences get `PseAAC()` and profiles get `PSSMDT()`.
    parts : int, optional
        The number of parts, in place of one that follows from the size of the input.
    recipe : path or dict, optional
        An earlier output, or its recipe, whose descriptors and options are used again.
    annotations : path or mapping, optional
        The table of annotations, if that recipe has `Annotations`.
    {options}

    Examples
    --------
    >>> frame = protlag.dask.encode("examples/pssm", "aac-pssm", parts=2)
    >>> frame.npartitions, frame.compute().shape
    (2, (8, 20))
    """
    dask, frames = import_extra("dask", "dask"), import_extra("dask.dataframe", "dask")
    job, run = _prepare(inputs, Settings.of(descriptors, options, recipe, annotations), parts)
    shared, task = dask.delayed(lambda: job)(), dask.delayed(_frame_of_part)
    partitions = [task(shared, number) for number in range(1, job.parts + 1)]
    return frames.from_delayed(partitions, _frame(run, []), verify_meta=False)


@takes_options(Options, ReadOptions, without=("sparse",))
def encode_file(
    inputs: Inputs,
    output: str | PathLike[str],
    *descriptors: Descriptors,
    scheduler: Any,
    parts: int | None = None,
    recipe: RecipeSource = None,
    annotations: object = None,
    progress: bool = True,
    **options: Unpack[FileKeywords],
) -> Summary:
    """Encode files on a cluster into a Parquet data set. Finished parts are not made again.

    Parameters
    ----------
    inputs : path or list of paths
        Files, folders, globs or archives that every worker can see.
    output : path
        The folder of the data set.
    *descriptors : Descriptor or str
        Descriptors, or their text as on the command line, such as "pseaac:lag=10". Without any,
        sequences get `PseAAC()` and profiles get `PSSMDT()`.
    scheduler : str or distributed.Client
        The scheduler's address, or a client that is connected to it.
    parts : int, optional
        The number of parts, in place of one that follows from the size of the input.
    recipe : path or dict, optional
        An earlier output, or its recipe, whose descriptors and options are used again.
    annotations : path or mapping, optional
        The table of annotations, if that recipe has `Annotations`.
    progress : bool
        Whether to show a progress bar. It shows only on a terminal.
    {options}

    Examples
    --------
    >>> from distributed import Client
    >>> with Client(processes=False, dashboard_address=None) as client:
    ...     protlag.dask.encode_file("examples/pssm", tmp_path / "set", scheduler=client).rows
    8
    """
    distributed, started = import_extra("distributed", "dask"), time.perf_counter()
    job, run = _prepare(inputs, Settings.of(descriptors, options, recipe, annotations), parts)
    data_set = DataSet(output, run, job.parts)
    with Report() as report:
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
                    for part_report in client.gather(futures):
                        report.update(part_report)
                except (distributed.KilledWorker, distributed.CancelledError) as error:
                    cause = f"the cluster failed; run again to continue ({error})"
                    raise ProtlagError(cause) from error
                except BaseException:
                    client.cancel(futures)
                    raise
        data_set.tidy()
        stored, seen = open_parts([data_set.folder]), SeenIds()
        check_across(stored, report)
        for part in stored:
            if not seen.has_stopped:
                seen.add(read_ids(part.path), report)
        return Summary.of(whole_recipe(stored), time.perf_counter() - started, report)


def _prepare(inputs: Inputs, settings: Settings, parts: int | None) -> tuple[_Job, Run]:
    """Check the input here, and make the job the same from any worker's directory."""
    if settings.options.sparse:
        raise ParameterError("Dask's frames and data sets are dense: write shards of .npz instead")
    names, read = _absolute(inputs), settings.read
    # A worker already runs one task on each of its threads.
    read = replace(
        read,
        sequences=None if read.sequences is None else _absolute(read.sequences),
        lookup=read.lookup and _absolute(read.lookup)[0],
        threads=read.threads or 1,
    )
    run = Run(names, settings := replace(settings, read=read))
    count = _usual_parts(run) if parts is None else check_int("parts", parts, 1, MAX_PARTS)
    return _Job(names, settings, count), run


def _absolute(given: Any) -> list[str]:
    paths = [given] if isinstance(given, str | PathLike) else list(given)
    for path in paths:
        if not isinstance(path, str | PathLike) or path == "-" or Path(path).is_fifo():
            raise ParameterError("workers read their own share, so the input must be in files")
    return [os.path.abspath(os.path.expanduser(path)) for path in paths]


def _usual_parts(run: Run) -> int:
    """It depends on the input alone, so that a run can continue on another cluster."""
    paths, size = run.source.files.paths, run.source.files.size
    values = size // RECORD_BYTES[run.source.kind] * run.encoding.width * 8
    small = min(math.ceil(size / SMALL_PART_BYTES), SMALL_PARTS)
    count = max(1, small, math.ceil(max(size, values) / PART_BYTES))
    if count > len(paths) and not run.source.reader.is_seekable(0):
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


def _write_part(job: _Job, number: int, path: str) -> Report:
    run = job.run(number)
    run.write(Destination(path, "parquet", None), progress=False, trusts_times=True)
    run.report.forget("duplicate", "unchecked ids")  # these are found across all the parts
    return run.report


def _frame_of_part(job: _Job, number: int) -> Any:
    run = job.run(number)
    with Workers(run.source.threads) as workers:
        frame = _frame(run, list(run.results(lambda rows: rows, workers)))
    for message in run.report.messages():
        import_extra("distributed", "dask").warn(message, DataWarning)  # reaches the client
    return frame


def _frame(run: Run, blocks: list[Rows]) -> Any:
    schema = run.schema
    empty = np.empty((0, schema.width), schema.dtype)
    ids = [str(name) for rows in blocks for name in rows.ids]
    fields = joined_fields(schema.fields, [rows.fields for rows in blocks])
    values = np.concatenate([empty, *(as_dense(rows.values) for rows in blocks)])
    return Features.of(Rows(ids, values, fields), list(schema.columns())).to_pandas()
