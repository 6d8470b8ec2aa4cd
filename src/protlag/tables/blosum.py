"""BLOSUM62, and the half-bit log-odds scores that it helps to make from frequencies."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..kernels import Floats
from .alphabets import PROFILE_COLUMNS
from .files import read_numbers

PSEUDOCOUNTS = 10

# -1000 log2 of each residue's frequency in HH-suite's null model, in the order of a profile
NULL_MODEL = (
    *(3706, 4285, 4640, 4211, 5728, 4937, 4064, 3729, 4763, 4308),
    *(3323, 4069, 5509, 4839, 4464, 4423, 3815, 6325, 4665, 3783),
)
BACKGROUND = np.exp2(np.array(NULL_MODEL) / -1000)


@cache
def blosum62_rows() -> NDArray[np.int8]:
    """The 20 scores of each letter, by its byte. As in BLAST, U is scored as C and O as X."""
    table = read_numbers("blosum62")
    rows = np.tile(np.array(table["X"], np.int8), (256, 1))
    for letter, scores in {**table, "U": table["C"]}.items():
        rows[ord(letter)] = scores
    rows.flags.writeable = False
    return rows


@cache
def _odds() -> Floats:
    return np.exp2(blosum62_rows()[list(PROFILE_COLUMNS.encode())].astype(float) / 2)


def log_odds(
    frequencies: Floats, weight: Floats | float, background: Floats = BACKGROUND
) -> Floats:
    """Mix observed frequencies, which count as `weight` sequences, with BLOSUM62 pseudocounts."""
    substitutions = background * _odds()
    substitutions /= substitutions.sum(axis=1, keepdims=True)
    mixed = weight * frequencies + PSEUDOCOUNTS * (frequencies @ substitutions)
    return 2 * np.log2(mixed / (weight + PSEUDOCOUNTS) / background)
