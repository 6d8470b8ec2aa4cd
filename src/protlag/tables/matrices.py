"""Distances between residues: built in, or the user's own."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ..errors import ParameterError
from ..kernels import Floats
from .alphabets import PROTEIN
from .files import read_numbers
from .values import ordered_numbers, unwrap

BUILTIN = ("schneider-wrede", "grantham")

# A built-in name, or 20 rows of 20 numbers. The row is the earlier residue.
Matrix = str | tuple[tuple[float, ...], ...]


def as_matrix(given: Any) -> Matrix:
    """Check a name, 20 rows (a sequence, or a mapping by letter) or a mapping by pair."""
    given, letters = unwrap(given), PROTEIN.letters
    if isinstance(given, str):
        name = given.lower().replace("_", "-")
        if name not in BUILTIN:
            raise ParameterError(f"no matrix is called {given!r}: give {' or '.join(BUILTIN)}")
        return name
    if isinstance(given, Mapping):
        by_key = {"".join(map(str, key)).upper(): value for key, value in given.items()}
        given = [by_key.get(a, {b: by_key.get(a + b) for b in letters}) for a in letters]
    if not isinstance(given, Sequence) or len(given) != len(letters):
        raise ParameterError(f"a matrix needs 20 rows of 20 numbers, in the order {letters}")
    return tuple(
        ordered_numbers(row, letters, f"row {letter} of the matrix")
        for letter, row in zip(letters, given, strict=True)
    )


@lru_cache(maxsize=64)
def matrix_values(matrix: Matrix, power: int = 1) -> Floats:
    values = np.array(list(read_numbers(matrix).values()) if isinstance(matrix, str) else matrix)
    values **= power
    values.flags.writeable = False
    return values
