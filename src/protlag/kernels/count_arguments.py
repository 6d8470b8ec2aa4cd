"""The values that the counting kernels take and give."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arguments import Coding, Floats, Integers


class Words(NamedTuple):
    """What is counted: `size` codes, `spacing` apart, the last varying fastest among columns."""

    coding: Coding
    size: int
    spacing: int = 1
    mismatches: int = 0  # a window counts for every word from which it differs in no more places
    columns: NDArray[np.int32] | None = None  # of each word, if some share one

    @property
    def neighbours(self) -> int:
        """The words that one window counts for."""
        others = self.coding.radix - 1
        return sum(math.comb(self.size, n) * others**n for n in range(self.mismatches + 1))


class Entries(NamedTuple):
    """Sparse rows with gaps between them. Row i is at starts[i]:stops[i], in column order."""

    starts: Integers
    stops: Integers
    columns: NDArray[np.int32]
    values: Floats
    width: int
