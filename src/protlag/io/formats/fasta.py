"""FASTA."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from ...batches import Sequences
from ...batches.cleaning import TOO_LONG, Survey, clean, survey
from ...batches.lookalikes import STATES_BELOW, Fault, shorten
from ...errors import InputError
from ...kernels import Mark, Marks, _scan
from ...limits import MAX_HEADER_LENGTH, MAX_RECORD_LENGTH
from ..files import BLOCK_SIZE, HEAD_SIZE, InputFile, Share, count_lines, decode
from ..options import ReadOptions
from ..records import Item, split_at_errors
from .fasta_headers import label_field, split_labels
from .fasta_layouts import STATES_ADVICE, blank_out_states, check_layout

MAX_RECORD_TEXT = 3 * MAX_RECORD_LENGTH  # leaves room for line ends, blanks and numbering
HEADER_TOO_LONG = f"the header is longer than the limit of {MAX_HEADER_LENGTH:,} bytes"
NO_HEADER = "no header line: a FASTA record starts with '>' and its name"
NO_STATES = "no line of states as long as the sequence is under it, as annotated FASTA has"


@dataclass(frozen=True)
class FastaLayout:
    """What the start of a file says about all of it."""

    path: str
    format: str | None  # if the user gave one
    survey: Survey
    label_field: int | None


def read(file: InputFile, options: ReadOptions, share: Share | None = None) -> Iterator[Item]:
    """`share` picks the records that start in that stretch of a plain file."""
    layout, start, is_last_share = _find_layout(file, options), 0, True
    if share:
        size = os.fstat(file.raw.fileno()).st_size
        start, stop = (_next_record(file, place, size) for place in share.of(size))
        file.restrict(start, stop)
        is_last_share = stop == size
    lines_skipped = cache(partial(_lines_before, file.name, start))
    too_long = f"the record here is {TOO_LONG}, or {HEADER_TOO_LONG}"
    for block in file.blocks(_last_header, MAX_RECORD_TEXT, too_long):
        if file.has_ended and is_last_share:
            block = _without_bare_header(block)
        batch, faults, lines = _parse(block, layout)
        errors = {}
        for index, (cause, line) in faults.items():
            name = batch.ids[index][:100] if index >= 0 else None
            errors[index] = InputError(cause, file.name, lines_skipped() + file.line + line, name)
        yield from split_at_errors(batch, errors)
        file.line += lines


def _find_layout(file: InputFile, options: ReadOptions) -> FastaLayout:
    head, format_name = file.head, options.get("format")
    if not file.is_whole and (end := _last_header(head, len(head))):
        head = head[:end]
    if format_name == "annotated-fasta":
        head, _ = blank_out_states(head)
    elif format_name is None:
        check_layout(head, file.name)
    batch, marks, records, _ = _scan_block(head, file.name)
    try:
        found = survey(batch, marks, options.get("alphabet"))
    except InputError as error:
        line = int(records["line"][1]) + 2
        raise InputError(error.cause, file.name, line, error.record) from None
    field = label_field(options.get("label"), batch.ids, file.name)
    return FastaLayout(file.name, format_name, found, field)


def _scan_block(text: bytes | memoryview, path: str) -> tuple[Sequences, Marks, Marks, int]:
    """The records, their marks, the scanner's table, and the number of lines."""
    letters, records, ids, lines = _scan.scan_fasta(text)
    ends = records["letters_end"]
    batch = Sequences(letters[ends[0] :], ends - ends[0], ids, path=path)
    return batch, records["marks"][1:], records, lines


def _parse(
    text: bytes | memoryview, layout: FastaLayout
) -> tuple[Sequences, dict[int, Fault], int]:
    """The records, their faults, and the number of lines. Index -1 is the text before them."""
    lacking_states: list[int] = []
    if layout.format == "annotated-fasta":
        text, lacking_states = blank_out_states(bytes(text))
    batch, marks, table, lines = _scan_block(text, layout.path)
    preamble, records = table[0], table[1:]

    def body_of(index: int) -> bytes:
        end = records["start"][index + 1] if index + 1 < len(records) else len(text)
        return bytes(text[records["body_start"][index] : end])

    batch, faults = clean(batch, marks, layout.survey, body_of)
    for index in [index for index, fault in faults.items() if fault.cause == STATES_BELOW]:
        faults[index] = faults[index]._replace(cause=f"{STATES_BELOW}. {STATES_ADVICE}")
        if layout.format:
            del faults[index]
    faults |= dict.fromkeys(lacking_states, Fault(NO_STATES))
    if layout.label_field:
        names, labels, causes = split_labels(batch.ids, layout.label_field)
        batch = replace(batch, names=names, fields=batch.fields | {"label": labels})
        faults |= {index: Fault(cause) for index, cause in causes.items()}
    too_long = np.flatnonzero(records["body_start"] - records["start"] > MAX_HEADER_LENGTH)
    faults |= dict.fromkeys(too_long.tolist(), Fault(HEADER_TOO_LONG))
    faults = {
        i: Fault(cause, int(records["line"][i]) + line) for i, (cause, line) in faults.items()
    }
    if preamble["letters_end"] or preamble["marks"]["bits"] & ~Mark.DOUBTFUL:
        faults[-1] = _no_header(bytes(text[:HEAD_SIZE]), has_records=len(batch) > 0)
    return batch, faults, lines


def _no_header(text: bytes, has_records: bool) -> Fault:
    lines = enumerate(text.splitlines())
    line, found = next(((n, line) for n, line in lines if line.strip()[:1] not in b";#"), (0, b""))
    if has_records:
        shown = shorten(decode(found.strip()))
        return Fault(f"{NO_HEADER}, not {shown!r}. If that is a title, put # before it", line)
    advice = "If each line is one sequence, pass format='table' (--format table)"
    return Fault(f"{NO_HEADER}. {advice}", line)


def _without_bare_header(text: memoryview) -> memoryview:
    """Scripts that write '>' after each record leave one at the end of the file."""
    bare = re.search(rb"(?<![^\r\n])>\s*\Z", bytes(text[-1000:]))
    return text[: len(text) - len(bare[0])] if bare else text


def _last_header(buffer: bytes | bytearray, size: int) -> int:
    place = buffer.rfind(b"\n>", 0, size)
    return max(place, buffer.rfind(b"\r>", max(place, 0), size)) + 1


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
