"""`protlag ifeature`"""

import argparse
from dataclasses import replace
from typing import Any

from xopen import xopen

from ..batches import Sequences
from ..compat.calls import ifeature_letters, packed
from ..compat.conventions.ifeature import TYPES, ifeature, own_scales
from ..compat.conventions.omega import ifeatureomega
from ..compat.conventions.omega_types import REDUCED
from ..compat.families.base import RESIDUES
from ..compat.families.words import NAMED_ORDERS
from ..compat.files import whole_file, write_rows
from ..core.encoding import Encoding
from ..core.options import Options
from ..errors import InputError, ParameterError
from ..pipeline.run import even_slices
from ..report import Report

PSEKRAAC_TYPES = [f"type{name}" for name in REDUCED]
LACKING = {
    **dict.fromkeys(
        ("PSSM", "SSEC", "SSEB", "Disorder", "DisorderC", "DisorderB", "ASA", "TA"),
        "reads the output of another program",
    ),
    **dict.fromkeys(("KNNprotein", "KNNpeptide"), "is trained on labels"),
}


def _type(name: str) -> str:
    if name in LACKING:
        cause = f"{name} {LACKING[name]}, and protlag lacks it: run iFeature itself for this type"
        raise argparse.ArgumentTypeError(cause)
    return name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--file", required=True, help="the proteins, as FASTA")
    types = [*TYPES, *PSEKRAAC_TYPES]
    add("--type", required=True, type=_type, choices=types, metavar="TYPE", help=", ".join(types))
    add("--out", default="encoding.tsv", help="the file to write (default: %(default)s)")
    add("--order", choices=[*NAMED_ORDERS, "userDefined"], help="for the types that list residues")
    add("--userDefinedOrder", metavar="LETTERS", help="the 20 residues, for --order userDefined")
    add("--nlag", type=int, help="the largest lag, or lambda (default: 30)")
    add("--gap", type=int, help="the largest gap (default: 5, and 0 for KSCTriad)")
    add("--props", metavar="ID:ID", help="AAindex ids, in place of the usual properties")
    add("--raactype", type=int, metavar="N", help="for PseKRAAC (type1 ...): the number of groups")
    add("--subtype", choices=["g-gap", "lambda-correlation"], help="its model (default: g-gap)")
    add("--gap_lambda", type=int, metavar="N", help="its gap or lambda")
    add("--ktuple", type=int, metavar="K", help="the size of its tuples (default: 2)")
    add("--fill", type=float, metavar="NUMBER", help="what to write in place of NaN")
    for flag in ("--path", "--train", "--label"):
        add(flag, help=argparse.SUPPRESS)  # iFeature has them for types that are not covered


def _descriptor(arguments: argparse.Namespace, proteins: Sequences) -> Any:
    if (arguments.order == "userDefined") != (arguments.userDefinedOrder is not None):
        raise ParameterError("--order userDefined and --userDefinedOrder go together")
    given = {
        "order": ("order", arguments.userDefinedOrder or arguments.order),
        "props": ("properties", arguments.props and own_scales(arguments.props.split(":"))),
        "subtype": ("model", arguments.subtype),
        "ktuple": ("k", arguments.ktuple),
    }
    if arguments.type in TYPES:
        kind = getattr(ifeature, TYPES[arguments.type].replace("-", "_"))
        given |= {"nlag": ("lag", arguments.nlag), "gap": ("gap", arguments.gap)}
    elif None in (arguments.raactype, arguments.gap_lambda):
        raise ParameterError(f"{arguments.type} needs --raactype and --gap_lambda")
    else:
        kind, step = (
            ifeatureomega.psekraac,
            "gap" if arguments.subtype in (None, "g-gap") else "lag",
        )
        given["raactype"] = "groups", f"psekraac{arguments.type[4:]}-{arguments.raactype}"
        given["gap_lambda"] = step, arguments.gap_lambda
    for flag in ("nlag", "gap", "raactype", "gap_lambda", "path", "train", "label"):
        given.setdefault(flag, ("", getattr(arguments, flag)))  # no descriptor takes ""
    for flag, (name, value) in given.items():
        if value is not None and name not in kind.checks:
            raise ParameterError(f"--{flag} does not apply to {arguments.type}")
    parameters = {name: value for name, value in given.values() if value is not None}
    if "length" in kind.checks:
        length = parameters["length"] = int(proteins.lengths[0])
        for index in (proteins.lengths != length).nonzero()[0][:1].tolist():
            cause = f"{arguments.type} needs records of one length, but the first has {length}"
            raise proteins.error(index, f"{cause} letters and this {proteins.lengths[index]}")
    return kind(**parameters)


def _read(path: str) -> Sequences:
    """The records as iFeature sees them, with a mask for each gap or other character."""
    with xopen(path, encoding="utf-8-sig", errors="replace") as file:
        before, *records = f"\n{file.read()}".split("\n>")
    if before.strip() or not records:
        raise InputError("expected FASTA, whose first line starts with >", path, 1)
    parts = [record.partition("\n") for record in records]
    texts = [ifeature_letters(lines, RESIDUES, b"X") for _, _, lines in parts]
    ids = ["".join(header.split()[:1]) for header, _, _ in parts]
    return replace(packed(texts, RESIDUES + b"X"), names=ids, path=path)


def run(arguments: argparse.Namespace) -> None:
    proteins = _read(arguments.file)
    descriptor = _descriptor(arguments, proteins)
    unknown: Any = "drop" if descriptor.deletes_unknown else "mask"
    encoding = Encoding((descriptor,), Options(short="error", unknown=unknown, fill=arguments.fill))
    with Report() as report, whole_file(arguments.out, [arguments.file]) as file:
        file.write("\t".join(["#", *descriptor.keys]).encode() + b"\n")
        for rows in even_slices(proteins, encoding):
            some = proteins[rows]
            write_rows(file, some.ids, encoding.run(some, report)[0], "\t")
    if arguments.out != "-":
        print(f"Descriptor type: {arguments.type}")
