"""Alphabets, property scales and distance matrices."""

from .alphabets import (
    ALPHABETS,
    DNA,
    ONE_LETTER,
    PROFILE_COLUMNS,
    PROTEIN,
    RNA,
    Alphabet,
    group_coding,
)
from .annotations import AnnotationTable
from .files import read_numbers, read_rows
from .matrices import Matrix, as_matrix, matrix_values
from .scales import (
    CLASSIC_SCALES,
    Scale,
    as_scales,
    builtin_scales,
    kernel_scales,
    published_scale,
    scale_name,
)

__all__ = [
    "ALPHABETS",
    "CLASSIC_SCALES",
    "DNA",
    "ONE_LETTER",
    "PROFILE_COLUMNS",
    "PROTEIN",
    "RNA",
    "Alphabet",
    "AnnotationTable",
    "Matrix",
    "Scale",
    "as_matrix",
    "as_scales",
    "builtin_scales",
    "group_coding",
    "kernel_scales",
    "matrix_values",
    "published_scale",
    "read_numbers",
    "read_rows",
    "scale_name",
]
