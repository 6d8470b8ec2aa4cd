"""Profiles from Stockholm alignments. The first sequence is the query."""

import re
from functools import partial

from ..files import InputFile, decode
from ..options import ReadOptions
from ..records import Parser, Profile
from .alignment import profile_of
from .sections import ParseError, section_parser

MAX_ALIGNMENT_TEXT = 1_000_000_000


def parser(file: InputFile, options: ReadOptions) -> Parser:
    return section_parser(b"# STOCKHOLM", partial(_parse, options), MAX_ALIGNMENT_TEXT)


def _parse(options: ReadOptions, text: bytes) -> Profile:
    body, ending, rest = text.rpartition(b"\n//")
    if not ending or rest.strip(b" \t\n\0\x1a"):
        raise ParseError("truncated: no // ends the alignment", len(text) - 1)
    parts: dict[bytes, list[bytes]] = {}
    for line in body.split(b"\n"):
        if line[:1] != b"#" and (fields := line.split()):
            if len(fields) != 2:
                cause = "expected a name and its aligned sequence"
                raise ParseError(
                    cause, text.find(b"\n" + line + b"\n") + 1, decode(fields[0][:100])
                )
            parts.setdefault(fields[0], []).append(fields[1])
    names, rows = list(parts), list(map(b"".join, parts.values()))
    try:
        return profile_of(lambda: iter([(names, rows)]), False, options)
    except ParseError as fault:
        if fault.record is not None:
            found = re.search(rb"(?m)^[ \t]*" + re.escape(names[fault.place]) + rb"\s", text)
            fault.place = found.start() if found else 0
        raise
