"""Encode from file to file."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from ..errors import InputError, ParameterError
from ..io.options import Inputs
from ..io.output.rows import Layout, Rows
from ..notices import counted
from .plan import Descriptors, Plan, RecipeSource, Step
from .stream import FileOptions, Stream

if TYPE_CHECKING:
    from ..io.output.destination import Destination
    from ..io.output.writer import Writer


class Summary(NamedTuple):
    """What a run did. `records` were encoded, and `rows` of them were written."""

    records: int
    residues: int
    masked: int
    short: int
    rejected: int
    rows: int
    width: int
    seconds: float
    rejects: tuple[InputError, ...] = ()

    def __str__(self) -> str:
        return (
            f"{counted(self.records)}, {counted(self.residues, 'residue')}, "
            f"{self.masked:,} masked, {self.short:,} short, {self.rejected:,} rejected; "
            f"wrote {self.rows:,} x {self.width:,} values in {self.seconds:.2f} s"
        )


def encode_file(
    inputs: Inputs,
    output: str | PathLike[str] | None,
    *descriptors: Descriptors,
    recipe: RecipeSource = None,
    annotations: Any = None,
    output_format: str | None = None,
    precision: int | None = None,
    shard: tuple[int, int] | None = None,
    step: Step | None = None,
    progress: bool = True,
    **options: Unpack[FileOptions],
) -> Summary:
    """Encode files into `output`, in flat memory. It appears whole, with its recipe, or not at all.

    The output's suffix, or `output_format`, chooses CSV, TSV, .npy, Parquet or LIBSVM; None is
    standard output. `precision` is the significant digits of text. `shard=(i, n)` encodes part i
    of n, for `merge`. Progress shows only on a terminal. See also `encode` and the readers.
    """
    from ..io.output.destination import Destination

    destination = Destination(output, output_format, precision)
    stream = Stream(inputs, Plan(descriptors, options, recipe, annotations), shard, step)
    with stream.notices:
        return write_stream(stream, destination, progress)


def write_stream(stream: Stream, destination: "Destination", progress: bool) -> Summary:
    from .provenance import describing_input

    started, plan, source = time.perf_counter(), stream.plan, stream.source
    if stream.shard and destination.is_stream:
        raise ParameterError("a shard needs an output file, whose recipe tells merge its place")
    destination.protect([*stream.paths, *plan.files, *_standard_input(stream)])
    recipe = {} if destination.is_stream else plan.recipe(stream.step)
    with (
        describing_input(stream, wanted=not destination.is_stream) as describe_input,
        _with_progress(stream, progress) as blocks,
    ):
        first = next(blocks, None)
        fields = tuple(first.fields) if first else plan.fields
        layout = Layout(plan.columns, plan.width, str(plan.options.dtype), fields)
        with destination.open(layout) as writer:
            blocks, first = chain(iter([first] if first else []), blocks), None
            rows = write_behind(writer, blocks)
            counts = {"records": stream.records, "residues": stream.residues}
            counts |= {name: stream.notices.count(name) for name in ("masked", "short", "rejected")}
            recipe |= describe_input()
            writer.finish(recipe | {"counts": counts, "output": describe_output(destination, rows)})
    seconds, rejects = time.perf_counter() - started, tuple(source.rejects)
    return Summary(**counts, rows=rows, width=plan.width, seconds=seconds, rejects=rejects)


def _standard_input(stream: Stream) -> list[int]:
    """Its file descriptor, if it is read: it may be redirected from the output."""
    with suppress(OSError):  # replaced by something that has none
        return [sys.stdin.fileno()] if stream.reads_standard_input else []
    return []


def describe_output(destination: "Destination", rows: int) -> dict[str, Any]:
    return {"format": destination.format.name, "precision": destination.precision, "rows": rows}


def write_behind(writer: "Writer", blocks: Iterable[Rows]) -> int:
    """Write each block while the next is made, and count the rows."""
    from .tasks import Pool

    count, writing = 0, None
    with closing(Pool(1)) as pool:
        try:
            for rows in blocks:
                if writing:
                    writing.result()
                writing = pool.submit(writer.write, rows) if rows.ids else None
                count += len(rows.ids)
            if writing:
                writing.result()
        except BaseException as error:
            if writing:  # Ctrl-C must not wait on a full pipe
                writing.done.wait(0.5 if isinstance(error, KeyboardInterrupt) else None)
            raise
    return count


@contextmanager
def _with_progress(stream: Stream, wanted: bool) -> Iterator[Iterator[Rows]]:
    from .progress import progress_bar

    with progress_bar(wanted) as show:

        def blocks() -> Iterator[Rows]:
            for rows in stream:
                show(stream.source.progress, f"{stream.records:,} records")
                yield rows

        yield blocks()
