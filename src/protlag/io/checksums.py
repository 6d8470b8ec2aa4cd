"""Checksums of files, taken end to end as one stream of bytes.

They are CRC-32, which runs as fast as memory, and which shards can each take a share of.
"""

import os
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from threading import Event

from zlib_ng.zlib_ng import crc32, crc32_combine

__all__ = ["Stream", "crc32", "fingerprint", "join_shares"]

BLOCK = 1 << 20
SAMPLES, SAMPLE_BYTES = 64, 1 << 14


class Stream:
    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = paths
        self.starts = [0, *accumulate(map(os.path.getsize, paths))]
        self.size = self.starts[-1]
        self.cancelled = Event()

    def crc32(self, start: int, stop: int, value: int = 0) -> int:
        buffer = memoryview(bytearray(min(BLOCK, stop - start)))
        while start < stop and not self.cancelled.is_set():
            index = bisect_right(self.starts, start) - 1
            end = min(stop, self.starts[index + 1])
            file = os.open(self.paths[index], os.O_RDONLY)  # half the system calls of `open`
            try:
                while start < end and not self.cancelled.is_set():
                    count = os.preadv(file, [buffer[: end - start]], start - self.starts[index])
                    value = crc32(buffer[:count], value)
                    start = start + count if count else end
            finally:
                os.close(file)
        return value

    def share(self, number: int, count: int) -> tuple[int, int]:
        """The CRC-32 and the size of one of `count` equal shares, from 1."""
        start, stop = self.size * (number - 1) // count, self.size * number // count
        return self.crc32(start, stop), stop - start

    def fingerprint(self, sample_bytes: int = SAMPLE_BYTES) -> str:
        """The size, and the CRC-32 of evenly spaced samples, which cover all of a small stream."""
        value = 0
        if self.size <= SAMPLES * sample_bytes:
            value = self.crc32(0, self.size)
        else:
            for number in range(SAMPLES):
                start = (self.size - sample_bytes) * number // (SAMPLES - 1)
                value = self.crc32(start, start + sample_bytes, value)
        return f"{self.size}:{value:08x}"


def fingerprint(paths: Sequence[Path]) -> str:
    return Stream(paths).fingerprint()


def join_shares(shares: Iterable[tuple[int, int]]) -> int:
    value = 0
    for share, size in shares:
        value = crc32_combine(value, share, size)
    return value
