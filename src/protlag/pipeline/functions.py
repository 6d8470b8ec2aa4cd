"""The public functions that encode."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Unpack

from ..batches import Batch, Profiles, as_sequences
from ..batches.facts import names_to_keep
from ..core.options import Options, RunKeywords, takes_options
from ..io.options import Inputs, Location, ReadKeywords, ReadOptions
from ..io.output.destination import Destination
from ..report import Report
from ..scans.recorded import check_cut_alike
from ..workers import Workers
from .features import Features, fields_to_carry, pandas_index, rows_of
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
    label: str | None = None,
    keep: str | Iterable[str] | None = None,
    **options: Unpack[RunKeywords],
) -> Features:
    """Encode records in memory, with several descriptors side by side.

    Parameters
    ----------
    data : a record, or a batch or collection of records
        Sequences or profiles. A `str` is always a sequence, and never a path.
    *descriptors : Descriptor or str
        Descriptors, or their text as on the command line, such as "pseaac:lag=10". Without any,
        sequences get `PseAAC()` and profiles get `PSSMDT()`.
    recipe : path or dict, optional
        An earlier output, or its recipe, whose descriptors and options are used again.
    annotations : path or mapping, optional
        The table of annotations, if that recipe has `Annotations`.
    label : str, optional
        A data frame's column of labels. A batch brings the labels that it was read with.
    keep : list of str, optional
        Further columns to carry to the result: those of a data frame, or a batch's `fields`, such
        as the `parent`, `start` and `end` of windows.
    {options}

    Examples
    --------
    >>> features = protlag.encode({"a": "MKVLAGHW", "b": "RTYPE"}, "aac", protlag.PseAAC(lag=2))
    >>> features.ids, features.shape, features["aac.K"]
    (['a', 'b'], (2, 42), array([0.125, 0.   ]))
    """
    Options.of(options)  # there are no options of reading here
    settings = Settings.of(descriptors, options, recipe, annotations)
    encoding = settings.encoding("profiles" if isinstance(data, Profiles) else "sequences")
    with Report() as report:
        records = data
        if label is not None or (keep and not isinstance(data, Batch)):
            records = as_sequences(data, alphabet=settings.options.alphabet, label=label, keep=keep)
        batch, single = encoding.collect(records, report)
        if settings.recorded_scan:
            check_cut_alike(settings.recorded_scan, batch)
        rows, kept = rows_of(encoding, batch, report, fields_to_carry(batch, names_to_keep(keep)))
    index = pandas_index(data, single)
    return Features.of(rows, encoding.columns, None if index is None else index[kept])


@takes_options(Options, ReadOptions)
def encode_batches(
    inputs: Inputs,
    *descriptors: Descriptors,
    recipe: RecipeSource = None,
    annotations: object = None,
    shard: tuple[int, int] | None = None,
    **options: Unpack[FileKeywords],
) -> Iterator[Features]:
    """Encode files, and yield the rows a few megabytes at a time. Any warnings come last.

    Parameters
    ----------
    inputs : path or list of paths
        Files, folders, globs or archives, compressed or not. "-" is standard input.
    *descriptors : Descriptor or str
        Descriptors, or their text as on the command line, such as "pseaac:lag=10". Without any,
        sequences get `PseAAC()` and profiles get `PSSMDT()`.
    recipe : path or dict, optional
        An earlier output, or its recipe, whose descriptors and options are used again.
    annotations : path or mapping, optional
        The table of annotations, if that recipe has `Annotations`.
    shard : (int, int), optional
        With (i, n), only part i of n is encoded. Parts count from 1, and `merge` joins them.
    {options}

    Examples
    --------
    >>> for features in protlag.encode_batches("examples/proteins.fasta", "aac"):
    ...     print(features.shape)
    (8, 20)
    """
    run = Run(inputs, Settings.of(descriptors, options, recipe, annotations), shard=shard)

    def batches() -> Iterator[Features]:
        columns = cache(lambda: list(run.encoding.columns()))
        with run.report, Workers(run.source.threads) as workers:
            for rows in run.results(lambda rows: rows, workers):
                if len(rows.ids):
                    yield Features.of(rows, columns)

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
    """Encode files into a file. Memory use is bounded, and the output is replaced atomically.

    Parameters
    ----------
    inputs : path or list of paths
        Files, folders, globs or archives, compressed or not. "-" is standard input.
    output : path or None
        The file to write, or None for standard output. Its suffix chooses the format.
    *descriptors : Descriptor or str
        Descriptors, or their text as on the command line, such as "pseaac:lag=10". Without any,
        sequences get `PseAAC()` and profiles get `PSSMDT()`.
    recipe : path or dict, optional
        An earlier output, or its recipe, whose descriptors and options are used again.
    annotations : path or mapping, optional
        The table of annotations, if that recipe has `Annotations`.
    output_format : str, optional
        The format, such as "csv" or "parquet", if the suffix does not show it.
    precision : int, optional
        The significant digits of numbers in text. Without it, they read back exactly.
    shard : (int, int), optional
        With (i, n), only part i of n is encoded. Parts count from 1, and `merge` joins them.
    progress : bool
        Whether to show a progress bar. It shows only on a terminal.
    {options}

    Examples
    --------
    >>> summary = protlag.encode_file("examples/pssm", tmp_path / "features.csv", "pssm-dt:lag=2")
    >>> summary.rows, summary.width
    (8, 800)
    """
    destination = Destination(output, output_format, precision)
    run = Run(inputs, Settings.of(descriptors, options, recipe, annotations), shard=shard)
    with run.report:
        return run.write(destination, progress)
