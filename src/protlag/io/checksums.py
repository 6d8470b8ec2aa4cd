"""The files of an input, end to end as one stream of bytes, and the checksum of that stream.

It is CRC-32, which runs as fast as memory, and whose parts can be taken in any order and joined.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from os import PathLike, fspath
from typing import NamedTuple

import numpy as np
from zlib_ng.zlib_ng import crc32, crc32_combine

from ..batches import offsets_of
from ..errors import InputError
from ..kernels import _files
from ..workers import Workers

__all__ = ["Checksum", "FileSet", "crc32"]

PIECE_SIZE = 1 << 22
SAMPLES = 64
FILES_AT_A_TIME = 1 << 11
CHANGED = "this file changed while it was read; run again once nothing else writes to it"


class Checksum(NamedTuple):
    size: int = 0
    crc: int = 0

    @classmethod
    def of(cls, data: bytes | bytearray | memoryview) -> "Checksum":
        return cls(memoryview(data).nbytes, crc32(data))

    def then(self, later: "Checksum") -> "Checksum":
        """Of these bytes followed by the later ones."""
        return Checksum(self.size + later.size, crc32_combine(self.crc, later.crc, later.size))


def join_checksums(parts: Iterable[Checksum]) -> Checksum:
    return reduce(Checksum.then, parts, Checksum())


class FileSet:
    """Files with their sizes and times, as they were when the set was made."""

    def __init__(self, paths: Sequence[str | PathLike[str]], workers: Workers) -> None:
        self.paths = [fspath(path) for path in paths]
        self.status = _stat(self.paths, workers)
        self.starts = offsets_of(self.status["size"])
        self.size = int(self.starts[-1])

    def holds(self, path: PathLike[str]) -> bool:
        """Whether this file is one of them, under any name."""
        status = _files.stat_files([fspath(path)])
        return bool((self.status[["device", "inode"]] == status[["device", "inode"]]).any())

    def check_unchanged(self, workers: Workers) -> None:
        """Of many files, only the large ones: a small one is read in one go, and checked then."""
        paths, before = self.paths, self.status
        if len(paths) > FILES_AT_A_TIME:
            large = np.flatnonzero(before["size"] > 1 << 20)
            paths, before = [paths[index] for index in large.tolist()], before[large]
        for path, now, then in zip(
            paths, _stat(paths, workers).tolist(), before.tolist(), strict=True
        ):
            if now != then:
                raise InputError(CHANGED, path)

    def read(self, start: int, stop: int) -> bytearray:
        """These bytes of the stream."""
        data = bytearray(stop - start)
        view, index = memoryview(data), int(self.starts.searchsorted(start, "right")) - 1
        while view:
            wanted = view[: self.starts[index + 1] - start]
            if wanted:
                with open(self.paths[index], "rb") as file:
                    file.seek(start - self.starts[index])
                    if file.readinto(wanted) < len(wanted):
                        raise InputError(CHANGED, self.paths[index])
            view, start, index = view[len(wanted) :], start + len(wanted), index + 1
        return data

    def checksum(
        self, start: int, stop: int, known: dict[int, Checksum], workers: Workers
    ) -> Checksum:
        """Of these bytes. `known` has parts by where they start, and only the rest is read."""
        parts, gaps = {}, list[tuple[int, int]]()
        for place in sorted(known):
            if start <= place and place + known[place].size <= stop:
                gaps += _pieces(start, place)
                parts[place], start = known[place], place + known[place].size
        gaps += _pieces(start, stop)
        found = workers.map(lambda gap: Checksum.of(self.read(*gap)), gaps)
        parts |= zip([place for place, _ in gaps], found, strict=True)
        return join_checksums(parts[place] for place in sorted(parts))

    def fingerprint(self, sample_size: int) -> str:
        """The size, and the CRC-32 of evenly spaced samples, which cover all of a small stream."""
        spans = list(_pieces(0, self.size))
        if self.size > SAMPLES * sample_size:
            starts = ((self.size - sample_size) * n // (SAMPLES - 1) for n in range(SAMPLES))
            spans = [(start, start + sample_size) for start in starts]
        sampled = join_checksums(Checksum.of(self.read(*span)) for span in spans)
        return f"{self.size}:{sampled.crc:08x}"


def _stat(paths: list[str], workers: Workers) -> np.ndarray:
    if len(paths) <= FILES_AT_A_TIME:
        return _files.stat_files(paths)
    starts = range(0, len(paths), FILES_AT_A_TIME)
    groups = (paths[start : start + FILES_AT_A_TIME] for start in starts)
    return np.concatenate(list(workers.map(_files.stat_files, groups)))


def _pieces(start: int, stop: int) -> Iterator[tuple[int, int]]:
    return ((place, min(place + PIECE_SIZE, stop)) for place in range(start, stop, PIECE_SIZE))
