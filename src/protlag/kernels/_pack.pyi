from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arguments import Bytes, Integers, Marks

def pack_letters(texts: tuple[str | bytes, ...]) -> tuple[Bytes, Integers, Marks | None]:
    """Clean letters, their offsets, and each record's marks unless none needs a look.

    Anything but str or bytes is a TypeError.
    """

def pack_spans(
    text: bytes | bytearray | Bytes, starts: Integers, stops: Integers
) -> tuple[Bytes, Integers, Marks]:
    """Like `pack_letters`, for parts of one text."""

def narrow_scores(matrices: list[NDArray[Any]], out: NDArray[np.int8]) -> bool:
    """Copy the matrices end to end, if every value is a whole number that fits in a byte."""
