from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arguments import Bytes, Floats, Integers

def scan_fasta(text: bytes | memoryview) -> tuple[Bytes, NDArray[Any], list[str], int]:
    """Clean letters, a table of records, their ids, and the number of line ends.

    Row 0 of the table is the text before the first header, and has no id. The columns are
    the places start, id_start, id_end and body_start, then line (from 0), letters_end and marks.
    """

def scan_rows(
    text: bytes, start: int, first_position: int, has_percentages: bool, portable: bool = False
) -> tuple[bytes, bytes, bytes | None, int, int]:
    """Letters, scores, percentages, the number of fields after them, and where the rows end.

    Scores are int8 if all fit, else float64. The rows end at a line that is not the next row or
    has other fields than the first. `portable` leaves AVX2 unused.
    """

def scan_numbers(text: bytes | memoryview) -> tuple[Floats, int]:
    """Numbers between white space or commas, with infinity for `*`, and where they end."""

def hash_each(items: list[str]) -> Integers: ...
def find_repeats(hashes: Integers, slots: Integers, add: bool) -> NDArray[np.bool_]:
    """Which hashes were met before. `slots` starts as zeros, and its size is a power of two."""

def weigh_columns(codes: Bytes) -> Floats:
    """For each column and each code below 20, the sum of its rows' position-based weights.

    The weights are those of Henikoff and Henikoff (1994). Codes from 20 up are gaps.
    """
