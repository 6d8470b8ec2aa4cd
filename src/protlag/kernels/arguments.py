"""The values that kernels take, the same on every backend."""

from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Scores = NDArray[np.int8] | NDArray[np.float64]
# For each record: `bits` of Mark, `stray` as a place in its text, `gaps_before` and `gaps_after`
Marks = NDArray[np.void]

# Bits of Task.flags
SHORT = 1  # no pair at some lag, or no word at all
UNDEFINED = 2  # zero variance, or a denominator that is not positive
MASKED = 4  # a letter outside the alphabet
UNANNOTATED = 8  # an id that a table of annotations lacks


class Mark(IntEnum):
    """What a sequence's text held besides letters and white space, and what it resembles."""

    END_GAP = 1  # before the first letter or after the last
    INNER_GAP = 2
    DOT = 4  # a gap written as a dot
    NUMBERING = 8  # or a line of numbers
    STOP = 16  # a final *
    STRAY = 32  # a byte that has no place in a sequence
    DOUBTFUL = 64  # a sign that it may be something else, such as three-letter codes
    BASES = 128  # it starts as DNA or RNA does
    SMALL = 256  # all its letters are small
    PARTS = 512  # a tab between letters or, in a string or a cell, lines of an unusual width


class Task(Protocol):
    """The records of one kernel call. Record i is data[offsets[i]:offsets[i + 1]]."""

    @property
    def offsets(self) -> Integers: ...

    @property
    def flags(self) -> Bytes:
        """One for each record. Kernels set bits and never clear them."""

    @property
    def missing(self) -> float:
        """The value of what a short record lacks."""

    @property
    def threads(self) -> int: ...


class Coding(NamedTuple):
    """How letters become codes. `word` neighbouring letters make one code, in base `radix`."""

    classes: bytes  # 32 entries, indexed by a letter's low five bits; `radix` masks the letter
    radix: int
    word: int = 1


class Scales(NamedTuple):
    """Properties of codes: value = (level - zero) * unit."""

    levels: Floats  # (properties, codes)
    terms: Floats  # (properties, 3): zero, unit, and the highest level if all are whole, else inf


class Statistic(IntEnum):
    """What is summed over the pairs (x, y) at one lag."""

    PRODUCT = 0
    COVARIANCE = 1  # the product, less the record's means
    SQUARED_DIFFERENCE = 2
    MORAN = 3  # the covariance over the record's variance
    GEARY = 4  # half the squared difference over the record's sample variance


class Scaling(IntEnum):
    """What happens to a profile's scores as they are loaded."""

    NONE = 0
    MINMAX = 1  # to 0..1 over the whole profile
    ZSCORE = 2  # to mean 0 and deviation 1 within each row; a constant row becomes zeros
