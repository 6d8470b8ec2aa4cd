"""`protlag encode`"""

import argparse

import protlag

from ..core.options import Options
from ..errors import ParameterError
from ..io.options import ReadOptions
from .arguments import add_encoding_arguments, given_options
from .running import print_summary, run_encoding


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_encoding_arguments(parser)
    add = parser.add_argument_group("Dask").add_argument
    add(
        "--scheduler",
        metavar="ADDRESS",
        help="run on this Dask cluster, and write a folder of Parquet parts",
    )
    add(
        "--parts",
        type=int,
        metavar="N",
        help="the number of parts (default: chosen from the sizes of the input and output)",
    )


def run(arguments: argparse.Namespace) -> None:
    if arguments.scheduler is not None:
        _run_on_cluster(arguments)
    elif arguments.parts is not None:
        raise ParameterError("--parts goes with --scheduler; without Dask, use --shard I/N")
    else:
        run_encoding(arguments)


def _run_on_cluster(arguments: argparse.Namespace) -> None:
    is_parquet = arguments.output_format in (None, "parquet") and not arguments.precision
    if arguments.shard or not is_parquet or arguments.output in (None, "-"):
        raise ParameterError(
            "--scheduler writes Parquet parts: give their folder with -o, "
            "and no --shard, --precision or --output-format"
        )
    summary = protlag.dask.encode_file(
        arguments.inputs,
        arguments.output,
        arguments.descriptors,
        scheduler=arguments.scheduler,
        parts=arguments.parts,
        recipe=arguments.recipe,
        annotations=arguments.annotations,
        progress=not arguments.quiet,
        **given_options(arguments, Options, ReadOptions),
    )
    print_summary(summary, arguments)
