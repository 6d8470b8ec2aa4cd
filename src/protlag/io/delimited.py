"""The one reader of tables: CSV, TSV and workbooks, as people save them."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby, islice
from typing import NamedTuple

import numpy as np

from ..batches import offsets_of
from ..errors import InputError
from ..kernels import Integers, _pack
from ..limits import MAX_RECORD_LENGTH
from .files import BLOCK_SIZE, InputFile, decode
from .options import Location
from .signatures import is_workbook, refuse_other_formats
from .workbooks import read_sheet

DELIMITERS = "\t;,|"  # a tie goes to the earlier, since the later also occur inside cells
MAX_ROW_TEXT = 3 * MAX_RECORD_LENGTH
SAMPLE_ROWS = 100
BLANKS = " \t\r\n\xa0\ufeff\x1a"  # files that were joined or pasted bring the last three
QUOTE, LINE_FEED, CARRIAGE_RETURN = b'"\n\r'
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:VALUE|REF|NUM|NULL|DIV/0)!)")
MISSING_NUMBERS = {"", "-", "na", "n/a", "nan", "#n/a", "null", "none"}

Row = tuple[int, list[str]]  # the number of its line, and its stripped cells


class Rows(NamedTuple):
    """Rows that follow one another and have the same number of cells."""

    lines: Integers  # where each starts
    text: bytes
    spans: Integers  # (rows, cells, 2): where each cell starts and ends in the text

    @classmethod
    def of(cls, lines: list[int], cells: list[str]) -> "Rows":
        encoded = list(map(str.encode, cells))
        offsets = offsets_of(list(map(len, encoded)))
        spans = np.stack([offsets[:-1], offsets[1:]], 1).reshape(len(lines), -1, 2)
        return cls(np.array(lines), b"".join(encoded), spans)

    @property
    def width(self) -> int:
        return self.spans.shape[1]

    def row(self, index: int) -> list[str]:
        return [cell.strip(BLANKS) for cell in _pack.decode_spans(self.text, self.spans[index])]

    def spans_of(self, column: int) -> Integers:
        """A column that the rows lack is empty."""
        return self.spans[:, column] if column < self.width else np.zeros_like(self.spans[:, 0])

    def column(self, index: int) -> list[str]:
        return list(map(str.strip, _pack.decode_spans(self.text, self.spans_of(index))))

    def listed(self) -> Iterator[Row]:
        columns = map(self.column, range(self.width))
        for line, *cells in zip(self.lines.tolist(), *columns, strict=True):
            yield line, cells

    def select(self, rows: slice | Integers) -> "Rows":
        return Rows(self.lines[rows], self.text, self.spans[rows])


def read_delimited(path: Location) -> Iterator[Row]:
    """Each row that has any text."""
    with InputFile(os.fspath(path)) as file:
        if not is_workbook(file.head) and (not file.head.strip() or b"\0" in file.head):
            refuse_other_formats(file)
        for rows in read_rows(file, may_name_rows=True):
            yield from (row for row in rows.listed() if any(row[1]))


def read_rows(
    file: InputFile,
    may_name_rows: bool = False,
    sheet: str | None = None,
    is_wanted: Callable[[list[Row]], bool] | None = None,
) -> Iterator[Rows]:
    """`sheet` names a workbook's sheet, or else `is_wanted` knows it by its first rows."""
    if not is_workbook(file.head):
        yield from _read_text(file, may_name_rows)
        return
    rows = read_sheet(file, sheet, is_wanted)
    for _, alike in groupby(rows, lambda row: len(row[1])):
        while some := list(islice(alike, 1 << 14)):
            yield Rows.of([line for line, _ in some], [c for _, cells in some for c in cells])


def peek_rows(runs: Iterator[Rows], count: int) -> tuple[list[Row], Iterator[Rows]]:
    """The first rows, and all of them again. A fault further down waits for its turn."""
    taken: list[Rows] = []
    sample: list[Row] = []

    def again(error: InputError | None) -> Iterator[Rows]:
        while taken:
            yield taken.pop(0)
        if error:
            raise error
        yield from runs

    try:
        while len(sample) < count and (rows := next(runs, None)):
            taken.append(rows)
            some = range(min(len(rows.lines), count - len(sample)))
            sample += [(int(rows.lines[index]), rows.row(index)) for index in some]
    except InputError as error:
        if not sample:
            raise
        return sample, again(error)
    return sample, again(None)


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


def _read_text(file: InputFile, may_name_rows: bool) -> Iterator[Rows]:
    """Regular text is split with numpy. From the first block that is not, `csv` takes over."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_TEXT))
    stated = re.match(rb'"?sep=([ -~\t])"?(?:\r\n?|\n)', file.head)  # Excel's hint
    delimiter = decode(stated[1]) if stated else _find_delimiter(decode(file.head), may_name_rows)
    if stated:
        file.unread, file.line = file.unread[stated.end() :], 2
    too_long = f"the row here is longer than the limit of {MAX_ROW_TEXT:,} bytes"
    blocks = map(bytes, file.blocks(_after_last_line, MAX_ROW_TEXT, too_long))
    for text in blocks:
        if delimiter == " " or not (rows := _split_regular(text, ord(delimiter), file.line)):
            yield from _split_any(chain([text], blocks), delimiter, file)
            return
        yield rows
        file.line += text.count(b"\n") if rows.width == 1 else len(rows.lines)


def _after_last_line(buffer: bytearray, size: int) -> int:
    return buffer.rfind(b"\n", 0, size) + 1 or buffer.rfind(b"\r", 0, size - 1) + 1


def _split_regular(text: bytes, delimiter: int, line: int) -> Rows | None:
    """The rows, if each is one line, all are as wide, and quotes only enclose whole cells."""
    data = np.frombuffer(text if text.endswith(b"\n") else text + b"\n", np.uint8)
    marks = np.flatnonzero((data <= QUOTE) | (data == delimiter))
    kinds = data[marks]
    quotes, ends = marks[kinds == QUOTE], marks[(kinds == delimiter) | (kinds == LINE_FEED)]
    if len(quotes):
        ends = ends[quotes.searchsorted(ends) % 2 == 0]
    count = int(np.count_nonzero(kinds == LINE_FEED))
    width, rest = divmod(len(ends), count)
    if rest or not width:
        return None
    starts, row_ends = np.append(0, ends[:-1] + 1), ends[width - 1 :: width]
    if (data[row_ends] != LINE_FEED).any():
        return None
    has_return = data[row_ends - 1] == CARRIAGE_RETURN
    row_ends -= has_return
    is_quoted = (data[starts] == QUOTE) & (data[ends - 1] == QUOTE) & (ends - starts > 1)
    if 2 * is_quoted.sum() != len(quotes) or has_return.sum() != (kinds == CARRIAGE_RETURN).sum():
        return None
    spans = np.stack([starts + is_quoted, ends - is_quoted], 1).reshape(count, width, 2)
    rows = Rows(np.arange(line, line + count), text, spans)
    # An empty line is no row, but "" is one with an empty cell.
    return rows.select(np.flatnonzero(ends > starts)) if width == 1 else rows


def _split_any(texts: Iterable[bytes], delimiter: str, file: InputFile) -> Iterator[Rows]:
    lines: Iterator[str] = chain.from_iterable(io.StringIO(decode(t), newline="") for t in texts)
    if delimiter == " ":
        lines = (line.replace("\xa0", " ").strip() for line in lines)
    else:
        lines = (line if line.strip() else "" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    first, size, width = file.line, 0, 0
    starts: list[int] = []
    cells: list[str] = []
    try:
        for row in reader:
            if row:
                if starts and (len(row) != width or size > BLOCK_SIZE):
                    yield Rows.of(starts, cells)
                    starts, cells, size = [], [], 0
                starts.append(file.line)
                cells += row
                width, size = len(row), size + len(row) + sum(map(len, row))
            file.line = first + reader.line_num
    except csv.Error as error:
        if starts:
            yield Rows.of(starts, cells)
        cause = f"the quotes in this row do not pair up ({error})"
        raise InputError(cause, file.name, file.line) from None
    if starts:
        yield Rows.of(starts, cells)


def _find_delimiter(text: str, may_name_rows: bool) -> str:
    """The one that gives the most rows the same number of cells."""
    lines = (line.strip(" \r\n") for line in io.StringIO(text, newline=""))
    sample = list(islice((line for line in lines if line and line[:2] != "# "), SAMPLE_ROWS))
    joined = "".join(sample)

    def agreeing_rows(delimiter: str) -> int:
        if delimiter not in joined:
            return 0
        rows = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    scores = dict(zip(DELIMITERS, map(agreeing_rows, DELIMITERS), strict=True))
    best = max(scores, key=scores.__getitem__)
    if scores[best] > max(1, len(sample) // 4) or 2 * agreeing_rows(" ") <= len(sample):
        return best
    # Below a heading of one word, blanks part a row's name from its value, or blocks of a sequence.
    return " " if may_name_rows or " " in sample[0] else best
