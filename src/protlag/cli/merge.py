"""`protlag merge`"""

import argparse

from ..pipeline import merge
from .run_arguments import add_output_arguments, report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("parts", nargs="+", help="every part, in any order, or their folder")
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    options = {name: getattr(arguments, name) for name in ("output_format", "precision", "fill")}
    report(merge(arguments.parts, arguments.output, **options), arguments)
