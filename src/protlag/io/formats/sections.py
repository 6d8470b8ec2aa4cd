"""Split a file into the sections that each hold one profile."""

import re
from collections.abc import Callable, Iterator

from ...errors import InputError
from ..files import BOM, Block, Text, with_line_feeds
from ..records import MAX_PROFILE_TEXT, ZEROED, ZEROED_CAUSE, Item, Parser, Profile, profile_parser


class ParseError(Exception):
    """What is wrong with a section, and where in its text."""

    def __init__(self, cause: str, place: int = 0, record: str | None = None) -> None:
        self.cause, self.place, self.record = cause, place, record


def section_parser(
    opening: bytes, parse: Callable[[bytes], Profile], limit: int = MAX_PROFILE_TEXT
) -> Parser:
    """It parses each stretch of text that starts with `opening` at the start of a line."""

    def last_opening(text: Text) -> int:
        end = len(text)
        while (end := text.rfind(opening, 0, end)) > 0 and not _opens(text, end):
            pass
        return end

    def profiles_in(text: bytes, block: Block) -> Iterator[Item]:
        text = with_line_feeds(text)
        start, line, counted = 0, 1, 0
        while start < len(text):
            end = find_marker(text, opening, start + 1)
            while end > 0 and not _opens(text, end):
                end = find_marker(text, opening, end + 1)
            section = text[start : end if end > 0 else None]
            zeroed = section.find(ZEROED) if 0 in section else -1
            if zeroed >= 0 or not re.fullmatch(rb"[\s\0]*", section):
                try:
                    if zeroed >= 0:
                        raise ParseError(ZEROED_CAUSE, zeroed)
                    yield parse(section.removesuffix(BOM))
                except ParseError as fault:
                    line, counted = line + text.count(b"\n", counted, start), start
                    place = line + section.count(b"\n", 0, fault.place)
                    yield InputError(fault.cause, block.path, place, fault.record)
            start += len(section)

    return profile_parser(profiles_in, last_opening, limit)


def find_marker(text: bytes, marker: bytes, start: int) -> int:
    """Looking for a single byte is many times faster, and these markers start with a rare one."""
    for _ in range(1000):
        place = text.find(marker[0], start)
        if place < 0 or text.startswith(marker, place):
            return place
        start = place + 1
    return text.find(marker, start)


def _opens(text: Text, place: int) -> bool:
    """Files joined with cat may lack a final newline, or bring a BOM."""
    return text.endswith((b"\n", b"\r", b"\0", b"//", b"}", BOM), 0, place)
