from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arguments import Bytes, Integers

def pack_letters(texts: tuple[str | bytes, ...]) -> tuple[Bytes, Integers, list[tuple[int, bool]]]:
    """Clean letters, their offsets, and each odd record's index and whether it only had gaps.

    Anything but str or bytes is a TypeError.
    """

def narrow_scores(matrices: list[NDArray[Any]], out: NDArray[np.int8]) -> bool:
    """Copy the matrices end to end, if every value is a whole number that fits in a byte."""
