"""The one reader of tables: CSV, TSV and workbooks, as people save them."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..batches import Texts
from ..errors import InputError
from ..kernels import Integers, _scan
from ..limits import MAX_RECORD_LENGTH
from .files import HEAD_SIZE, Block, InputFile, Text, decode, with_blanks
from .options import Location
from .signatures import is_workbook, refuse_other_formats
from .workbooks import Row as Row
from .workbooks import sheet_as_csv

DELIMITERS = b"\t;,|"  # a tie goes to the earlier, since the later also occur inside cells
BLANK = ord(" ")
MAX_ROW_TEXT, MAX_CELLS = 3 * MAX_RECORD_LENGTH, 1_000_000
ROW_TOO_LONG = f"the row here is longer than the limit of {MAX_ROW_TEXT:,} bytes"
FAULTS = {
    1: "the quotes in this row do not pair up",
    2: f"this row has more than the limit of {MAX_CELLS:,} cells",
}
SAMPLE_ROWS = 100
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:VALUE|REF|NUM|NULL|DIV/0)!)")
MISSING_NUMBERS = {"", "-", "na", "n/a", "nan", "#n/a", "null", "none"}


@dataclass(frozen=True)
class Cells:
    """Rows of a block, as places in its text. Row i has `widths[i]` cells from `firsts[i]` on."""

    text: Text
    spans: Integers  # (cells, 2): where each cell starts and ends
    firsts: Integers
    widths: Integers
    lines: Integers  # where each row starts, from 1

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, index: int) -> list[str]:
        first = self.firsts[index]
        starts, ends = self.spans[first : first + self.widths[index]].T
        return list(Texts.gather(self.text, starts, ends))

    def listed(self) -> list[Row]:
        cells = list(Texts.gather(self.text, *self.spans.T))
        rows = zip(self.lines.tolist(), self.firsts.tolist(), self.widths.tolist(), strict=True)
        return [(line, cells[first : first + width]) for line, first, width in rows]

    def places(self, column: int) -> tuple[Integers, Integers]:
        """Where a column's cells start and end. In a row that lacks it, the cell is empty."""
        starts, ends = self.spans.take(self.firsts + column, axis=0, mode="clip").T
        is_there = self.widths > column
        return (starts, ends) if is_there.all() else (starts * is_there, ends * is_there)

    def column(self, index: int) -> Texts:
        return Texts.gather(self.text, *self.places(index))

    def select(self, rows: slice | Integers) -> "Cells":
        return Cells(self.text, self.spans, self.firsts[rows], self.widths[rows], self.lines[rows])


def split_cells(block: Block, delimiter: int) -> tuple[Cells, int, InputError | None]:
    """The rows, the number of lines, and the fault that ended the rows early, if one did."""
    text = with_blanks(bytes(block.text)) if delimiter == BLANK else block.text
    if b'"' in text:
        text = bytearray(text)  # the scanner writes to it
    spans, firsts, lines, count, fault = _scan.split_cells(text, delimiter, MAX_CELLS)
    cells = Cells(text, spans, firsts[:-1], np.diff(firsts), lines + 1)
    return cells, count, InputError(FAULTS[fault], block.path, count + 1) if fault else None


def read_delimited(path: Location) -> Iterator[Row]:
    """Each row that has any text."""
    with InputFile(os.fspath(path)) as file:
        if not is_workbook(file.head) and (not file.head.strip() or b"\0" in file.head):
            refuse_other_formats(file)
        delimiter, lines = open_table(file, may_name_rows=True), 0
        for block in file.blocks(partial(last_row, delimiter), MAX_ROW_TEXT, ROW_TOO_LONG):
            cells, count, fault = split_cells(block, delimiter)
            yield from ((lines + line, row) for line, row in cells.listed() if any(row))
            if fault:
                raise fault.after(lines)
            lines += count


def open_table(
    file: InputFile,
    may_name_rows: bool = False,
    sheet: str | None = None,
    is_wanted: Callable[[list[Row]], bool] | None = None,
) -> int:
    """The delimiter. A workbook's file then holds the text of one sheet, as CSV.

    `sheet` names that sheet, or else `is_wanted` knows it by its first rows.
    """
    if is_workbook(file.head):
        file.head = sheet_as_csv(file, sheet, is_wanted)
        return ord(",")
    if stated := re.match(rb'"?sep=([ -~\t])"?(?=[\r\n])', file.head):  # Excel's hint
        file.head = file.head[stated.end() :]
        return stated[1][0]
    return _find_delimiter(file.head[:HEAD_SIZE], may_name_rows)


def first_rows(file: InputFile, delimiter: int, count: int) -> list[Row]:
    """Up to so many rows from the head, which grows if they are very long."""
    size = HEAD_SIZE
    while True:
        is_all = file.extend_head(size) and len(file.head) <= size
        text = file.head[: None if is_all else last_row(delimiter, file.head[:size])]
        cells, _, fault = split_cells(Block(text, file.name), delimiter)
        if fault and len(cells) < 2:
            raise fault
        if is_all or fault or len(cells) > min(count, 3) or size > MAX_ROW_TEXT:
            break
        size *= 4
    if not len(cells) and not is_all:
        raise InputError(ROW_TOO_LONG, file.name, 1)
    return [(int(cells.lines[index]), cells.row(index)) for index in range(min(count, len(cells)))]


def last_row(delimiter: int, text: Text) -> int:
    """Where the last line that surely starts a row does so. Quoted cells can span lines."""
    end = len(text)
    while (cut := text.rfind(b"\n", 0, end) + 1 or text.rfind(b"\r", 0, max(end - 1, 0)) + 1) > 0:
        end = _opening_quote(delimiter, text, cut)
        if end < 0:
            return cut
    return 0


def _opening_quote(delimiter: int, text: Text, end: int) -> int:
    """The place of a quote before `end` that may still be open there, or else -1."""
    for _ in range(1000):  # more pairs than that are a column of empty cells
        stop = text.rfind(b'"', 0, end) + 1
        end = stop
        while end > 0 and text[end - 1] == ord('"'):
            end -= 1
        if not stop or (stop - end) % 2:  # a doubled quote opens and closes nothing
            before = text[max(end - 100, 0) : end].rstrip(b" " * (delimiter != BLANK))
            opens_cell = not before or before[-1] in (delimiter, *b"\r\n")
            return end if stop and opens_cell else -1
    return -1


def is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not SPREADSHEET_ERROR.fullmatch(cells[0])


def as_number(cell: str) -> float | None:
    """The value of a cell that holds a number, with a decimal point or comma."""
    try:
        return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-").replace("_", "?"))
    except ValueError:
        return None


def is_number(cell: str) -> bool:
    return as_number(cell) is not None


def _find_delimiter(head: bytes, may_name_rows: bool) -> int:
    """The one that gives the most rows the same number of cells."""
    lines = (line.strip(b" ") for line in head.splitlines()[: 10 * SAMPLE_ROWS])
    sample = [line for line in lines if line and not line.startswith(b"# ")][:SAMPLE_ROWS]
    text = b"\n".join(sample)

    def agreeing_rows(delimiter: int) -> int:
        if delimiter not in text:
            return 0
        widths = split_cells(Block(text, ""), delimiter)[0].widths
        return max(Counter(widths[widths > 1].tolist()).values(), default=0)

    scores = dict(zip(DELIMITERS, map(agreeing_rows, DELIMITERS), strict=True))
    best = max(scores, key=scores.__getitem__)
    if scores[best] > max(1, len(sample) // 4) or 2 * agreeing_rows(BLANK) <= len(sample):
        return best
    if not may_name_rows and re.fullmatch(rb"(?:[A-Za-z]\s)+", text + b"\n") and len(sample[0]) > 6:
        return best  # residues with blanks between them, as language models take them
    # Below a heading of one word, blanks part a row's name from its value, or blocks of a sequence.
    return BLANK if may_name_rows or " " in decode(sample[0]) or b'" "' in text else best
