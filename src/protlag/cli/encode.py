"""`protlag encode`"""

import argparse

from ..errors import ParameterError
from .input_arguments import add_input_arguments
from .run_arguments import add_encoding_arguments, encoding_options, report, run_encoding


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_encoding_arguments(parser)
    add_input_arguments(parser)
    add = parser.add_argument_group("Dask").add_argument
    add("--scheduler", metavar="ADDRESS", help="run there, into a folder of Parquet parts")
    add("--parts", type=int, metavar="N", help="how many (default: by the input's size)")


def run(arguments: argparse.Namespace) -> None:
    if arguments.scheduler is not None:
        _run_on_cluster(arguments)
    elif arguments.parts is not None:
        raise ParameterError("--parts goes with --scheduler; without Dask, use --shard I/N")
    else:
        run_encoding(arguments)


def _run_on_cluster(arguments: argparse.Namespace) -> None:
    from ..dask import encode_file

    options = encoding_options(arguments)
    shard, precision, format = map(options.pop, ("shard", "precision", "output_format"))
    if shard or precision or format not in (None, "parquet") or arguments.output in (None, "-"):
        raise ParameterError(
            "--scheduler writes Parquet parts: give their folder with -o, "
            "and no --shard, --precision or --output-format"
        )
    options |= {"scheduler": arguments.scheduler, "parts": arguments.parts}
    summary = encode_file(arguments.inputs, arguments.output, arguments.descriptors, **options)
    report(summary, arguments)
