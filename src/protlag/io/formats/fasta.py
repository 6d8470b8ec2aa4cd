"""FASTA."""

import os
import re
from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from ...batches import Sequences
from ...errors import InputError
from ...kernels import _scan
from ...limits import MAX_HEADER_LENGTH, MAX_RECORD_LENGTH
from ..files import BLOCK_SIZE, HEAD_SIZE, InputFile, Share, count_lines
from ..letters import TOO_LONG, describe_stray, guess_kind
from ..options import ReadOptions
from ..records import Item, split_at_errors

MAX_RECORD_TEXT = 3 * MAX_RECORD_LENGTH  # leaves room for line ends, blanks and numbering
HEADER_TOO_LONG = f"the header is longer than the limit of {MAX_HEADER_LENGTH:,} bytes"
NO_HEADER = "no header line: a FASTA record starts with '>' and its name"


def read(file: InputFile, options: ReadOptions, share: Share | None = None) -> Iterator[Item]:
    """`share` picks the records that start in that stretch of a plain file."""
    label = options.get("label")
    if label not in (None, "header"):
        raise InputError(f"FASTA has no column {label!r}; 'header' reads >name|label", file.name)
    letters, records, _, _ = _scan.scan_fasta(file.head)
    kind = guess_kind(letters, records["letters_end"], options.get("alphabet"))
    start = 0
    if share:
        size = os.fstat(file.raw.fileno()).st_size
        start, stop = (_next_record(file, place, size) for place in share.of(size))
        file.restrict(start, stop)
    lines_skipped = cache(partial(_lines_before, file.name, start))
    too_long = f"the record here is {TOO_LONG}, or {HEADER_TOO_LONG}"

    for block in file.blocks(_last_header, MAX_RECORD_TEXT, too_long):
        letters, records, ids, lines = _scan.scan_fasta(block)
        ends, preamble, records = records["letters_end"].copy(), records[0], records[1:]
        if ends[0] or preamble["stray"] >= 0 or preamble["dropped"]:
            yield InputError(NO_HEADER, file.name, _first_line_of_text(block))
            letters, ends = letters[ends[0] :], ends - ends[0]
        fields = {"dropped": records["dropped"]}
        batch = Sequences(letters, ends, ids, fields=fields, path=file.name, kind=kind)
        faults = _split_labels(batch) if label else {}
        faults |= dict.fromkeys(
            np.flatnonzero(batch.lengths > MAX_RECORD_LENGTH).tolist(), TOO_LONG
        )
        for index in np.flatnonzero(records["stray"] >= 0).tolist():
            faults[index] = describe_stray(bytes(block[records["stray"][index] :][:4]))
        for index in np.flatnonzero(records["header_size"] > MAX_HEADER_LENGTH).tolist():
            faults[index] = HEADER_TOO_LONG
        errors = {}
        for index, cause in faults.items():
            line = lines_skipped() + file.line + int(max(records[index][["line", "stray_line"]]))
            errors[index] = InputError(cause, file.name, line, ids[index][:100])
        yield from split_at_errors(batch, errors)
        file.line += lines


def _last_header(buffer: bytearray, size: int) -> int:
    place = buffer.rfind(b"\n>", 0, size)
    return max(place, buffer.rfind(b"\r>", max(place, 0), size)) + 1


def _split_labels(batch: Sequences) -> dict[int, str]:
    """Turn each name|label into an id and a label. Returns the causes where that fails."""
    ids, labels, faults = batch.ids, np.empty(len(batch), object), {}
    for index, (name, *rest) in enumerate(header.split("|") for header in ids):
        if not rest or not rest[0]:
            faults[index] = "the header has no label: expected >name|label"
        elif name in ("sp", "tr", "gi") and len(rest) > 1:
            faults[index] = "this is a database's identifier, not >name|label"
        else:
            ids[index], labels[index] = name, rest[0]
    batch.fields["label"] = labels
    return faults


def _first_line_of_text(block: memoryview) -> int:
    lines = enumerate(bytes(block[:HEAD_SIZE]).splitlines(), 1)
    return next((number for number, line in lines if line.strip()[:1] not in b";#"), 1)


def _next_record(file: InputFile, place: int, size: int) -> int:
    while 0 < place < size:
        file.raw.seek(place - 1)
        if found := re.search(rb"[\r\n]>", file.read(HEAD_SIZE + 1)):
            return place + found.start()
        place += HEAD_SIZE
    return min(place, size)


def _lines_before(path: str, place: int) -> int:
    count = 0
    if place:
        with open(path, "rb") as file:
            while block := file.read(min(BLOCK_SIZE, place - file.tell())):
                count += count_lines(block) - (block[-1:] + file.peek()[:1] == b"\r\n")
    return count
