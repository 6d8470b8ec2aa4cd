"""What HMMER's and HH-suite's hidden Markov models share."""

import re
from typing import NamedTuple

import numpy as np

from ...kernels import Floats, Integers, _scan
from ..files import decode
from .sections import ParseError, find_marker


class States(NamedTuple):
    """The match states of a hidden Markov model."""

    numbers: Floats  # those after each one's position
    letters: bytes
    places: Integers  # in the text


def header_word(text: bytes, tag: bytes) -> str | None:
    """The first word after a tag, in the header of a hidden Markov model."""
    found = re.search(rb"\n%s +(\S+)" % tag, text)
    return decode(found[1]) if found else None


def read_states(text: bytes, start: int, pattern: bytes, shape: str) -> States:
    """A model has as many states as LENG says, numbered from 1, then // and nothing more."""
    stated, name = header_word(text, b"LENG"), header_word(text, b"NAME")
    end = place - 1 if (place := find_marker(text, b"//", start)) >= 0 else len(text)
    numbers, letters, places, stop = _scan.scan_states(memoryview(text)[start:end], pattern)
    count, places = len(letters), places + start
    is_read = places[-1] >= end
    if end == len(text) or (is_read and (str(count) != stated or not count)):
        cause = f"truncated or damaged: {count} rows, where LENG is {stated or 'missing'}"
        raise ParseError(cause + ", and no //" * (end == len(text)), min(end, len(text) - 1), name)
    if text[end + 3 :].strip(b" \t\n\0\x1a"):
        raise ParseError("what follows // is not the start of another model", end + 1, name)
    is_wrong = np.append(numbers[:, 0] != np.arange(1, count + 1), not is_read)
    if is_wrong[row := int(is_wrong.argmax())]:
        if str(row) == stated:
            raise ParseError(f"expected // after the {row} rows of LENG", int(places[row]), name)
        place = int(places[row]) if row < count else start + stop
        raise ParseError(f"expected {shape.format(row + 1)}", place, name)
    return States(numbers[:, 1:], letters, places)
