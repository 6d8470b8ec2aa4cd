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
from .scale_names import CLASSIC_SCALES, builtin_scales
from .scales import (
    Scale,
    as_scales,
    kernel_scales,
    published_scale,
    raw_scales,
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
    "raw_scales",
    "read_numbers",
    "read_rows",
    "scale_name",
]
