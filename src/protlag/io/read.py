"""Read whole inputs into memory."""

from typing import Unpack, cast

from ..batches import Profiles, Sequences
from ..core.options import takes_options
from ..report import Report
from .options import PROFILE_OPTIONS, Inputs, ReadKeywords, ReadOptions
from .source import Source


@takes_options(ReadOptions, without=PROFILE_OPTIONS)
def read_sequences(inputs: Inputs, **options: Unpack[ReadKeywords]) -> Sequences:
    """Read FASTA, CSV or TSV from a path, "-", a folder, a glob, an archive or a list of these."""
    with Report() as report:
        source = Source(inputs, ReadOptions.of(options), "sequences", report)
        return cast(Sequences, source.read(report))


@takes_options(ReadOptions)
def read_profiles(inputs: Inputs, **options: Unpack[ReadKeywords]) -> Profiles:
    """Read profiles or alignments from a path, "-", a folder, a glob, an archive or a list.

    With `sequences`, the profiles follow that file's order and are checked against its records.
    """
    with Report() as report:
        source = Source(inputs, ReadOptions.of(options), "profiles", report)
        return cast(Profiles, source.read(report))
