"""The public functions that encode."""

from collections.abc import Iterator
from typing import Unpack

from ..batches import Profiles
from ..core.options import Options, RunKeywords, takes_options
from ..io.options import Inputs, Location, ReadKeywords, ReadOptions
from ..io.output.destination import Destination
from ..report import Report
from ..scans.recorded import check_cut_alike
from ..workers import Workers
from .features import Features, pandas_index, rows_of
from .run import Run, Summary
from .settings import Descriptors, RecipeSource, Settings


class FileKeywords(RunKeywords, ReadKeywords, total=False):
    """The options of a run and of reading."""


@takes_options(Options)
def encode(
    data: object,
    *descriptors: Descriptors,
    recipe: RecipeSource = None,
    annotations: object = None,
    **options: Unpack[RunKeywords],
) -> Features:
    """The descriptors' values side by side, with the records' ids and the columns' names.

    Without descriptors, `Profiles` get `PSSMDT()` and sequences get `PseAAC()`. `recipe` names an
    earlier output, whose descriptors and policies are used; `annotations` is the table it may need.
    """
    Options.of(options)  # there are no options of reading here
    settings = Settings.of(descriptors, options, recipe, annotations)
    encoding = settings.encoding("profiles" if isinstance(data, Profiles) else "sequences")
    with Report() as report:
        batch, single = encoding.collect(data, report)
        if settings.recorded_scan:
            check_cut_alike(settings.recorded_scan, batch)
        rows, kept = rows_of(encoding, batch, report)
    index = pandas_index(data, single)
    return Features.of(rows, list(encoding.columns()), None if index is None else index[kept])


@takes_options(Options, ReadOptions)
def encode_batches(
    inputs: Inputs,
    *descriptors: Descriptors,
    recipe: RecipeSource = None,
    annotations: object = None,
    shard: tuple[int, int] | None = None,
    **options: Unpack[FileKeywords],
) -> Iterator[Features]:
    """The rows that `encode_file` would write, a few megabytes at a time. Warnings come last."""
    run = Run(inputs, Settings.of(descriptors, options, recipe, annotations), shard=shard)

    def batches() -> Iterator[Features]:
        columns = list(run.encoding.columns())
        with run.report, Workers(run.source.threads) as workers:
            for rows in run.results(lambda rows: rows, workers):
                if len(rows.ids):
                    yield Features.of(rows, columns.copy())

    return batches()


@takes_options(Options, ReadOptions)
def encode_file(
    inputs: Inputs,
    output: Location | None,
    *descriptors: Descriptors,
    recipe: RecipeSource = None,
    annotations: object = None,
    output_format: str | None = None,
    precision: int | None = None,
    shard: tuple[int, int] | None = None,
    progress: bool = True,
    **options: Unpack[FileKeywords],
) -> Summary:
    """Encode files into `output`. Memory use is bounded, and the output is replaced atomically.

    The output's suffix, or `output_format`, chooses CSV, TSV, .npy, Parquet or LIBSVM; None is
    standard output. `precision` is the significant digits of text. `shard=(i, n)` encodes part i
    of n, for `merge`. Progress shows only on a terminal. See also `encode` and the readers.
    """
    destination = Destination(output, output_format, precision)
    run = Run(inputs, Settings.of(descriptors, options, recipe, annotations), shard=shard)
    with run.report:
        return run.write(destination, progress)
