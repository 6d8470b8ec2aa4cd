"""Split a file into the sections that each hold one profile."""

import re
from collections.abc import Callable, Iterator

from ...errors import InputError
from ..files import BOM, MAX_PROFILE_TEXT, InputFile, with_line_feeds
from ..records import Item, Profile


class Fault(Exception):
    """What is wrong with a section, and where in its text."""

    def __init__(self, cause: str, place: int = 0, record: str | None = None) -> None:
        self.cause, self.place, self.record = cause, place, record


def read_sections(
    file: InputFile,
    opening: bytes,
    parse: Callable[[bytes], Profile],
    limit: int = MAX_PROFILE_TEXT,
) -> Iterator[Item]:
    """Parse each stretch of text that starts with `opening` on a line of its own."""

    def last_opening(buffer: bytearray, size: int) -> int:
        while (size := buffer.rfind(opening, 0, size)) > 0 and not _opens(buffer, size):
            pass
        return size

    for block in file.texts(last_opening, limit):
        text = with_line_feeds(block)
        start, line = 0, file.line
        while start < len(text):
            end = text.find(opening, start + 1)
            while end > 0 and not _opens(text, end):
                end = text.find(opening, end + 1)
            section = text[start : end if end > 0 else None]
            start += len(section)
            if not re.fullmatch(rb"[\s\0]*", section):
                try:
                    yield parse(section.removesuffix(BOM))
                except Fault as fault:
                    place = line + section.count(b"\n", 0, fault.place)
                    yield InputError(fault.cause, file.name, place, fault.record)
            if start < len(text):
                line += section.count(b"\n")


def _opens(text: bytes | bytearray, place: int) -> bool:
    """Files joined with cat may lack a final newline, or bring a BOM."""
    return text.endswith((b"\n", b"\r", b"\0", b"//", b"}", BOM), 0, place)
