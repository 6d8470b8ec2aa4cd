"""pssmpro's matrix of strings: for each row a residue, 20 scores and 20 percentages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...batches import Facts, Profiles, as_profiles
from ...errors import InputError
from ...kernels._decimals import read_whole_numbers

NUMERALS = np.array([str(number) for number in (*range(128), *range(-99, 0))])
FACTS = Facts(has_sequence=np.ones(1, bool))


def as_strings(profile: Profiles) -> NDArray[np.str_]:
    numbers: NDArray[Any] = profile.scores
    if profile.percentages is not None:
        numbers = np.concatenate((numbers, profile.percentages), axis=1)
    is_plain = numbers.itemsize == 1 and numbers.min(initial=0) >= -99
    cells = NUMERALS.take(numbers) if is_plain else numbers.astype(str)
    residues = profile.letters.astype(np.uint32).view("U1")[:, None]
    return np.concatenate((residues, cells), axis=1)


def from_strings(matrix: Any, with_percentages: bool) -> Profiles:
    """The profile as the matrix now holds it, whoever made or changed it."""
    matrix = np.asarray(matrix)
    if matrix.ndim != 2 or matrix.shape[1] < 21:
        raise InputError(
            "expected what read_pssm_matrix returns: rows of a residue, 20 scores "
            f"and 20 percentages, not shape {matrix.shape}"
        )
    residues = matrix[:, 0].astype("U1").view(np.uint32)
    residues = residues & ~np.uint32(32)  # capitals
    letters = np.where((residues >= 65) & (residues <= 90), residues, ord("X")).astype(np.uint8)
    percentages = _numbers(matrix, 21) if with_percentages and matrix.shape[1] >= 41 else None
    offsets = np.array((0, len(matrix)), np.int64)
    return Profiles(letters, offsets, range(1), _numbers(matrix, 1), percentages, facts=FACTS)


def _numbers(matrix: NDArray[Any], start: int) -> NDArray[Any]:
    if matrix.dtype.kind == "U" and matrix.dtype.isnative and matrix.size:
        cells = np.ascontiguousarray(matrix).view(np.uint32).reshape(*matrix.shape, -1)
        numbers = np.empty((len(matrix), 20), np.int8)
        if read_whole_numbers(cells, start, numbers):
            return numbers
    return as_profiles([matrix[:, start : start + 20]]).scores
