"""Open one input, and hand out its text in blocks of whole records."""

import io
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..errors import InputError
from ..limits import format_bytes

HEAD_SIZE = 1 << 17
BLOCK_SIZE = 1 << 21
MAX_PROFILE_TEXT = 250_000_000  # bytes; PSI-BLAST writes 6 MB for titin
BOM = b"\xef\xbb\xbf"
COMPRESSIONS = {b"\x1f\x8b": "gz", b"BZh": "bz2", b"\xfd7zXZ": "xz", b"(\xb5/\xfd": "zst"}
COMPRESSIONS[b"P*M\x18"] = "zst"  # pzstd opens with a frame that is to be skipped
MAGIC = tuple(COMPRESSIONS)

# Given a buffer and the size of its text, the last place where a record starts; 0 or less if none
Boundary = Callable[[bytearray, int], int]


class Member(NamedTuple):
    """An input that is not a file of its own: a part of an archive, or a stream."""

    name: str
    open: Callable[[], Any]


Entry = str | Member


class Share(NamedTuple):
    """From start / parts of an input to stop / parts of it."""

    start: int
    stop: int
    parts: int

    def of(self, total: int) -> tuple[int, int]:
        return total * self.start // self.parts, total * self.stop // self.parts


def name_of(entry: Entry) -> str:
    return entry if isinstance(entry, str) else entry.name


class Replay(io.RawIOBase):
    """A stream with the bytes that were already taken from it put back."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self.head, self.rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self.head.readinto(buffer) or self.rest.readinto(buffer)


class InputFile:
    """The bytes of an entry, decompressed. `head` holds the first of them, less any BOM."""

    line = 1  # where the current block starts
    compressed = False
    has_ended = False  # the current block is the last
    left: int | None = None  # how much more to read, if not all

    def __init__(self, entry: Entry) -> None:
        self.name = name_of(entry)
        self.on_disk = isinstance(entry, str)
        try:
            self.raw = io.FileIO(entry) if isinstance(entry, str) else entry.open()
        except OSError as error:
            raise InputError(error.strerror or str(error), self.name) from None
        self.stream: Any = self.raw
        try:
            head = self.read(HEAD_SIZE)
            if head.startswith(MAGIC):
                head = self._decompress(head)
        except InputError:
            self.raw.close()
            raise
        self.is_whole = len(head) < HEAD_SIZE
        self.head = self.unread = head.removeprefix(BOM)

    def _decompress(self, head: bytes) -> bytes:
        from xopen import xopen

        compression = next(name for magic, name in COMPRESSIONS.items() if head.startswith(magic))
        packed = io.BufferedReader(Replay(head, self.raw))
        self.stream, self.compressed = xopen(packed, "rb", threads=0, format=compression), True
        return self.read(HEAD_SIZE)

    def __enter__(self) -> "InputFile":
        return self

    def __exit__(self, *_: object) -> None:
        self.raw.close()

    def read(self, size: int) -> bytes:
        """As many bytes as are asked for, unless the input ends."""
        try:
            data = self.stream.read(size)
            while 0 < len(data) < size and (more := self.stream.read(size - len(data))):
                data += more
        except Exception as error:  # each decompressor has exceptions of its own
            raise self._damaged(error) from None
        return data

    def _damaged(self, error: Exception) -> InputError:
        return InputError(f"damaged or cut short: {error}", self.name)

    def replay(self) -> Replay:
        return Replay(self.head, self.stream)

    def restrict(self, start: int, stop: int) -> None:
        """Read only these bytes of a plain file."""
        self.raw.seek(start)
        self.unread, self.is_whole, self.left = b"", False, stop - start

    def blocks(self, boundary: Boundary, limit: int, too_long: str) -> Iterator[memoryview]:
        """Views of one buffer, each good until the next is asked for."""
        if self.is_whole:
            self.has_ended = True
            yield memoryview(self.unread)
            return
        buffer, size = bytearray(BLOCK_SIZE), len(self.unread)
        buffer[:size] = self.unread
        while True:
            while size < len(buffer):
                count = self._read_into(memoryview(buffer)[size:])
                if not count:
                    self.has_ended = True
                    yield memoryview(buffer)[:size]
                    return
                size += count
            if (cut := boundary(buffer, size)) > 0:
                yield memoryview(buffer)[:cut]
                buffer[: size - cut] = buffer[cut:size]
                size -= cut
            elif size > limit:
                raise InputError(too_long, self.name, self.line)
            else:
                full, buffer = buffer, bytearray(min(4 * size, limit + 1))
                memoryview(buffer)[:size] = full
                del full

    def _read_into(self, view: memoryview) -> int:
        try:
            count = self.stream.readinto(view[: self.left])
        except Exception as error:
            raise self._damaged(error) from None
        if self.left is not None:
            self.left -= count
        return count

    def texts(self, boundary: Boundary, limit: int = MAX_PROFILE_TEXT) -> Iterator[bytes]:
        """The blocks as bytes, with `line` kept up to date."""
        if not self.is_whole:  # most profiles then need no buffer
            self.unread += (more := self.read(4 * HEAD_SIZE))
            self.is_whole = len(more) < 4 * HEAD_SIZE
        if self.is_whole:
            return iter((with_blanks(self.unread),))
        return self._texts(boundary, limit)

    def _texts(self, boundary: Boundary, limit: int) -> Iterator[bytes]:
        too_long = f"the record here takes more than the limit of {format_bytes(limit)}"
        text = b""
        for block in self.blocks(boundary, limit, too_long):
            if block:
                self.line += count_lines(text)
                yield (text := with_blanks(bytes(block)))

    def error(self, cause: str, text: bytes, place: int, record: str | None = None) -> InputError:
        """An error at a place in the current block."""
        return InputError(cause, self.name, self.line + count_lines(text[:place]), record)


def count_lines(text: bytes) -> int:
    return with_line_feeds(text).count(b"\n")


def with_line_feeds(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def with_blanks(text: bytes) -> bytes:
    """Text that was copied from a web page has no-break spaces."""
    return text.replace(b"\xc2\xa0", b" ") if b"\xc2" in text else text


def before(marker: bytes) -> Boundary:
    return lambda buffer, size: buffer.rfind(marker, 0, size)


def decode(text: bytes) -> str:
    return text.decode(errors="backslashreplace")


def after(marker: bytes) -> Boundary:
    def boundary(buffer: bytearray, size: int) -> int:
        place = buffer.rfind(marker, 0, size)
        return place + len(marker) if place >= 0 else 0

    return boundary
