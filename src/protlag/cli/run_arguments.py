"""The flags of every command that writes features, and the run that they ask for."""

import argparse
import sys
from typing import Any

from ..descriptors.options import CHOICES
from ..io.output.formats import FORMATS
from ..kernels.backends import BACKENDS
from ..pipeline import Summary, encode_file
from ..pipeline.plan import Step
from .input_arguments import read_options
from .messages import say


def add_descriptor_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("descriptors").add_argument
    add(
        "-d",
        "--descriptor",
        action="append",
        default=[],
        dest="descriptors",
        metavar="NAME[:KEY=VALUE,...]",
        help="such as pseaac:lag=10,properties=mass+pI; repeat it for more columns; `protlag list` "
        "shows them all (default: pseaac for sequences, pssm-dt for profiles)",
    )
    add("--recipe", metavar="OUTPUT", help="take descriptors and policies from an earlier output")
    add("--annotations", metavar="FILE", help="the new records' terms, if the recipe needs them")
    add(
        "--allow-other-source",
        action="store_true",
        help="take profiles from another program or search matrix than the recipe's",
    )


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("run").add_argument
    add("--unknown", choices=CHOICES["unknown"], help="for letters such as X (default: mask)")
    add("--short", choices=CHOICES["short"], help="for records too short for a lag (default: nan)")
    add("--dtype", choices=CHOICES["dtype"], help="of the values (default: float64)")
    add("-t", "--threads", type=int, metavar="N", help="that compute (default: all usable CPUs)")
    add("--backend", choices=BACKENDS, help="the kernels (default: the fastest)")
    add("--shard", type=_shard, metavar="I/N", help="encode only part I of N, from 1, for merge")


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add(
        "-o",
        "--output",
        metavar="FILE",
        help="ending in .csv, .tsv, .npy, .parquet or .libsvm; text can add .gz, .bz2, .xz or .zst "
        "(default: TSV on standard output)",
    )
    add("--output-format", choices=FORMATS, help="whatever the output's name")
    add("--precision", type=int, metavar="DIGITS", help="significant digits of text (default: all)")
    add("--fill", type=float, metavar="NUMBER", help="for every undefined value (default: NaN)")
    add("-q", "--quiet", action="store_true", help="show no progress and no summary")


def add_encoding_arguments(parser: argparse.ArgumentParser) -> None:
    """All the flags that `run_encoding` reads, except those of `add_input_arguments`."""
    add_descriptor_arguments(parser)
    add_output_arguments(parser)
    add_run_arguments(parser)


def _shard(text: str) -> tuple[int, int]:
    try:
        number, count = map(int, text.split("/"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"write I/N, such as 3/8, not {text!r}") from None
    return number, count


def encoding_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The flags as keyword arguments of `encode_file`."""
    names = (
        *("recipe", "annotations", "allow_other_source", "unknown", "short", "fill", "dtype"),
        *("threads", "backend", "shard", "output_format", "precision"),
    )
    options = {name: getattr(arguments, name) for name in names}
    rows_on_screen = arguments.output in (None, "-") and sys.stdout.isatty()
    progress = not arguments.quiet and not rows_on_screen
    return {**options, **read_options(arguments), "progress": progress}


def run_encoding(arguments: argparse.Namespace, step: Step | None = None) -> None:
    options = encoding_options(arguments)
    summary = encode_file(
        arguments.inputs, arguments.output, arguments.descriptors, step=step, **options
    )
    report(summary, arguments)


def report(summary: Summary, arguments: argparse.Namespace) -> None:
    for reject in summary.rejects:
        say(f"rejected: {reject}")
    if not arguments.quiet:
        say(summary)
