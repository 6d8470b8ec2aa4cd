"""The table that MMseqs2's profile2pssm writes."""

import os
import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise

import numpy as np

from ...errors import InputError
from ...kernels.profile_text import scan_plain_profiles, scan_rows
from ...report import WarningKind, counted
from ..delimited import read_delimited
from ..files import Block, InputFile, Text, decode
from ..options import ReadOptions
from ..records import COLUMNS, ZEROED, ZEROED_CAUSE, Item, Parser, Profile, profile_parser
from .rows import describe_row

END = rb"(?!%s)\0" % ZEROED  # of a database's entry
HEADING = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|" + END + rb")*+"
    rb"(?:Query profile of sequence +(\S+)\s++)?Pos[ \t]+Cns([^\r\n]*)\s*+",
    re.IGNORECASE,
)
TITLE = re.compile(rb"Query profile of sequence (\d+)")
FILLER = re.compile(rb"(?:\s|%s)*+" % END)
ZERO_ROWS = WarningKind(
    "zero_rows",
    "with rows of zeros, where MMseqs2 masked low complexity; make them again with "
    "protlag profiles, or with result2profile --mask-profile 0",
)
NEXT = re.compile(rb"Query profile of|Pos[ \t]+Cns|%s|\xef\xbb\xbf|\Z" % END)


def parser(file: InputFile, options: ReadOptions) -> Parser:
    names = cache(partial(_read_lookup, file.name, options))
    keys = _indexed_keys(file.name) if b"\0" in file.head or not file.is_whole else {}

    def profiles_in(text: bytes, block: Block) -> Iterator[Item]:
        if any(mark in text for mark in b'",;'):  # saved from a spreadsheet
            text = text.translate(bytes.maketrans(b",;", b"\t\t"), b'"')
        start, block = 0, block._replace(text=text)
        plain = _plain_profiles(text, options.backend)
        while (start := FILLER.match(text, start).end()) < len(text):  # type: ignore[union-attr]
            key = keys.get(block.start + start)
            item, start = plain.get(start) or _read_profile(text, block, start, options.backend)
            if isinstance(item, Profile) and keys and not (item.name or key):
                item = InputError("the .index file beside it is that of another table", block.path)
            elif isinstance(item, Profile) and (key := item.name or key):
                if (by_key := names()) is None:
                    item.name, item.is_key = key, True
                elif key in by_key:
                    item.name = by_key[key]
                else:
                    item = InputError(f"the .lookup file has no key {key}", block.path)
            yield item
        if block.is_last and (lost := sum(place >= block.start + len(text) for place in keys)):
            cause = f"cut short: the .index file beside it lists {counted(lost, 'more profile')}"
            yield InputError(cause, block.path)

    return profile_parser(profiles_in, _last_profile)


def _last_profile(text: Text) -> int:
    return max(text.rfind(b"Query profile of"), text.rfind(b"\0") + 1)


def _plain_profiles(text: bytes, backend: str | None) -> dict[int, tuple[Profile, int]]:
    """Those that are just as MMseqs2 writes them, and their ends, by where they start.

    Reading all in one call frees the GIL once, so that threads do not queue for it.
    """
    titles, place = list[re.Match[bytes]](), -1
    while (place := text.find(b"Query profile of", place + 1)) >= 0:  # faster than a search
        if title := TITLE.match(text, place):
            titles.append(title)
    if len(titles) < 2:
        return {}
    bounds = [*(title.start() for title in titles), len(text)]
    found = scan_plain_profiles(np.frombuffer(text, np.uint8), np.array(bounds), backend)
    letters, offsets, scores = found[0].data, found[1].tolist(), found[2].reshape(-1).data
    profiles = {}
    for title, end, (first, last) in zip(titles, bounds[1:], pairwise(offsets), strict=True):
        if first < last:
            parts = bytes(letters[first:last]), bytes(scores[20 * first : 20 * last])
            profiles[title.start()] = Profile("mmseqs", *parts, None, False, title[1].decode()), end
    return profiles


def _is_masked(profile: Profile) -> bool:
    """An unknown letter may have a row of zeros in any case."""
    if bytes(20) not in profile.scores:
        return False
    return any(profile.letters[row] in COLUMNS for row in np.flatnonzero(~profile.matrix().any(1)))


def _read_profile(
    text: bytes, block: Block, start: int, backend: str | None
) -> tuple[Profile | InputError, int]:
    heading = HEADING.match(text, start)
    fields = heading[2].upper().split() if heading else []
    columns, end = b"".join(fields[:20]), heading.end() if heading else start + 1
    if not heading or sorted(columns) != sorted(COLUMNS):
        cause = "expected a heading of Pos, Cns and the 20 amino acids"
    else:
        letters, scores, _, tail, end = scan_rows(text, heading.end(), 0, False, backend)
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
            profile.warnings = (ZERO_ROWS,) if _is_masked(profile) else ()
            return profile, end
    if (zeroed := text.find(ZEROED, end - 1, end + 200)) >= 0:
        cause, end = ZEROED_CAUSE, zeroed
    following = re.compile(rb"Query profile of|(?<=\0)Pos").search(text, end)
    return block.error(cause, end), following.start() if following else len(text)


def _read_lookup(table: str, options: ReadOptions) -> dict[str, str] | None:
    """The names by key, from the file that the user gave or one that shares the table's name."""
    shorter = os.path.splitext(table)[0]
    beside = (f"{stem}.lookup" for stem in (table, shorter, os.path.splitext(shorter)[0]))
    path = options.lookup or next(filter(os.path.isfile, beside), None)
    return {row[0]: row[1] for row in _side_rows(os.fspath(path))} if path else None


def _indexed_keys(path: str) -> dict[int, str]:
    """With --db-output 1 the keys are in an index, beside each profile's offset."""
    index = f"{path}.index"
    rows = _side_rows(index) if os.path.isfile(index) else []
    return {int(offset): key for key, offset, *_ in rows if offset.isdecimal()}


def _side_rows(path: str) -> list[list[str]]:
    rows = []
    for line, cells in read_delimited(path):
        if len(cells) < 2 or not cells[0].isdigit():
            raise InputError("expected an MMseqs2 key and its value", path, line)
        rows.append(cells)
    return rows
