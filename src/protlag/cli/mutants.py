"""`protlag mutants`"""

import argparse
from functools import partial

from ..derived.substitutions import MUTANTS, mutate
from .input_arguments import SEQUENCE_OPTIONS, add_input_arguments
from .listed import read_listing, run_expanded
from .run_arguments import add_encoding_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument_group("mutants").add_argument(
        "--substitutions",
        metavar="LIST",
        help="such as A123V,G124D, or a table with the columns id, mutant and perhaps label "
        "(default: all 19 at every position)",
    )
    add_encoding_arguments(parser)
    add_input_arguments(parser, (*SEQUENCE_OPTIONS, "label"))


def run(arguments: argparse.Namespace) -> None:
    listing = read_listing(arguments.substitutions, MUTANTS, arguments)
    run_expanded(arguments, {"name": "mutants"}, listing, partial(mutate, listing=listing))
