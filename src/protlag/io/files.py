"""Open one input, and cut its text into blocks of whole records."""

import io
from collections.abc import Callable, Iterator
from typing import IO, TYPE_CHECKING, NamedTuple, Self

import numpy as np
from zlib_ng.zlib_ng import crc32

from ..errors import InputError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

HEAD_SIZE = 1 << 17
BLOCK_SIZE = 1 << 21
BOM = b"\xef\xbb\xbf"
COMPRESSIONS = {b"\x1f\x8b": "gz", b"BZh": "bz2", b"\xfd7zXZ": "xz", b"(\xb5/\xfd": "zst"}
COMPRESSIONS[b"P*M\x18"] = "zst"  # pzstd opens with a frame that is to be skipped
MAGIC = tuple(COMPRESSIONS)

Text = bytes | bytearray
# The last place in a text where a record starts; 0 or less if there is none
Boundary = Callable[[Text], int]


class Member(NamedTuple):
    """An input that is not a file of its own: a part of an archive, or a pipe."""

    name: str
    open: Callable[[], io.RawIOBase | IO[bytes]]
    size: int | None = None


Entry = str | Member


def name_of(entry: Entry) -> str:
    return entry if isinstance(entry, str) else entry.name


class Block(NamedTuple):
    """Whole records of one file. The lines in its errors count from its own start."""

    text: Text
    path: str
    start: int = 0  # in the file's bytes, once they are decompressed
    is_last: bool = True

    @property
    def is_whole_file(self) -> bool:
        return self.is_last and not self.start

    def error(self, cause: str, place: int, record: str | None = None) -> InputError:
        return InputError(cause, self.path, 1 + count_lines(self.text[:place]), record)


class Replay(io.RawIOBase):
    """A stream with the bytes that were already taken from it put back."""

    def __init__(self, head: bytes, rest: io.RawIOBase) -> None:
        self.head, self.rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        return self.head.readinto(buffer) or self.rest.readinto(buffer) or 0


class Tally(io.RawIOBase):
    """A stream that keeps the size and the CRC-32 of what has been read from it."""

    def __init__(self, raw: io.RawIOBase | IO[bytes]) -> None:
        self.raw, self.size, self.crc = raw, 0, 0

    def readinto(self, buffer: "WriteableBuffer") -> int:
        count: int = self.raw.readinto(buffer) or 0  # type: ignore[union-attr]
        self.size, self.crc = self.size + count, crc32(memoryview(buffer)[:count], self.crc)
        return count


class InputFile:
    """The bytes of an entry, decompressed. `head` holds the first of them, less any BOM."""

    def __init__(self, entry: Entry, content: bytes | None = None) -> None:
        """`content` is the entry's bytes, if they have been read already."""
        self.name = name_of(entry)
        try:
            if content is None:
                self.raw = Tally(io.FileIO(entry) if isinstance(entry, str) else entry.open())
        except OSError as error:
            raise InputError(error.strerror or str(error), self.name) from None
        if content is not None:
            self.raw = Tally(io.BytesIO())
        self.stream: io.RawIOBase | IO[bytes] = self.raw
        try:
            head = self.read(HEAD_SIZE) if content is None else content
            self.compressed = head.startswith(MAGIC)
            if self.compressed:
                self.stream = _decompressed(head, self.raw)
                head = self.read(HEAD_SIZE)
        except InputError:
            self.raw.raw.close()
            raise
        self.is_whole = len(head) < HEAD_SIZE or not (content is None or self.compressed)
        self.head = head.removeprefix(BOM)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.raw.raw.close()

    def read(self, size: int) -> bytes:
        """The next bytes after the head: as many as are asked for, unless the input ends."""
        pieces, left = [], size
        while left > 0 and (count := self._fill(piece := bytearray(min(left, HEAD_SIZE)), 0)):
            pieces.append(memoryview(piece)[:count])
            left = left - count if count == len(piece) else 0
        return b"".join(pieces)

    def extend_head(self, size: int) -> bool:
        """Read on until the head has that size. Returns whether it is then the whole text."""
        if not self.is_whole and len(self.head) < size:
            self.head += self.read(size - len(self.head))
            self.is_whole = len(self.head) < size
        return self.is_whole

    def blocks(self, boundary: Boundary, limit: int, too_long: str) -> Iterator[Block]:
        """All the text. A record of more than `limit` bytes is an error, at line 1 of its block."""
        if self.is_whole:
            yield Block(self.head, self.name)
            return
        rest: Text = self.head
        start, size = 0, BLOCK_SIZE
        while True:
            text = bytearray(max(size, len(rest) + 1))
            text[: len(rest)] = rest
            if (end := self._fill(text, len(rest))) < len(text):
                del text[end:]
                yield Block(text, self.name, start)
                return
            cut = boundary(text)
            if cut > 0 and (cut > HEAD_SIZE or not text[:cut].isspace()):
                rest, size = text[cut:], BLOCK_SIZE + len(text) - cut
                del text[cut:]
                yield Block(text, self.name, start, is_last=False)
                start += cut
            elif len(text) > limit:
                raise InputError(too_long, self.name, 1)
            else:
                rest, size = text, min(4 * len(text), limit + 1)

    def _fill(self, buffer: bytearray, start: int) -> int:
        """Read into the buffer from `start` on, and return where the bytes end."""
        try:
            with memoryview(buffer) as view:
                while start < len(view) and (count := self.stream.readinto(view[start:])):  # type: ignore[union-attr]
                    start += count
        except Exception as error:  # each decompressor has exceptions of its own
            raise InputError(f"damaged or cut short: {error}", self.name) from None
        return start


def _decompressed(head: bytes, rest: io.RawIOBase) -> IO[bytes]:
    from xopen import xopen  # slow to import

    compression = next(name for magic, name in COMPRESSIONS.items() if head.startswith(magic))
    return xopen(io.BufferedReader(Replay(head, rest)), "rb", threads=0, format=compression)


def count_lines(text: Text) -> int:
    feeds = int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))  # frees the GIL
    return feeds + (text.count(b"\r") - text.count(b"\r\n") if b"\r" in text else 0)


def with_line_feeds(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def with_blanks(text: bytes) -> bytes:
    """Text that was copied from a web page has no-break spaces."""
    return text.replace(b"\xc2\xa0", b" ") if b"\xc2" in text else text


def decode(text: Text) -> str:
    return text.decode(errors="backslashreplace")


def before(marker: bytes) -> Boundary:
    return lambda text: text.rfind(marker)


def after(marker: bytes) -> Boundary:
    return lambda text: place + len(marker) if (place := text.rfind(marker)) >= 0 else 0
