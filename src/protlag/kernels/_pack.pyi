from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arguments import Bytes, Integers

GAP: int
DOT: int
DIGIT: int

def pack_letters(
    texts: tuple[str | bytes, ...],
) -> tuple[Bytes, Integers, list[tuple[int, int, int | None]]]:
    """Clean letters, their offsets, and the oddities.

    An oddity is a record's index, the bits for what was dropped from it, and the place of a byte
    that no sequence holds. Anything but str or bytes is a TypeError.
    """

def pack_spans(
    text: bytes, spans: Integers
) -> tuple[Bytes, Integers, list[tuple[int, int, int | None]]]:
    """Like `pack_letters`, for parts of one text. Each row of `spans` is a start and an end."""

def decode_spans(text: bytes, spans: Integers) -> list[str]: ...
def narrow_scores(matrices: list[NDArray[Any]], out: NDArray[np.int8]) -> bool:
    """Copy the matrices end to end, if every value is a whole number that fits in a byte."""
