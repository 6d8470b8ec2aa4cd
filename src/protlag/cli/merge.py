"""`protlag merge`"""

import argparse

from ..core.options import Options
from ..pipeline import merge
from .arguments import add_options, add_output_arguments
from .running import print_summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("parts", nargs="+", help="every part, in any order, or their folder")
    text = "the shards read copies of a large input, whose times of modification may differ"
    parser.add_argument("--copied", action="store_true", help=text)
    add_output_arguments(parser)
    add_options(parser, "values", Options, without=Options.declared().keys() - {"fill"})


def run(arguments: argparse.Namespace) -> None:
    names = ("output_format", "precision", "fill", "copied")
    options = {name: getattr(arguments, name) for name in names}
    print_summary(merge(arguments.parts, arguments.output, **options), arguments)
