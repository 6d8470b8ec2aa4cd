"""Files that have FASTA's headers, but more than a sequence under each."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ...batches.lookalikes import STATES_BELOW
from ...batches.states import is_plainly_wrapped, looks_like_states, split_tracks
from ...errors import InputError
from ..files import BOM, decode, with_line_feeds

SAMPLE_RECORDS = 20
USUAL_WIDTH = 50  # programs wrap lines at this width or more
RECORD = re.compile(rb"(?m)^(?:%s)?[ \t]*>[ \t]*(\S*).*((?:\n(?!(?:%s)?[ \t]*>).*)*)" % (BOM, BOM))
# One residue or position, then cells with one state or one number each
RESIDUE_ROW = re.compile(r"(?:\d+[\s,;]+)?[A-Za-z](?:[\s,;]+[A-Za-z-]){0,3}(?:[\s,;]+[-+\d.e]+)*")
LABEL = re.compile("[A-Za-z _-]{1,20}")
IF_PLAIN = "If those lines are residues, pass format='fasta' (--format fasta)"
STATES_ADVICE = (
    f"To read the sequences alone, pass format='annotated-fasta' (--format annotated-fasta). "
    f"{IF_PLAIN}"
)


class Record(NamedTuple):
    name: str
    start: int  # of its body, which opens with the rest of the header's line
    lines: list[str]

    @property
    def filled(self) -> list[str]:
        return [line for line in map(str.strip, self.lines) if line[:1] not in ("", ";", "#")]


def check_layout(head: bytes, path: str) -> None:
    """Refuse a file in which all the first records have something else than residues."""
    text, records, bodies = with_line_feeds(head), list[Record](), list[list[str]]()
    for record in islice(_records(text), SAMPLE_RECORDS):
        if filled := record.filled:
            if len(filled) == 1 and not records and len(filled[0].split()) == 1:
                return
            records.append(record)
            bodies.append(filled)
    if not records:
        return
    first, rows = records[0], bodies[0]

    def error(cause: str, line: int) -> InputError:
        return InputError(cause, path, text.count(b"\n", 0, first.start) + 1 + line, first.name)

    is_by_row = len(rows) >= 5 and all(map(RESIDUE_ROW.fullmatch, rows))
    if is_by_row and any(len(re.findall("[A-Za-z]", row)) > 1 or "." in row for row in rows[:5]):
        raise error("there is a row for each residue; join the residues into one line of FASTA", 1)
    if tracks := split_tracks(first.lines):
        is_irregular = not is_plainly_wrapped(bodies)
        found = list(filter(None, (split_tracks(record.lines) for record in records)))
        others = [other for each in found for other in each.others]
        # A tag that all the records share is no line of states, if it follows a usual wrap.
        is_own = len(found) > 1 and (len(set(others)) > 1 or len(rows[0]) < USUAL_WIDTH)
        residues = set("".join(each.sequence for each in found))
        has_few_symbols = is_own and 2 * len(set("".join(others))) <= len(residues)
        is_clear = is_irregular or has_few_symbols or any(map(looks_like_states, others))
        if is_clear and 4 * len(found) > 3 * len(records):
            raise error(f"{STATES_BELOW}. {STATES_ADVICE}", tracks.first_other)
    if len(bodies) > 1 and (label := _closing_label(bodies)):
        cause = f"each record ends in text such as {label!r}, which looks like a label"
        raise error(f"{cause}; move it to the header, as in >name|label. {IF_PLAIN}", len(rows))


def _closing_label(bodies: list[list[str]]) -> str | None:
    """The first record's last line or word, if the records share a few and it ends no wrap."""
    if len(bodies[0][-1].split()[0]) > 10:  # longer than a block of residues
        bodies = [[*lines[:-1], *lines[-1].split(None, 1)] for lines in bodies]
    endings = {lines[-1] for lines in bodies}
    is_repeated = 2 * len(endings) <= len(bodies) and min(map(len, bodies)) > 1
    is_narrow = max(map(len, bodies)) == 2 and len(bodies[0][0]) < USUAL_WIDTH
    is_label = is_repeated and (is_narrow or not is_plainly_wrapped(bodies))
    return bodies[0][-1] if is_label and all(map(LABEL.fullmatch, endings)) else None


def blank_out_states(text: bytes) -> tuple[bytes, list[int]]:
    """The text with only the sequences, on the same lines, and the records that had no states."""
    text, pieces, lacking, done = with_line_feeds(text), list[bytes](), list[int](), 0
    for index, record in enumerate(_records(text)):
        filled, tracks = record.filled, split_tracks(record.lines)
        is_pair = len(filled) == 2 and len(filled[0]) == len(filled[1])
        if not tracks and not is_pair:
            lacking += [index] * bool(filled)
            continue
        sequence = tracks.sequence if tracks else filled[0]
        body = f"\n{sequence}" + "\n" * (len(record.lines) - 2)
        pieces += (text[done : record.start], body.encode("latin-1"))
        done = record.start + len("\n".join(record.lines))
    return b"".join([*pieces, text[done:]]), lacking


def _records(text: bytes) -> Iterator[Record]:
    for found in RECORD.finditer(text):
        yield Record(decode(found[1][:100]), found.start(2), found[2].decode("latin-1").split("\n"))
