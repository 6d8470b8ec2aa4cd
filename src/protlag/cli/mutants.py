"""`protlag mutants`"""

import argparse

from ..pipeline.scanning import read_list
from ..scans.mutants import MUTANTS, Mutants
from .arguments import add_encoding_arguments
from .running import run_encoding


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument_group("mutants").add_argument(
        "--substitutions",
        metavar="LIST",
        help="a list such as A123V,G124D, or a table with the columns id, mutant and perhaps "
        "label (default: all 19 at every position)",
    )
    add_encoding_arguments(parser, takes_profiles=False, is_scan=True)


def run(arguments: argparse.Namespace) -> None:
    run_encoding(
        arguments,
        Mutants(read_list(arguments.substitutions, MUTANTS, arguments.label, arguments.keep)),
    )
