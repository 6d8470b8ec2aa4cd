"""The arguments of every command that reads sequences or profiles."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Collection
from typing import Any

from ..io.options import CHOICES, ReadOptions

# The name of each option's value, unless it has choices or is a switch, and its help
FLAGS = {
    "format": ("FORMAT", "the input's format, if its content does not show it: %(choices)s"),
    "alphabet": (None, "what the sequences are (default: guessed for each file)"),
    "on_error": (None, "stop at a damaged record (the default), or skip it and list it"),
    "id_column": ("NAME", "a table's column of ids, by heading or, if it has none, by number"),
    "sequence_column": ("NAME", "a table's column of sequences"),
    "label": ("NAME", "carry this column to the output; in FASTA, 'header' or 'header:FIELD'"),
    "sheet": ("NAME", "the sheet to read, of a workbook that has several"),
    "sequences": ("FILE", "put the profiles in this file's order, and check them against it"),
    "missing": (None, "stop at proteins without a profile (the default), or fill those in"),
    "lookup": ("FILE", "the .lookup file that names MMseqs2 profiles"),
    "allow_no_footer": (None, "read PSI-BLAST profiles that have no footer and may be cut short"),
}
SEQUENCE_OPTIONS = ("format", "alphabet", "on_error", "id_column", "sequence_column", "sheet")


class Once(Action):
    """Refuses a second value, which would otherwise replace the first without a word."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, value: object, flag: str | None = None
    ) -> None:
        if getattr(namespace, self.dest) not in (None, value):
            parser.error(f"{flag} is given twice, but takes one value")
        setattr(namespace, self.dest, value)


def add_input_arguments(parser: ArgumentParser, names: Collection[str] = FLAGS) -> None:
    what = "sequences or profiles" if "sequences" in names else "sequences"
    text = f"{what}: files, folders, globs, archives, or - for standard input"
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=text)
    group = parser.add_argument_group("reading")
    for name in names:
        flag, (metavar, text) = "--" + name.replace("_", "-"), FLAGS[name]
        if metavar or name in CHOICES:
            group.add_argument(
                flag, action=Once, choices=CHOICES.get(name), metavar=metavar, help=text
            )
        else:
            group.add_argument(flag, action="store_true", help=text)


def read_options(arguments: Namespace) -> ReadOptions:
    given: Any = {name: value for name in FLAGS if (value := getattr(arguments, name, None))}
    return given
