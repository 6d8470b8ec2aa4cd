"""The sums behind every descriptor, on arrays alone: typed Cython and its numpy twin."""

from .arguments import (
    MASKED,
    SHORT,
    UNANNOTATED,
    UNDEFINED,
    Bytes,
    Coding,
    Floats,
    Integers,
    Mark,
    Marks,
    Scales,
    Scaling,
    Scores,
    Statistic,
)
from .backends import Job, available_backends, default_backend, load_backend, narrow_scores
from .scales import common_unit, prepare_scales
from .threads import HAS_OPENMP, default_threads, openmp_is_usable

__all__ = [
    "HAS_OPENMP",
    "MASKED",
    "SHORT",
    "UNANNOTATED",
    "UNDEFINED",
    "Bytes",
    "Coding",
    "Floats",
    "Integers",
    "Job",
    "Mark",
    "Marks",
    "Scales",
    "Scaling",
    "Scores",
    "Statistic",
    "available_backends",
    "common_unit",
    "default_backend",
    "default_threads",
    "load_backend",
    "narrow_scores",
    "openmp_is_usable",
    "prepare_scales",
]
