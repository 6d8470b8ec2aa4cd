"""`protlag windows`"""

import argparse

from ..errors import ParameterError
from ..pipeline import read_recipe
from ..pipeline.scanning import read_list
from ..scans.recorded import window_settings
from ..scans.windows import SITES, Windows
from .arguments import add_encoding_arguments
from .running import run_encoding


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("windows").add_argument
    add("--size", type=int, metavar="N", help="positions in each window (default: the recipe's)")
    add("--step", type=int, metavar="N", help="positions between window starts (default: 1)")
    add(
        "--tail",
        action="store_true",
        default=None,
        help="add a window for the positions after the last full one",
    )
    add(
        "--residues",
        metavar="LETTERS",
        help="centre a window on each of these residues, such as STY; with --sites, the listed "
        "sites get the label 1 and the others 0",
    )
    add(
        "--sites",
        metavar="LIST",
        help="centre a window on each of these sites, counted from 1: a list such as 15,S27, "
        "or a table with the columns id, site and perhaps label",
    )
    add(
        "--pad",
        action=argparse.BooleanOptionalAction,
        help="fill a window that passes an end of its record with X or rows of zeros, or clip it "
        "(default: pad sequences and clip profiles, so that what is missing counts in no sum)",
    )
    add_encoding_arguments(parser, is_scan=True)


def run(arguments: argparse.Namespace) -> None:
    recorded = read_recipe(arguments.recipe).get("step") if arguments.recipe else None
    settings = window_settings(vars(arguments), recorded, has_sites=arguments.sites is not None)
    if settings["size"] is None:
        raise ParameterError("give --size, or a --recipe whose rows are windows")
    run_encoding(
        arguments, Windows(listed=read_list(arguments.sites, SITES, arguments.label), **settings)
    )
