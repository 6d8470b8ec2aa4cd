"""Many records packed into flat buffers, and the ways to get them from Python objects."""

from .base import Batch, accession_of, offsets_of, slices
from .facts import Facts
from .from_arrays import LooseProfiles, as_profiles, collect_profiles
from .from_strings import as_sequences, collect_sequences
from .profiles import Profiles
from .sequences import Sequences
from .texts import Names, Texts

__all__ = [
    "Batch",
    "Facts",
    "LooseProfiles",
    "Names",
    "Profiles",
    "Sequences",
    "Texts",
    "accession_of",
    "as_profiles",
    "as_sequences",
    "collect_profiles",
    "collect_sequences",
    "offsets_of",
    "slices",
]
