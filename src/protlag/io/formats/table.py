"""Sequences in a table, or one on each line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ...batches import Sequences
from ...batches.cleaning import SAMPLE_RECORDS, Survey, clean, survey
from ...batches.lookalikes import MISSING, SUMMARIES, is_summary
from ...errors import InputError
from ...kernels import Bytes, Integers, Mark, _pack
from ...limits import MAX_HEADER_LENGTH
from ..delimited import Row, Rows, is_comment, peek_rows, read_rows
from ..files import InputFile
from ..options import ReadOptions
from ..records import Item, split_at_errors
from .table_columns import Columns, find_columns, has_sequences

SAMPLE_ROWS = 250
ONE_LETTER_ROWS = (
    "each row has one residue, so this looks like a table of positions; "
    "give each protein one row, with its whole sequence"
)


@dataclass(frozen=True)
class TableLayout:
    """What the first rows of a table say about all of them."""

    path: str
    columns: Columns
    fewest_cells: int  # that a row may have
    survey: Survey


def read(file: InputFile, options: ReadOptions) -> Iterator[Item]:
    is_wanted = partial(has_sequences, given=options.get("sequence_column"))
    runs = read_rows(file, False, options.get("sheet"), is_wanted)
    sample, runs = peek_rows(runs, SAMPLE_ROWS)
    layout, count = _find_layout(sample, options, file.name), 0
    for rows in runs:
        if len((rows := _records_among(rows, layout.columns)).lines):
            batch, errors = _parse(rows, layout, count)
            count += len(batch)
            yield from split_at_errors(batch, errors)
    if not count:
        raise InputError("the table has a heading but no rows", file.name)


def _find_layout(sample: list[Row], options: ReadOptions, path: str) -> TableLayout:
    columns = find_columns(sample, options, path)
    rows = [row for row in sample if _is_record(*row, columns)][:SAMPLE_RECORDS]
    texts = tuple("".join(cells[columns.sequence : columns.sequence + 1]) for _, cells in rows)
    letters, offsets, marks = _pack.pack_letters(texts)
    batch = Sequences(letters, offsets, range(len(rows)))
    try:
        if len(set(texts)) < len(texts) >= 10 and max(map(len, texts)) == 1:
            raise InputError(ONE_LETTER_ROWS)
        found = survey(batch, marks, options.get("alphabet"))
    except InputError as error:
        raise InputError(error.cause, path, rows[0][0]) from None
    # Some programs leave out the empty cells at the end of each row.
    fewest = max(index for index, name in enumerate(columns.heading) if name) + 1
    if any(len(cells) < fewest for _, cells in rows[:-1]):
        fewest = max(columns.sequence, columns.id or 0, columns.label or 0) + 1
    return TableLayout(path, columns, fewest, found)


def _records_among(rows: Rows, columns: Columns) -> Rows:
    """Nearly every row is plainly a record, and only the others are looked at one by one."""
    text = np.frombuffer(rows.text or b" ", np.uint8)
    starts, ends = rows.spans_of(columns.sequence).T
    first = text.take(starts, mode="clip") & 0xDF
    doubtful = (ends == starts) | (first < ord("A")) | (first > ord("Z"))
    doubtful |= (rows.lines < columns.first_line) | (rows.width < len(columns.heading))
    if columns.sequence:
        doubtful |= np.isin(text.take(rows.spans[:, 0, 0], mode="clip"), list(b"# \xef"))
    doubtful |= _may_be_word(text, starts, ends, (columns.heading[columns.sequence], *SUMMARIES))
    others = [
        index
        for index in np.flatnonzero(doubtful).tolist()
        if not _is_record(int(rows.lines[index]), rows.row(index), columns)
        or (rows.width == 1 and ends[index] > starts[index] and not rows.row(index)[0])
    ]
    return rows.select(np.delete(np.arange(len(starts)), others)) if others else rows


def _may_be_word(
    text: Bytes, starts: Integers, ends: Integers, words: tuple[str, ...]
) -> NDArray[np.bool_]:
    """Whether each cell is about as long as one of the words, and has its first two letters."""
    lengths = np.zeros(1 << 10, np.uint32)  # for each pair of letters, a bit for each length
    for word in (word.encode().ljust(2) for word in words):
        lengths[(word[0] & 31) << 5 | word[1] & 31] |= 7 << min(len(word), 29)
    first, second = (text.take(starts + step, mode="clip") & 31 for step in (0, 1))
    pairs = first.astype(np.intp) << 5 | second
    return (lengths[pairs] >> np.minimum(ends - starts, 31) & 1).astype(bool)


def _is_record(line: int, cells: list[str], columns: Columns) -> bool:
    """Whether the row is not a title, empty, a comment, units, a total or the heading again."""
    filled, heading = list(filter(None, cells)), list(filter(None, columns.heading))
    if line < columns.first_line or filled == heading:
        return False
    if not filled:
        return len(cells) == len(columns.heading) == 1
    cells = cells + [""] * (len(columns.heading) - len(cells))
    sequence, name = cells[columns.sequence], "" if columns.id is None else cells[columns.id]
    if is_comment(cells):  # unless the # is part of an id, as in #12
        is_id = re.fullmatch(r"#\s*\d+|#\S*\d\S*", cells[0]) or (
            " " not in cells[0] and sequence.isupper()
        )
        return bool(is_id and columns.sequence and sequence)
    if sequence.strip("-"):
        return bool(name.strip("-")) or not is_summary(sequence)
    if is_summary(filled[0].title()) or (len(filled) == 1 and filled[0].count(" ") > 1):
        return False  # a total, or a note under the table
    has_digits = any(map(str.isdigit, "".join(filled)))
    may_be_units = line == columns.first_line and len(heading) > 1 and not has_digits
    return bool(name.strip("-")) or not (
        may_be_units and re.search(r"[-%()\[\]/]", "".join(filled))
    )


def _parse(rows: Rows, layout: TableLayout, done: int) -> tuple[Sequences, dict[int, InputError]]:
    columns, spans = layout.columns, rows.spans_of(layout.columns.sequence)
    letters, offsets, marks = _pack.pack_spans(rows.text, spans)
    names = range(done, done + len(spans)) if columns.id is None else rows.column(columns.id)
    batch = Sequences(letters, offsets, names, path=layout.path)
    if columns.label is not None:
        batch.fields["label"] = np.array(rows.column(columns.label), object)
    batch, faults = clean(batch, marks, layout.survey, lambda i: rows.text[slice(*spans[i])])
    causes = {index: fault.cause for index, fault in faults.items()} | _misshapen(rows, layout)
    for index in np.flatnonzero(marks["bits"] & Mark.DOUBTFUL).tolist():
        if batch[index] == "NULL":  # as databases export it
            causes[index] = f"'NULL' {MISSING}"
    if columns.id is not None:
        too_long = np.flatnonzero(np.diff(rows.spans_of(columns.id)) > MAX_HEADER_LENGTH)
        cause = f"the id is longer than the limit of {MAX_HEADER_LENGTH:,} bytes"
        causes |= dict.fromkeys(too_long.tolist(), cause)
    return batch, {
        index: InputError(cause, layout.path, int(rows.lines[index]), str(names[index])[:100])
        for index, cause in causes.items()
    }


def _misshapen(rows: Rows, layout: TableLayout) -> dict[int, str]:
    """The causes for rows whose cells may have shifted or been lost."""
    width = len(layout.columns.heading)
    if layout.fewest_cells <= rows.width <= width:
        return {}
    cause = f"the table has {width} columns, but this row has {rows.width}"
    if rows.width < width:
        return dict.fromkeys(range(len(rows.lines)), f"{cause}, so it may be cut short")
    cause += "; put quotes around a cell that holds the separator"
    return {index: cause for index in range(len(rows.lines)) if any(rows.row(index)[width:])}
