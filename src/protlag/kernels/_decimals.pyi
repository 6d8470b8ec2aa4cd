import numpy as np
from numpy.typing import NDArray

from .arguments import Floats

def round_exactly(values: Floats, decimals: int) -> None:
    """Round a matrix in place as Python's `round` does, by the exact binary value."""

def find_near_ties(values: Floats, decimals: int) -> list[tuple[int, int]]:
    """The row and column of each value that a small error could round either way."""

def read_whole_numbers(cells: NDArray[np.uint32], first: int, out: NDArray[np.int8]) -> bool:
    """Read strings of code points from column `first` on, if all are whole, from -127 to 127."""
