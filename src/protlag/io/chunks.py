"""The chunks of an input, which workers read and parse independently of one another."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..batches import offsets_of, slices
from ..errors import InputError
from ..kernels import Bytes, Integers, _files
from . import files
from .checksums import Checksum, FileSet
from .files import Block, Entry, InputFile
from .records import Parser

# Of files that one worker reads whole, at a time
FILES_BYTES = {"sequences": 1 << 22, "profiles": 6 << 20}
MOST_FILES = 1 << 10


@dataclass(frozen=True)
class Files:
    """Small files, by their places among the input's entries."""

    indices: Sequence[int]


@dataclass(frozen=True)
class ByteRange:
    """Whole records of a plain file. `start` and `stop` count in the file."""

    parser: Parser
    index: int
    start: int
    stop: int


@dataclass(frozen=True)
class Streamed:
    """A block that had to be read in turn, as from a pipe or a compressed file."""

    parser: Parser
    index: int
    block: Block
    raw: Checksum  # of the file's own bytes so far


# An error stands for the part of a file that could not be split.
Chunk = Files | ByteRange | Streamed | InputError


@dataclass(frozen=True)
class Share:
    """From start / parts of an input to stop / parts of it."""

    start: int
    stop: int
    parts: int

    def of(self, total: int) -> tuple[int, int]:
        return total * self.start // self.parts, total * self.stop // self.parts


def group_files(sizes: Integers, kind: str) -> Iterator[slice]:
    """Runs of files that make one chunk. A file that is too large for that stands alone."""
    return slices(offsets_of(sizes), FILES_BYTES[kind], MOST_FILES)


def load_files(entries: list[Entry], sizes: Integers) -> tuple[Bytes, Integers, list[bool]]:
    """Their bytes end to end, where each starts, and which were read and had the size given."""
    offsets = offsets_of(sizes)
    data = np.empty(offsets[-1] + 1, np.uint8)
    paths = [entry if isinstance(entry, str) else "" for entry in entries]
    were_read = _files.read_files(paths, offsets, data).tolist()
    for place in range(len(entries)) if "" in paths else ():
        if not isinstance(entry := entries[place], str):
            were_read[place] = _load_member(entry, data[offsets[place] : offsets[place + 1]])
    return data, offsets, were_read


def _load_member(member: files.Member, out: Bytes) -> bool:
    try:
        with member.open() as stream:
            return stream.readinto(out.data) == len(out) and not stream.read(1)  # type: ignore[union-attr]
    except Exception:  # reading it the usual way then names the cause
        return False


def byte_ranges(file_set: FileSet, place: int, share: Share) -> Iterator[tuple[int, int]]:
    """Cut a share of a plain FASTA file at its headers."""
    size = int(file_set.status["size"][place])
    start, stop = share.of(size)
    places = (*range(start, stop, files.BLOCK_SIZE), stop)
    with io.FileIO(file_set.paths[place]) as file:
        cuts = _headers_from(file, places, size)
        yield from ((first, end) for first, end in pairwise(cuts) if first < end)


def _headers_from(file: io.FileIO, places: Sequence[int], size: int) -> Iterator[int]:
    """For each place, where the first record that starts at or after it does so."""
    cut = 0
    for place in places:
        window = 1 << 12
        while cut < place < size:
            file.seek(place - 1)
            if found := re.search(rb"[\r\n]>", file.read(window + 1)):
                cut = place = place + found.start()
            else:
                place, window = place + window, min(4 * window, files.BLOCK_SIZE)
        yield (cut := min(max(cut, place), size))


def lines_before(path: str, place: int) -> int:
    count = 0
    with open(path, "rb") as file:
        while text := file.read(min(files.BLOCK_SIZE, place - file.tell())):
            count += files.count_lines(text) - (text[-1:] + file.peek()[:1] == b"\r\n")
    return count


def stream_blocks(file: InputFile, parser: Parser, index: int) -> Iterator[Streamed]:
    for block in file.blocks(parser.boundary, parser.limit, parser.too_long):
        yield Streamed(parser, index, block, Checksum(file.raw.size, file.raw.crc))
