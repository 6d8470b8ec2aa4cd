"""`protlag encode`"""

import argparse

from .input_arguments import add_input_arguments
from .run_arguments import add_encoding_arguments, run_encoding


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_encoding_arguments(parser)
    add_input_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    run_encoding(arguments)
