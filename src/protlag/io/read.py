"""Read whole inputs into memory."""

from typing import Any, Unpack

from ..batches import Profiles, Sequences
from ..notices import Notices
from .options import Inputs, ReadOptions


def read_sequences(inputs: Inputs, **options: Unpack[ReadOptions]) -> Sequences:
    """Read FASTA, CSV or TSV from a path, "-", a folder, a glob, an archive or a list of these."""
    return _read(inputs, "sequences", options)


def read_profiles(inputs: Inputs, **options: Unpack[ReadOptions]) -> Profiles:
    """Read profiles or alignments from a path, "-", a folder, a glob, an archive or a list.

    With `sequences`, the profiles follow that file's order and are checked against its records.
    """
    return _read(inputs, "profiles", options)


def _read(inputs: Inputs, kind: str, options: ReadOptions) -> Any:
    from .source import Source

    with Notices() as notices:
        return Source(inputs, notices, options, kind).read()
