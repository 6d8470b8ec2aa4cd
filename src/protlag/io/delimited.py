"""The rows of a CSV or TSV file, as people save it."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from ..errors import InputError
from ..limits import MAX_RECORD_LENGTH
from .files import InputFile, decode
from .options import Location
from .recognition import recognise

DELIMITERS = "\t;,|"  # a tie goes to the earlier, since the later also occur inside cells
MAX_ROW_TEXT = 3 * MAX_RECORD_LENGTH
SAMPLE_ROWS = 100


def read_delimited(path: Location) -> Iterator[tuple[int, list[str]]]:
    """The line number and the stripped cells of each row that has any text."""
    with InputFile(os.fspath(path)) as file:
        if not file.head.strip() or b"\0" in file.head:
            recognise(file)  # which names the cause
        for line, cells in read_rows(file, may_name_rows=True):
            if any(cells := list(map(str.strip, cells))):
                yield line, cells


def read_rows(file: InputFile, may_name_rows: bool = False) -> Iterator[tuple[int, list[str]]]:
    """The line on which each row starts, and its cells as they stand."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_TEXT))
    stated = re.match(rb'"?sep=([ -~\t])"?[\r\n]', file.head)  # Excel's hint
    delimiter = decode(stated[1]) if stated else _find_delimiter(decode(file.head), may_name_rows)
    texts = file.texts(_after_last_line, MAX_ROW_TEXT)
    lines: Iterator[str] = chain.from_iterable(
        io.StringIO(decode(text), newline="") for text in texts
    )
    lines = map(str.strip, lines) if delimiter == " " else lines
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in rows:
            if line > 1 or not stated:
                yield line, cells
            line = rows.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"the quotes in this row do not pair up ({error})", file.name, line
        ) from None


def _after_last_line(buffer: bytearray, size: int) -> int:
    return buffer.rfind(b"\n", 0, size) + 1 or buffer.rfind(b"\r", 0, size - 1) + 1


def _find_delimiter(text: str, may_name_rows: bool) -> str:
    """The one that gives the most rows the same number of cells."""
    lines = (line.strip(" \r\n") for line in io.StringIO(text, newline=""))
    sample = list(
        islice((line for line in lines if line and not line.startswith("# ")), SAMPLE_ROWS)
    )

    def agreeing_rows(delimiter: str) -> int:
        rows = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    best = max(DELIMITERS, key=agreeing_rows)
    if agreeing_rows(best) > max(1, len(sample) // 4) or 2 * agreeing_rows(" ") <= len(sample):
        return best
    # Below a heading of one word, blanks part a row's name from its value, or blocks of a sequence.
    return " " if may_name_rows or " " in sample[0] else best
