import numpy as np
from numpy.typing import NDArray

from .arguments import Bytes, Integers

def stat_files(paths: list[str]) -> NDArray[np.void]:
    """Each file's `size`, `modified` (in nanoseconds), `device` and `inode`, or else zeros."""

def read_files(paths: list[str], offsets: Integers, out: Bytes) -> NDArray[np.bool_]:
    """Read file i into out[offsets[i]:offsets[i + 1]], and say which had just that size."""
