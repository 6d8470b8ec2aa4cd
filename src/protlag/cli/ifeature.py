"""`protlag ifeature`"""

import argparse
from typing import Any

from ..compat.conventions.ifeature import TYPES, ifeature
from ..compat.families.words import NAMED_ORDERS
from ..compat.files import whole_file, write_rows
from ..errors import ParameterError
from ..pipeline import encode_batches


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--file", required=True, help="the proteins, as FASTA")
    add("--type", required=True, choices=TYPES, metavar="TYPE", help=f"one of {', '.join(TYPES)}")
    add("--out", default="encoding.tsv", help="the file to write (default: %(default)s)")
    add("--order", choices=[*NAMED_ORDERS, "userDefined"], help="for AAC, DPC, TPC, CKSAAP and DDE")
    add("--userDefinedOrder", metavar="LETTERS", help="the 20 residues, for --order userDefined")
    add("--nlag", type=int, help="the largest lag, or lambda (default: 30)")
    add("--gap", type=int, help="the largest gap of CKSAAP (default: 5) or KSCTriad (0)")
    add("--props", metavar="ID:ID", help="AAindex ids, in place of the usual properties")
    for flag in ("--path", "--train", "--label"):
        add(flag, help=argparse.SUPPRESS)  # iFeature has them for types that are not covered


def _descriptor(arguments: argparse.Namespace) -> Any:
    if (arguments.order == "userDefined") != (arguments.userDefinedOrder is not None):
        raise ParameterError("--order userDefined and --userDefinedOrder go together")
    kind = getattr(ifeature, TYPES[arguments.type].replace("-", "_"))
    given = {
        "order": ("order", arguments.userDefinedOrder or arguments.order),
        "nlag": ("lag", arguments.nlag),
        "gap": ("gap", arguments.gap),
        "props": ("properties", arguments.props and arguments.props.split(":")),
        **{flag: (flag, getattr(arguments, flag)) for flag in ("path", "train", "label")},
    }
    for flag, (name, value) in given.items():
        if value is not None and name not in kind.checks:
            raise ParameterError(f"--{flag} does not apply to {arguments.type}")
    return kind(**{name: value for name, value in given.values() if value is not None})


def run(arguments: argparse.Namespace) -> None:
    descriptor = _descriptor(arguments)
    unknown: Any = "drop" if descriptor.deletes_unknown else "mask"
    batches = encode_batches(arguments.file, descriptor, short="error", unknown=unknown)
    with whole_file(arguments.out, [arguments.file]) as file:
        file.write("\t".join(["#", *descriptor.keys]).encode() + b"\n")
        for features in batches:
            write_rows(file, features.ids, features.values, "\t")
    if arguments.out != "-":
        print(f"Descriptor type: {arguments.type}")
