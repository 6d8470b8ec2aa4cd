"""Split a file into the sections that each hold one profile."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...kernels import Floats, Integers, _scan
from ..files import BOM, Block, Text, decode, with_line_feeds
from ..records import MAX_PROFILE_TEXT, Item, Parser, Profile, profile_parser


class Fault(Exception):
    """What is wrong with a section, and where in its text."""

    def __init__(self, cause: str, place: int = 0, record: str | None = None) -> None:
        self.cause, self.place, self.record = cause, place, record


class States(NamedTuple):
    """The match states of a hidden Markov model."""

    numbers: Floats  # those after each one's position
    letters: bytes
    places: Integers  # in the text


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
            end = _find(text, opening, start + 1)
            while end > 0 and not _opens(text, end):
                end = _find(text, opening, end + 1)
            section = text[start : end if end > 0 else None]
            if not re.fullmatch(rb"[\s\0]*", section):
                try:
                    yield parse(section.removesuffix(BOM))
                except Fault as fault:
                    line, counted = line + text.count(b"\n", counted, start), start
                    place = line + section.count(b"\n", 0, fault.place)
                    yield InputError(fault.cause, block.path, place, fault.record)
            start += len(section)

    return profile_parser(profiles_in, last_opening, limit)


def header_word(text: bytes, tag: bytes) -> str | None:
    """The first word after a tag, in the header of a hidden Markov model."""
    found = re.search(rb"\n%s +(\S+)" % tag, text)
    return decode(found[1]) if found else None


def read_states(text: bytes, start: int, pattern: bytes, shape: str) -> States:
    """A model has as many states as LENG says, numbered from 1, then // and nothing more."""
    stated, name = header_word(text, b"LENG"), header_word(text, b"NAME")
    end = place - 1 if (place := _find(text, b"//", start)) >= 0 else len(text)
    numbers, letters, places = _scan.scan_states(memoryview(text)[start:end], pattern)
    count, places = len(letters), places + start
    is_read = places[-1] >= end
    if end == len(text) or (is_read and (str(count) != stated or not count)):
        cause = f"truncated or damaged: {count} rows, where LENG is {stated or 'missing'}"
        raise Fault(cause + ", and no //" * (end == len(text)), min(end, len(text) - 1), name)
    if text[end + 3 :].strip(b" \t\n\0\x1a"):
        raise Fault("what follows // is not the start of another model", end + 1, name)
    is_wrong = np.append(numbers[:, 0] != np.arange(1, count + 1), not is_read)
    if is_wrong[row := int(is_wrong.argmax())]:
        raise Fault(f"expected {shape.format(row + 1)}", int(places[row]), name)
    return States(numbers[:, 1:], letters, places)


def _find(text: bytes, marker: bytes, start: int) -> int:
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
