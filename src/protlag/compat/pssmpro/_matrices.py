"""pssmpro's matrix of strings: for each row a residue, 20 scores and 20 percentages."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...batches import Facts, Profiles, as_profiles
from ...errors import InputError
from ...io.options import Location
from ...kernels import Bytes
from ...kernels._decimals import read_whole_numbers
from ...tables import PROFILE_COLUMNS
from ..routing import require

NUMERALS = np.array([str(number) for number in (*range(128), *range(-99, 0))])
CELLS = 44  # in a row of the file: its number, the residue, 40 integers and two weights
FACTS = Facts(has_sequence=np.ones(1, bool))


def is_plain(path: Location, letters: Bytes) -> bool:
    """Whether the file has PSI-BLAST's own layout, the only one that pssmpro reads as we do."""
    text = Path(path).read_bytes()
    data = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero(data == ord("\n"))
    if len(ends) < len(letters) + 3:
        return False
    heading, last = text[ends[1] : ends[2]].split(), ends[len(letters) + 2]
    rows = data[ends[2] : last]
    starts = np.flatnonzero((rows[1:] > 32) & (rows[:-1] <= 32)) + 1
    return (
        b"".join(heading) == 2 * PROFILE_COLUMNS.encode()
        and len(starts) == CELLS * len(letters)
        and np.array_equal(rows[starts[1::CELLS]], letters)
        and not text[last + 1 :].partition(b"\n")[0].strip()
    )


def as_strings(profile: Profiles) -> NDArray[np.str_]:
    numbers: NDArray[Any] = profile.scores
    if profile.percentages is not None:
        numbers = np.concatenate((numbers, profile.percentages), axis=1)
    are_small = numbers.itemsize == 1 and numbers.min(initial=0) >= -99
    cells = NUMERALS.take(numbers) if are_small else numbers.astype(str)
    residues = profile.letters.astype(np.uint32).view("U1")[:, None]
    return np.concatenate((residues, cells), axis=1)


def from_strings(matrix: Any, with_percentages: bool, number: type) -> Profiles:
    """The profile as the matrix now holds it, whoever made or changed it."""
    is_text = type(matrix) is np.ndarray and matrix.dtype.kind == "U" and matrix.ndim == 2
    require(is_text and matrix.shape[1] in (21, 41), "this is not what read_pssm_matrix returns")
    residues = matrix[:, 0].astype("U1").view(np.uint32)
    letters = np.where((residues >= 65) & (residues <= 90), residues, ord("X")).astype(np.uint8)
    percentages = (
        _numbers(matrix, 21, float) if with_percentages and matrix.shape[1] >= 41 else None
    )
    offsets = np.array((0, len(matrix)), np.int64)
    scores = _numbers(matrix, 1, number)
    return Profiles(letters, offsets, range(1), scores, percentages, facts=FACTS)


def _numbers(matrix: NDArray[Any], start: int, number: type) -> NDArray[Any]:
    if matrix.dtype.isnative and matrix.size:
        cells = np.ascontiguousarray(matrix).view(np.uint32).reshape(*matrix.shape, -1)
        numbers = np.empty((len(matrix), 20), np.int8)
        if read_whole_numbers(cells, start, numbers):
            return numbers
    try:
        return as_profiles([matrix[:, start : start + 20].astype(number)]).scores
    except ValueError as error:
        raise InputError(str(error)) from None
