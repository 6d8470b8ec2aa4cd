"""The options of reading."""

from collections.abc import Iterable
from os import PathLike
from typing import Any, TypedDict

from ..errors import ParameterError

Location = str | PathLike[str]
Inputs = Location | Iterable[Location]

SEQUENCE_FORMATS = ("fasta", "annotated-fasta", "table")
PROFILE_FORMATS = (
    *("psiblast", "checkpoint", "mmseqs", "hhm", "hmmer", "score-table"),
    *("a3m", "a2m", "stockholm", "aligned-fasta"),
)
CHOICES = {
    "format": SEQUENCE_FORMATS + PROFILE_FORMATS,
    "alphabet": ("protein", "dna", "rna"),
    "on_error": ("error", "skip"),
    "missing": ("error", "blosum62"),
}


class ReadOptions(TypedDict, total=False):
    format: str | None  # recognised by content unless given
    alphabet: str | None  # guessed unless given
    on_error: str  # "skip" leaves out damaged records and lists them
    id_column: str | None
    sequence_column: str | None
    label: str | None  # a column's name, "header" for name|label, or "header:N" for field N
    sheet: str | None  # of a workbook that has several
    sequences: Any  # the proteins that the profiles belong to: a file, or records with ids
    missing: str  # "blosum62" fills in for proteins without a profile
    allow_no_footer: bool
    lookup: Location | None  # the names for MMseqs2's keys


def check_options(options: ReadOptions) -> None:
    for name, value in options.items():
        if name not in ReadOptions.__annotations__:
            known = ", ".join(ReadOptions.__annotations__)
            raise ParameterError(f"{name!r} is not an option of reading; those are {known}")
        if name in CHOICES and value not in (None, *CHOICES[name]):
            raise ParameterError(f"{name} must be one of {', '.join(CHOICES[name])}, not {value!r}")
    if options.get("missing") == "blosum62" and options.get("sequences") is None:
        raise ParameterError("missing profiles are filled in from sequences= (--sequences)")
