import numpy as np
from numpy.typing import NDArray

from .arguments import Bytes, Floats, Integers

def scan_fasta(text: bytes | bytearray | memoryview) -> tuple[Bytes, NDArray[np.void], int]:
    """Clean letters, a table of records, and the number of line ends.

    Row 0 of the table is the text before the first header, and has no id. The columns are
    the places start, id_start, id_end and body_start, then line (from 0), letters_end and marks.
    """

def split_cells(
    text: bytes | bytearray, delimiter: int, most_cells: int
) -> tuple[Integers, Integers, Integers, int, int]:
    """Each trimmed cell's start and end, each row's first cell and line, the lines, and a fault.

    Lines count from 0, and an empty one is no row. The fault is 0, or 1 for quotes that do not pair
    up, or 2 for too many cells; the number of lines is then that before the row. Doubled quotes
    are made single in place, so text that has any must be a private copy.
    """

def find_words(
    text: Bytes, starts: Integers, ends: Integers, words: tuple[bytes, ...]
) -> NDArray[np.bool_]:
    """Which cells start with no letter, or start as one of the words and are about as long."""

def scan_numbers(text: bytes | memoryview) -> tuple[Floats, int]:
    """Numbers between white space or commas, with infinity for `*`, and where they end."""

def scan_states(text: bytes | memoryview, pattern: bytes) -> tuple[Floats, bytes, Integers, int]:
    """The numbers and the letter of each state that fits, their bounds, and the first odd field.

    In the pattern, `n` is a number or `*`, `c` the letter, `.` any field, `$` the end of a line,
    and `l` a whole line. The letter is NUL if it is missing, or longer than one byte.
    """

def count_columns(codes: Bytes) -> Floats:
    """For each column, how many rows have each code below 20, and how many have any other."""

def weigh_columns(codes: Bytes, counts: Floats) -> Floats:
    """For each column and each code below 20, the sum of its rows' position-based weights.

    The weights are those of Henikoff and Henikoff (1994), from the whole alignment's `counts`.
    """
