"""Sequences in a table, or one on each line."""

import re
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...batches import Facts, Sequences, Texts
from ...batches.cleaning import Survey, clean, survey
from ...batches.facts import Objects
from ...batches.lookalikes import (
    CLASSES,
    HASH_PADDED,
    IF_PROTEIN,
    LEFT_OUT_TOTALS,
    MISSING,
    SUMMARIES,
    is_summary,
)
from ...errors import InputError
from ...kernels import Integers, Mark, _pack, _scan
from ...limits import MAX_HEADER_LENGTH
from ...report import Report
from ..delimited import (
    MAX_ROW_TEXT,
    ROW_TOO_LONG,
    Cells,
    Row,
    first_rows,
    is_comment,
    last_row,
    open_table,
    split_cells,
)
from ..files import Block, InputFile
from ..options import ReadOptions
from ..records import Item, Parser, split_at_errors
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


def parser(file: InputFile, options: ReadOptions) -> Parser:
    is_wanted = partial(has_sequences, given=options.sequence_column)
    delimiter = open_table(file, False, options.sheet, is_wanted)
    layout = _find_layout(first_rows(file, delimiter, SAMPLE_ROWS), options, file.name)
    parse, boundary = partial(_parse_block, layout, delimiter), partial(last_row, delimiter)
    has_no_ids, is_unmarked = layout.columns.id is None, not layout.columns.has_heading
    return Parser(parse, boundary, MAX_ROW_TEXT, ROW_TOO_LONG, has_no_ids, is_unmarked)


def _parse_block(
    layout: TableLayout, delimiter: int, block: Block, report: Report
) -> tuple[list[Item], int]:
    rows, lines, fault = split_cells(block, delimiter)
    # Only the first block has a title and a heading.
    columns = replace(layout.columns, first_line=0) if block.start else layout.columns
    rows, doubts = _records_among(rows, columns, layout.survey, report) if len(rows) else (rows, {})
    items = list(split_at_errors(*_parse(rows, doubts, layout, report))) if len(rows) else []
    if fault:
        items.append(fault)
    elif block.is_whole_file and not items:
        items.append(InputError("the table has a heading but no rows", block.path))
    return items, lines


def _find_layout(sample: list[Row], options: ReadOptions, path: str) -> TableLayout:
    columns = find_columns(sample, options, path)
    rows = [row for row in sample if _is_record(*row, columns, Survey(is_small=True))]
    texts = tuple("".join(cells[columns.sequence : columns.sequence + 1]) for _, cells in rows)
    packed = Texts.of(list(texts))
    letters, offsets, marks = _pack.pack_spans(packed.data, packed.offsets[:-1], packed.offsets[1:])
    batch = Sequences(letters, offsets, range(len(rows)))
    try:
        if len(set(texts)) < len(texts) >= 10 and max(map(len, texts)) == 1:
            raise InputError(ONE_LETTER_ROWS)
        found = survey(batch, marks, options.alphabet)
    except InputError as error:
        raise InputError(error.cause, path, rows[0][0]) from None
    # Some programs leave out the empty cells at the end of each row.
    fewest = max(index for index, name in enumerate(columns.heading) if name) + 1
    if any(len(cells) < fewest for _, cells in rows[:-1]):
        fewest = (
            max(columns.sequence, columns.id or 0, columns.label or 0, *columns.kept.values()) + 1
        )
    return TableLayout(path, columns, fewest, found)


def _records_among(
    rows: Cells, columns: Columns, found: Survey, report: Report
) -> tuple[Cells, dict[int, str]]:
    """The records, and by line the causes for those that could as well be something else.

    Nearly every row is plainly a record, and only the others are looked at one by one.
    """
    text = np.frombuffer(rows.text, np.uint8)
    starts, ends = rows.places(columns.sequence)
    words = (columns.heading[columns.sequence], "NA", *SUMMARIES)
    is_word = _scan.find_words(text, starts, ends, tuple(word.encode() for word in words))
    doubtful = is_word | (rows.lines < columns.first_line) | (rows.widths < len(columns.heading))
    if columns.sequence:
        doubtful |= text.take(rows.places(0)[0], mode="clip") == ord("#")
    others, lookalikes = [], {}
    for index in np.flatnonzero(doubtful).tolist():
        line, cells = int(rows.lines[index]), rows.row(index)
        sequence, name = _sequence_and_id(cells, columns)
        if not _is_record(line, cells, columns, found):
            others.append(index)
            if line >= columns.first_line and (total := _total_in(cells, columns, found)):
                report.add(LEFT_OUT_TOTALS, [total])
        elif sequence == "NA" or (is_summary(sequence) and not name and len(cells) > 1):
            lookalikes[index] = sequence
    doubts = {}
    if lookalikes and not found.is_stated and not is_word.all():
        doubts = _unlike_peptides(rows, lookalikes, starts[~is_word], ends[~is_word], columns)
    return rows.select(np.delete(np.arange(len(rows)), others)) if others else rows, doubts


def _unlike_peptides(
    rows: Cells, words: dict[int, str], starts: Integers, ends: Integers, columns: Columns
) -> dict[int, str]:
    """NA or MEAN is a peptide if others, at these places, are about as short and quoted alike."""

    def is_quoted(start: int) -> bool:
        return rows.text[start - 1 : start] == b'"'

    shortest, own_starts, causes = (ends - starts).min(), rows.places(columns.sequence)[0], {}
    for index, word in words.items():
        if shortest > len(word) + 1 or (is_quoted(starts[-1]) and not is_quoted(own_starts[index])):
            what = MISSING if word == "NA" else "looks like a statistic; remove its row"
            causes[int(rows.lines[index])] = f"{word!r} {what}. If it is a peptide, {IF_PROTEIN}"
    return causes


def _sequence_and_id(cells: list[str], columns: Columns) -> tuple[str, str]:
    """A dash stands for neither."""
    cells = cells + [""] * (len(columns.heading) - len(cells))
    name = "" if columns.id is None else cells[columns.id]
    return cells[columns.sequence].strip("-"), name.strip("-")


def _total_in(cells: list[str], columns: Columns, found: Survey) -> str | None:
    """The word that makes the row a total. A short one in the set's own case may be a peptide."""
    sequence, name = _sequence_and_id(cells, columns)
    word = sequence or next(filter(None, cells), "")
    spelt = word.upper() if found.is_small and word.islower() else word
    may_be_record = sequence and (name or re.fullmatch("[AC-IK-NP-TVWY]{,6}", spelt))
    return word if is_summary(word) and not may_be_record else None


def _is_record(line: int, cells: list[str], columns: Columns, found: Survey) -> bool:
    """Whether the row is not a title, empty, a comment, units, a total or the heading again."""
    filled, heading = list(filter(None, cells)), list(filter(None, columns.heading))
    sequence, name = _sequence_and_id(cells, columns)
    if filled == heading or (line == columns.first_line and _goes_on_heading(sequence, columns)):
        return False
    if HASH_PADDED.fullmatch(sequence.upper() if found.is_small else sequence) and (
        len(sequence) == found.window or (sequence[1] == "#" and line >= columns.first_line)
    ):
        return True
    if line < columns.first_line:
        return False
    if not filled:
        return len(cells) == len(columns.heading) == 1
    if is_comment(cells):  # unless the # is part of an id, as in #12
        is_id = re.fullmatch(r"#\s*\d+|#\S*\d\S*", cells[0]) or (
            " " not in cells[0] and sequence.isupper()
        )
        return bool(is_id and columns.sequence and sequence)
    if _total_in(cells, columns, found):
        return False
    if sequence:
        return True
    words = filled[0].lower().split()
    is_section = len(words) == 2 and words[0] in CLASSES and words[1].isalpha()
    if len(filled) == 1 and (len(words) > 2 or is_section):
        return False  # a note under the table, or a title such as "Negative set"
    has_digits = any(map(str.isdigit, "".join(filled)))
    may_be_units = line == columns.first_line and len(heading) > 1 and not has_digits
    return bool(name) or not (may_be_units and re.search(r"[-%()\[\]/]", "".join(filled)))


def _goes_on_heading(sequence: str, columns: Columns) -> bool:
    """A heading of two rows, in merged cells, has its name in both."""
    return len(sequence) > 3 and sequence == columns.heading[columns.sequence] != sequence.upper()


def _parse(
    rows: Cells, doubts: dict[int, str], layout: TableLayout, report: Report
) -> tuple[Sequences, dict[int, InputError]]:
    columns = layout.columns
    starts, ends = rows.places(columns.sequence)
    letters, offsets, marks = _pack.pack_spans(rows.text, starts, ends)
    names = range(len(rows)) if columns.id is None else rows.column(columns.id)
    batch = Sequences(letters, offsets, names, path=layout.path)

    def cells_of(column: int) -> Objects:
        return np.fromiter(rows.column(column), object, len(rows))

    kept = {name: cells_of(column) for name, column in columns.kept.items()}
    labels = None if columns.label is None else cells_of(columns.label)
    batch.facts = Facts(label=labels, kept=kept or None)

    def text_of(index: int) -> bytes:
        return bytes(rows.text[starts[index] : ends[index]])

    batch, faults = clean(batch, marks, layout.survey, text_of, report)
    causes = {index: fault.cause for index, fault in faults.items()} | _misshapen(rows, layout)
    causes |= {int(rows.lines.searchsorted(line)): cause for line, cause in doubts.items()}
    for index in np.flatnonzero(marks["bits"] & Mark.DOUBTFUL).tolist():
        if batch[index] == "NULL":  # as databases export it
            causes[index] = f"'NULL' {MISSING}"
    if isinstance(names, Texts):
        too_long = np.flatnonzero(np.diff(names.offsets) > MAX_HEADER_LENGTH)
        cause = f"the id is longer than the limit of {MAX_HEADER_LENGTH:,} bytes"
        causes |= dict.fromkeys(too_long.tolist(), cause)
    return batch, {
        index: InputError(cause, layout.path, int(rows.lines[index]), str(names[index])[:100])
        for index, cause in causes.items()
    }


def _misshapen(rows: Cells, layout: TableLayout) -> dict[int, str]:
    """The causes for rows whose cells may have shifted or been lost."""
    width, causes = len(layout.columns.heading), {}
    is_odd = (rows.widths < layout.fewest_cells) | (rows.widths > width)
    for index in np.flatnonzero(is_odd).tolist():
        cause = f"the table has {width} columns, but this row has {rows.widths[index]}"
        if rows.widths[index] < width:
            causes[index] = f"{cause}, so it may be cut short"
        elif any(rows.row(index)[width:]):
            causes[index] = f"{cause}; put quotes around a cell that holds the separator"
    return causes
