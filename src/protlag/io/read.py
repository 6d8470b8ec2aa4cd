"""Read whole inputs into memory."""

from typing import Unpack, cast

from ..batches import Profiles, Sequences
from ..core.options import takes_options
from ..report import Report
from .options import PROFILE_OPTIONS, Inputs, ReadKeywords, ReadOptions
from .source import Source


@takes_options(ReadOptions, without=PROFILE_OPTIONS)
def read_sequences(inputs: Inputs, **options: Unpack[ReadKeywords]) -> Sequences:
    """Read sequences from FASTA, tables or workbooks into memory.

    Parameters
    ----------
    inputs : path or list of paths
        Files, folders, globs or archives, compressed or not. "-" is standard input.
    {options}

    Examples
    --------
    >>> proteins = protlag.read_sequences("examples/proteins.fasta")
    >>> len(proteins), proteins.ids[0]
    (8, 'H6QJ35')
    """
    with Report() as report:
        source = Source(inputs, ReadOptions.of(options), "sequences", report, takes_checksums=False)
        return cast(Sequences, source.read(report))


@takes_options(ReadOptions)
def read_profiles(inputs: Inputs, **options: Unpack[ReadKeywords]) -> Profiles:
    """Read profiles into memory, or make them from alignments.

    Parameters
    ----------
    inputs : path or list of paths
        Files, folders, globs or archives, compressed or not. "-" is standard input.
    {options}

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm", sequences="examples/proteins.fasta")
    >>> profiles.ids[0], profiles[0].shape[1]
    ('H6QJ35', 20)
    """
    with Report() as report:
        source = Source(inputs, ReadOptions.of(options), "profiles", report, takes_checksums=False)
        return cast(Profiles, source.read(report))
