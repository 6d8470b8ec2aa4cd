"""The table that MMseqs2's profile2pssm writes."""

import os
import re
from collections.abc import Iterator
from functools import cache, partial

from ...errors import InputError
from ...kernels import _scan
from ..files import InputFile, decode
from ..options import ReadOptions
from ..records import COLUMNS, ONLY_KEY, Item, Profile
from .rows import describe_row

HEADING = re.compile(
    rb"(?:\xef\xbb\xbf)?[\s\0]*+"
    rb"(?:Query profile of sequence +(\S+)\s++)?Pos[ \t]+Cns([^\r\n]*)\s*+",
    re.IGNORECASE,
)
NEXT = re.compile(rb"Query profile of|Pos[ \t]+Cns|\0|\xef\xbb\xbf|\Z")


def read(file: InputFile, options: ReadOptions) -> Iterator[Item]:
    names = cache(partial(_read_lookup, file, options))
    keys = _indexed_keys(file.name) if b"\0" in file.head or not file.is_whole else iter(())
    for block in file.texts(_last_profile):
        text, start = block, 0
        if any(mark in text for mark in b'",;'):  # saved from a spreadsheet
            text = text.translate(bytes.maketrans(b",;", b"\t\t"), b'"')
        while not re.compile(rb"[\s\0]*\Z").match(text, start):
            item, start = _read_profile(file, text, start)
            key = next(keys, None)
            if isinstance(item, Profile) and (key := item.name or key):
                if names() is None:
                    item.name, item.oddity = key, ONLY_KEY
                elif (name := names().get(key)) is None:  # type: ignore[union-attr]
                    item = InputError(f"the .lookup file has no key {key}", file.name)
                else:
                    item.name = name
            yield item


def _last_profile(buffer: bytearray, size: int) -> int:
    return max(buffer.rfind(b"Query profile of", 0, size), buffer.rfind(b"\0", 0, size) + 1)


def _read_profile(file: InputFile, text: bytes, start: int) -> tuple[Profile | InputError, int]:
    heading = HEADING.match(text, start)
    fields = heading[2].upper().split() if heading else []
    columns, end = b"".join(fields[:20]), heading.end() if heading else start + 1
    if not heading or sorted(columns) != sorted(COLUMNS):
        cause = "expected a heading of Pos, Cns and the 20 amino acids"
    else:
        letters, scores, _, tail, end = _scan.scan_rows(text, heading.end(), 0, False)
        if letters and tail != len(fields) - 20:
            letters, end = b"", heading.end()
        if not NEXT.match(text, end):
            cause = describe_row(text, end, len(letters), 0, columns)
        elif not letters:
            cause = "the profile has no rows"
        else:
            profile = Profile("mmseqs", letters, scores, None, False)
            profile.name = decode(heading[1]) if heading[1] else None
            profile.reorder(columns)
            return profile, end
    following = re.compile(rb"Query profile of|(?<=\0)Pos").search(text, end)
    return file.error(cause, text, end), following.start() if following else len(text)


def _read_lookup(file: InputFile, options: ReadOptions) -> dict[str, str] | None:
    """The names by key, from the file that the user gave or one that shares the table's name."""
    shorter = os.path.splitext(file.name)[0]
    beside = (f"{stem}.lookup" for stem in (file.name, shorter, os.path.splitext(shorter)[0]))
    path = options.get("lookup") or next(filter(os.path.isfile, beside), None)
    return {row[0]: row[1] for row in _side_rows(os.fspath(path))} if path else None


def _indexed_keys(path: str) -> Iterator[str]:
    """With --db-output 1 the keys are in an index, beside each profile's offset."""
    if os.path.isfile(index := f"{path}.index"):
        rows = _side_rows(index)
        yield from (row[0] for row in sorted(rows, key=lambda row: row[1].zfill(20)))


def _side_rows(path: str) -> list[list[str]]:
    from ..delimited import read_delimited

    rows = []
    for line, cells in read_delimited(path):
        if len(cells) < 2 or not cells[0].isdigit():
            raise InputError("expected an MMseqs2 key and its value", path, line)
        rows.append(cells)
    return rows
