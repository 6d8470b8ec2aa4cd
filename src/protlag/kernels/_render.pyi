from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from .arguments import Bytes, Integers

class _Column(Protocol):
    @property
    def data(self) -> Bytes: ...
    @property
    def offsets(self) -> Integers: ...

def render_lines(
    cells: Sequence[_Column], values: NDArray[np.floating], separator: int, as_pairs: bool
) -> Bytes:
    """A line for each row: its cells as they are, then its values or LIBSVM's `index:value`."""

def render_entries(
    labels: _Column,
    offsets: Integers,
    columns: NDArray[np.int32],
    data: NDArray[np.floating],
    width: int,
) -> Bytes:
    """The same lines of LIBSVM, from compressed sparse rows."""

def find_unusual(
    data: Bytes, offsets: Integers, anywhere: bytes, at_start: bytes
) -> NDArray[np.bool_]:
    """Which strings are empty or have a marked byte. Each table has 0 or 1 for all 256."""

def prefix_sizes(data: Bytes, offsets: Integers) -> Bytes:
    """Each string after its size in four bytes, as Parquet's plain encoding has them."""

def transpose(values: NDArray[np.floating]) -> NDArray[np.floating]:
    """A contiguous copy, which numpy makes more slowly."""
