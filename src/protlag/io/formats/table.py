"""Sequences in a CSV or TSV table."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from ...batches import Sequences
from ...batches.containers import ID_HEADINGS, SEQUENCE_HEADINGS, find_heading
from ...errors import InputError
from ...kernels import _pack, _scan
from ...limits import MAX_HEADER_LENGTH, MAX_RECORD_LENGTH
from ..delimited import Rows, read_rows
from ..files import InputFile, decode
from ..letters import SAMPLE_SIZE, TOO_LONG, describe_stray, guess_kind
from ..options import ReadOptions
from ..records import Item, split_at_errors

TITLE_ROWS = 50  # how far down the heading may be
MORE_ID_HEADINGS = ("protein", "proteinname", "peptideid", "seqname", "gene", "geneid", "genename")
# What programs write for a missing value. R's NA is not among them: it is also a dipeptide.
MISSING_VALUES = {"nan", "NaN", "None", "null", "NULL"}
SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")


class Columns(NamedTuple):
    heading: list[str]
    sequence: int
    id: int | None
    label: int | None


def read(file: InputFile, options: ReadOptions) -> Iterator[Item]:
    runs = read_rows(file)
    line, heading, sequence, rest = _find_heading(runs, file.name, options.get("sequence_column"))
    columns = _find_columns(heading, sequence, options, file.name, line)
    count, kind, sampled = 0, None, 0
    for rows in chain([rest], runs):
        if len((rows := _records_among(rows, columns)).lines):
            batch, errors = _pack_rows(rows, columns, count, file.name)
            if kind is None and sampled < SAMPLE_SIZE:
                kind = guess_kind(batch.letters, batch.offsets, options.get("alphabet"))
                sampled += len(batch.letters)
            batch.kind, count = kind, count + len(batch)
            yield from split_at_errors(batch, errors)
    if not count:
        raise InputError("the table has a heading but no rows", file.name)


def _find_heading(
    runs: Iterator[Rows], path: str, given: str | None
) -> tuple[int, list[str], int, Rows]:
    """Its line and cells, the column of sequences, and the rest of the rows that it stood among."""
    widest: list[str] = []
    places = ((rows, index) for rows in runs for index in range(len(rows.lines)))
    for rows, index in islice(places, TITLE_ROWS):
        heading = rows.row(index)
        sequence = _named(heading, given) if given else find_heading(heading, SEQUENCE_HEADINGS)
        if sequence is not None:
            return int(rows.lines[index]), heading, sequence, rows.select(slice(index + 1, None))
        widest = max(widest, heading, key=lambda cells: sum(map(bool, cells)))
    cause = f"no FASTA header line, and no column called {given or 'sequence'!r}"
    hint = "; name it with sequence_column= (--sequence-column)" * (not given)
    raise InputError(f"{cause} among {_show(widest)}{hint}", path)


def _find_columns(
    heading: list[str], sequence: int, options: ReadOptions, path: str, line: int
) -> Columns:
    def place_of(name: str | None) -> int | None:
        if name and (index := _named(heading, name)) is None:
            raise InputError(
                f"no column is called {name!r}: there are {_show(heading)}", path, line
            )
        return index if name else None

    id_column = place_of(options.get("id_column"))
    if id_column is None:
        id_column = find_heading(heading, ID_HEADINGS + MORE_ID_HEADINGS)
    if id_column is None and not heading[0] and sequence:  # row names, from R or pandas
        id_column = 0
    columns = Columns(heading, sequence, id_column, place_of(options.get("label")))
    for index in columns[1:]:
        if isinstance(index, int) and heading[index] and heading.count(heading[index]) > 1:
            raise InputError(f"two columns are called {heading[index]!r}", path, line)
    return columns


def _named(heading: list[str], name: str) -> int | None:
    if name in heading:
        return heading.index(name)
    plain = "".join(filter(str.isalnum, name)).lower()
    return find_heading(heading, [plain]) if plain else None


def _show(heading: list[str]) -> str:
    return ", ".join(repr(cell[:30]) for cell in heading[:20]) + ", ..." * (len(heading) > 20)


def _records_among(rows: Rows, columns: Columns) -> Rows:
    """A row whose sequence starts with a letter is a record, unless it is the heading again."""
    starts, ends = rows.spans_of(columns.sequence).T
    first = np.frombuffer(rows.text or b" ", np.uint8).take(starts, mode="clip")
    name = columns.heading[columns.sequence].encode()
    doubtful = (ends == starts) | ((first & 0xDF) < ord("A")) | ((first & 0xDF) > ord("Z"))
    for index in np.flatnonzero(np.isin(first, list(name[:1]))).tolist():
        doubtful[index] |= rows.text.startswith(name, starts[index])
    others = [i for i in np.flatnonzero(doubtful).tolist() if not _is_record(rows.row(i), columns)]
    return rows.select(np.delete(np.arange(len(starts)), others)) if others else rows


def _is_record(cells: list[str], columns: Columns) -> bool:
    """Whether the row is not empty, a comment, units, a total or the heading again."""
    cells = [cell.strip(" \t\xa0\ufeff\x1a") for cell in cells]
    filled = list(filter(None, cells))
    if not filled or filled == list(filter(None, columns.heading)):
        return False
    cells += [""] * (len(columns.heading) - len(cells))
    if cells[0].startswith("#") and len(filled) == 1:
        return False
    if cells[columns.sequence].strip("-"):
        return True
    is_nameless = columns.id is not None and not cells[columns.id].strip("-")
    return not is_nameless and filled[0].rstrip(":").lower() not in SUMMARIES


def _pack_rows(
    rows: Rows, columns: Columns, done: int, path: str
) -> tuple[Sequences, dict[int, InputError]]:
    faults, spans = _misshapen(rows, columns), rows.spans_of(columns.sequence)
    letters, offsets, oddities = _pack.pack_spans(rows.text, spans)
    names: list[str] | range = range(done, done + len(spans))
    if columns.id is not None:
        names = rows.column(columns.id)
        too_long = np.flatnonzero(np.diff(rows.spans_of(columns.id)) > MAX_HEADER_LENGTH)
        cause = f"the id is longer than the limit of {MAX_HEADER_LENGTH:,} bytes"
        faults |= dict.fromkeys(too_long.tolist(), cause)
    fields = {"dropped": np.zeros(len(spans), np.int64)}
    if columns.label is not None:
        fields["label"] = np.array(rows.column(columns.label), object)
    batch = Sequences(letters, offsets, names, fields=fields, path=path)

    lengths = batch.lengths
    for index, dropped, stray in oddities:
        fields["dropped"][index], text = dropped, rows.text[slice(*spans[index])]
        if stray is not None:
            faults.setdefault(index, describe_stray(text[stray:]))
        elif dropped & _scan.DIGIT and not lengths[index]:
            faults.setdefault(index, f"{decode(text[:30])!r} is not a sequence")
    short = np.flatnonzero(lengths <= 4)
    for index, cell in zip(
        short.tolist(), rows.select(short).column(columns.sequence), strict=True
    ):
        if cell in MISSING_VALUES:
            faults.setdefault(index, f"{cell!r} is a missing value, not a sequence")
    faults |= dict.fromkeys(np.flatnonzero(lengths > MAX_RECORD_LENGTH).tolist(), TOO_LONG)
    return batch, {
        index: InputError(cause, path, int(rows.lines[index]), str(names[index])[:100])
        for index, cause in faults.items()
    }


def _misshapen(rows: Rows, columns: Columns) -> dict[int, str]:
    """The causes for rows whose cells may have shifted or been lost."""
    width = len(columns.heading)
    if columns.sequence < rows.width <= width:
        return {}
    return {
        index: f"the heading has {width} cells, but this row has {rows.width}"
        for index in range(len(rows.lines))
        if rows.width < width or any(rows.row(index)[width:])
    }
