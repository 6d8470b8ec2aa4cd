"""The arguments of every command that reads sequences or profiles."""

from argparse import ArgumentParser, Namespace
from typing import Any

from ..io.options import CHOICES, ReadOptions

# The name of each option's value, unless it has choices, and its help
FLAGS = {
    "format": ("FORMAT", "the input's format, if its content does not show it: %(choices)s"),
    "alphabet": (None, "what the sequences are (default: guessed for each file)"),
    "on_error": (None, "stop at a damaged record (the default), or skip it and list it"),
    "id_column": ("NAME", "a table's column of ids"),
    "sequence_column": ("NAME", "a table's column of sequences"),
    "label": ("NAME", "carry this column to the output; 'header' takes it from >name|label"),
    "sequences": ("FILE", "put the profiles in this file's order, and check them against it"),
    "missing": (None, "stop at proteins without a profile (the default), or fill those in"),
    "lookup": ("FILE", "the .lookup file that names MMseqs2 profiles"),
}


def add_input_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="sequences or profiles: files, folders, globs, archives, or - for standard input",
    )
    group = parser.add_argument_group("reading")
    for name, (metavar, text) in FLAGS.items():
        flag = "--" + name.replace("_", "-")
        group.add_argument(flag, choices=CHOICES.get(name), metavar=metavar, help=text)
    group.add_argument(
        "--allow-no-footer",
        action="store_true",
        help="read PSI-BLAST profiles that have no footer, and so may be cut short",
    )


def read_options(arguments: Namespace) -> ReadOptions:
    given: Any = {
        name: value for name in ReadOptions.__annotations__ if (value := getattr(arguments, name))
    }
    return given
