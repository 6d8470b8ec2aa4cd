from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .arguments import Bytes, Integers

def pack_strings(strings: Iterable[str]) -> tuple[Bytes, Integers]: ...
def spell_numbers(start: int, step: int, count: int) -> tuple[Bytes, Integers]:
    """The digits of `count` numbers, none of which is negative."""

def gather(
    text: bytes | bytearray | memoryview | Bytes, starts: Integers, stops: Integers
) -> tuple[Bytes, Integers]: ...
def decode(data: Bytes, offsets: Integers) -> list[str]: ...
def hash_each(data: Bytes, offsets: Integers) -> Integers:
    """A hash of 64 bits for each string, the same in every process, and never 0."""

def find_repeats(hashes: Integers, slots: Integers, add: bool) -> NDArray[np.bool_]:
    """Which hashes were met before. `slots` starts as zeros, and its size is a power of two."""

def natural_keys(paths: list[str]) -> list[bytes]:
    """Keys that sort paths folder by folder, with numbers as numbers: p1, p2, p10."""
