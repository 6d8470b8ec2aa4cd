"""The options of reading."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal

from ..batches.facts import names_to_keep
from ..core.options import SharedKeywords, SharedOptions, option
from ..errors import ParameterError

Location = str | PathLike[str]
Inputs = Location | Iterable[Location]

SEQUENCE_FORMATS = ("fasta", "annotated-fasta", "table")
PROFILE_FORMATS = (
    *("psiblast", "checkpoint", "mmseqs", "hhm", "hmmer", "score-table"),
    *("a3m", "a2m", "stockholm", "aligned-fasta"),
)
PLACES = ("file", "folder")  # that can give a label
# The options that only profiles have
PROFILE_OPTIONS = ("sequences", "missing", "lookup", "allow_no_footer")


@dataclass(frozen=True)
class ReadOptions(SharedOptions):
    """The options of reading, the same for every way in."""

    format: str | None = option(
        None,
        "The input's format, if its content does not show it.",
        choices=SEQUENCE_FORMATS + PROFILE_FORMATS,
        metavar="FORMAT",
    )
    on_error: str = option(
        "error", "Stop at a damaged record, or skip it and list it.", choices=("error", "skip")
    )
    id_column: str | None = option(
        None, "A table's column of ids, by heading or, if it has none, by number.", metavar="NAME"
    )
    sequence_column: str | None = option(None, "A table's column of sequences.", metavar="NAME")
    label: str | None = option(
        None,
        "The table's column that holds the label. 'file' and 'folder' take it from the name of "
        "each record's file or folder, 'header' from >name|label, and 'header:3' from the third "
        "field.",
        metavar="NAME",
    )
    keep: Any = option(
        None,
        "Further columns to carry to the output: those of a table, or the parent, start, end or "
        "site of a window.",
        metavar="NAME,...",
    )
    sheet: str | None = option(None, "The sheet of a workbook to read.", metavar="NAME")
    sequences: Any = option(
        None,
        "The proteins that the profiles belong to: a file or, in Python, records with ids. The "
        "profiles are put in their order, and are checked against them.",
        metavar="FILE",
        recorded=False,
    )
    missing: str = option(
        "error",
        "Stop at a protein without a profile, or fill it in from BLOSUM62.",
        choices=("error", "blosum62"),
        followed=True,
    )
    lookup: Location | None = option(
        None, "The .lookup file that names MMseqs2's profiles.", metavar="FILE", recorded=False
    )
    allow_no_footer: bool = option(
        False, "Read PSI-BLAST profiles that have no footer, and so may be cut short."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.missing == "blosum62" and self.sequences is None:
            raise ParameterError("missing profiles are filled in from sequences= (--sequences)")
        for name in ("id_column", "sequence_column", "label", "sheet"):
            if (value := getattr(self, name)) is not None:  # a column may be given by its number
                object.__setattr__(self, name, str(value))
        object.__setattr__(self, "keep", names_to_keep(self.keep) or None)


class ReadKeywords(SharedKeywords, total=False):
    """The names of `ReadOptions`, for type checkers."""

    format: str | None
    on_error: Literal["error", "skip"]
    id_column: str | int | None
    sequence_column: str | int | None
    label: str | int | None
    keep: str | Iterable[str] | None
    sheet: str | None
    sequences: Any
    missing: Literal["error", "blosum62"]
    lookup: Location | None
    allow_no_footer: bool
