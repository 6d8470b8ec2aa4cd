"""Readers, one module for each format, and writers."""

from .annotations import read_annotations, read_vocabulary
from .read import read_profiles, read_sequences
from .scale_tables import read_matrix, read_scales

__all__ = [
    "read_annotations",
    "read_matrix",
    "read_profiles",
    "read_scales",
    "read_sequences",
    "read_vocabulary",
]
