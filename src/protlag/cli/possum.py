"""`protlag possum`"""

import argparse
from pathlib import Path
from typing import Any

from ..batches import Profiles, Sequences
from ..compat.conventions.possum import POSSUM_TYPES, possum
from ..compat.files import number_lines, whole_file
from ..core.encoding import Encoding
from ..core.options import Options
from ..errors import ParameterError
from ..io import read_profiles, read_sequences
from ..pipeline.run import even_slices
from ..report import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.conflict_handler = "resolve"  # POSSUM's -h is the header
    add = parser.add_argument_group("POSSUM's options").add_argument
    add("-i", "--input", required=True, metavar="FASTA", help="the proteins, in the rows' order")
    add("-o", "--output", required=True, metavar="CSV", help="the file to write")
    types = f"one of {', '.join(POSSUM_TYPES)}"
    add("-t", "--type", required=True, choices=POSSUM_TYPES, metavar="TYPE", help=types)
    add("-p", "--pssmdir", required=True, metavar="FOLDER", help="profiles, matched by sequence")
    add("-h", dest="header", choices="TF", default="T", help="write a header (default: T)")
    add("-a", "--argument", type=int, metavar="N", help="the lag, or smoothed_pssm's window")
    add("-b", "--veriable", type=int, metavar="N", help="smoothed_pssm's number of rows")
    add("--fill", type=float, metavar="NUMBER", help="what to write in place of NaN")


def _descriptor(arguments: argparse.Namespace) -> Any:
    kind, parameters = getattr(possum, arguments.type), {}
    for flag, value, names in (
        ("-a", arguments.argument, {"lag", "window"}),
        ("-b", arguments.veriable, {"rows"}),
    ):
        names &= kind.checks.keys()
        if names and value is not None:
            parameters[names.pop()] = value
        elif value:  # possum.py needs both flags, so its callers pass 0
            raise ParameterError(f"{flag} does not apply to {arguments.type}")
    return kind(**parameters)


def _matched(proteins: Sequences, profiles: Profiles) -> Profiles:
    """Each protein's profile. Of several with its sequence, one with its id wins, or the first."""
    numbers: dict[Any, int] = {}
    for number, (name, sequence) in enumerate(zip(profiles.ids, profiles.sequences, strict=True)):
        numbers.setdefault(sequence, number)
        numbers[name, sequence] = number
    chosen = []
    for index, (name, sequence) in enumerate(zip(proteins.ids, proteins, strict=True)):
        if sequence not in numbers:
            raise proteins.error(index, "no profile has this sequence")
        chosen.append(numbers.get((name, sequence), numbers[sequence]))
    return profiles[chosen]


def run(arguments: argparse.Namespace) -> None:
    descriptor = _descriptor(arguments)
    proteins = read_sequences(arguments.input, alphabet="protein")
    profiles = _matched(proteins, read_profiles(arguments.pssmdir))
    inputs = [arguments.input, arguments.pssmdir, *Path(arguments.pssmdir).glob("*.pssm")]
    in_full = b",".join([b"%.18e"] * descriptor.width)
    encoding = Encoding((descriptor,), Options(fill=arguments.fill))
    with Report() as report, whole_file(arguments.output, inputs) as file:
        if arguments.header == "T":
            names = (f"{arguments.type}{column}" for column in range(descriptor.width))
            file.write(",".join(names).encode() + b"\n")
        for rows in even_slices(profiles, encoding):
            values, _ = encoding.run(profiles[rows], report)
            if arguments.header == "T":
                lines = number_lines(values)
            else:
                lines = (in_full % tuple(row.tolist()) for row in values)
            file.write(b"".join(line + b"\n" for line in lines))
