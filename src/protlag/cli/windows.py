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
    add("--step", type=int, metavar="N", help="from one start to the next (default: 1)")
    add(
        "--tail",
        action="store_true",
        default=None,
        help="add a window for what the last that fits leaves over",
    )
    add(
        "--residues",
        metavar="LETTERS",
        help="centre a window on each of these, such as STY; with --sites, label the listed ones 1",
    )
    add(
        "--sites",
        metavar="LIST",
        help="centre windows on these, counted from 1: such as 15,S27, "
        "or a table with the columns id, site and perhaps label",
    )
    add(
        "--pad",
        action=argparse.BooleanOptionalAction,
        help="past a record's ends, add X and rows of zeros, or clip the window "
        "(default: pad sequences and clip profiles, which masks both)",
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
