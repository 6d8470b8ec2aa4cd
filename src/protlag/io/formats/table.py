"""Sequences in a CSV or TSV table."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...batches import Sequences
from ...batches.containers import ID_HEADINGS, SEQUENCE_HEADINGS, find_heading
from ...errors import InputError
from ...kernels import _pack, _scan
from ...limits import MAX_HEADER_LENGTH, MAX_RECORD_LENGTH
from ..delimited import read_rows
from ..files import BLOCK_SIZE, InputFile
from ..letters import TOO_LONG, describe_stray, guess_kind
from ..options import ReadOptions
from ..records import Item, split_at_errors

TITLE_ROWS = 50  # how far down the heading may be
BATCH_ROWS = 1 << 12
MORE_ID_HEADINGS = ("protein", "proteinname", "peptideid", "seqname", "gene", "geneid", "genename")
# What programs write for a missing value. R's NA is not among them: it is also a dipeptide.
MISSING_VALUES = {"nan", "NaN", "None", "null", "NULL"}
SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")

Row = tuple[int, list[str]]


class Columns(NamedTuple):
    heading: list[str]
    sequence: int
    id: int | None
    label: int | None


def read(file: InputFile, options: ReadOptions) -> Iterator[Item]:
    rows = read_rows(file)
    columns = _find_columns(rows, file.name, options)
    kind, count = None, 0
    for chunk in _chunks(rows, columns):
        batch, errors = _pack_rows(chunk, columns, count, file.name)
        if not count:
            kind = guess_kind(batch.letters, batch.offsets, options.get("alphabet"))
        batch.kind, count = kind, count + len(batch)
        yield from split_at_errors(batch, errors)
    if not count:
        raise InputError("the table has a heading but no rows", file.name)


def _find_columns(rows: Iterator[Row], path: str, options: ReadOptions) -> Columns:
    given = options.get("sequence_column")
    widest: list[str] = []
    for row in islice((row for row in rows if any(row[1])), TITLE_ROWS):
        line, cells = row
        heading = list(map(str.strip, cells))
        sequence = _named(heading, given) if given else find_heading(heading, SEQUENCE_HEADINGS)
        if sequence is not None:
            break
        widest = max(widest, heading, key=lambda cells: sum(map(bool, cells)))
    else:
        wanted = repr(given or "sequence")
        hint = "; name it with sequence_column= (--sequence-column)" * (not given)
        cause = f"no FASTA header line, and no column called {wanted} among {_show(widest)}{hint}"
        raise InputError(cause, path)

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


def _chunks(rows: Iterator[Row], columns: Columns) -> Iterator[list[Row]]:
    """The rows that hold data: not empty, a comment, units, a total or the heading again."""
    chunk: list[Row] = []
    size, width, at = 0, len(columns.heading), columns.sequence
    title = columns.heading[at]
    for row in rows:
        cells = row[1]
        text = cells[at] if at < len(cells) else ""
        if len(cells) != width or len(text) < len(title) + 4 or text[0] == " ":
            filled = [cell for cell in (cell.strip(" \t\xa0\ufeff\x1a") for cell in cells) if cell]
            if not filled or filled == list(filter(None, columns.heading)):
                continue
            if filled[0].startswith("#") and len(filled) == 1 and not (at and text):
                continue
            if not text.strip(" -") and columns.id is not None:
                name = cells[columns.id] if columns.id < len(cells) else "?"
                if name.strip(" -:").lower() in ("", *SUMMARIES) or filled[0].lower() in SUMMARIES:
                    continue
        chunk.append(row)
        size += len(text)
        if size >= BLOCK_SIZE or len(chunk) == BATCH_ROWS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _pack_rows(
    chunk: list[Row], columns: Columns, done: int, path: str
) -> tuple[Sequences, dict[int, InputError]]:
    lines, rows = zip(*chunk, strict=True)
    faults = _even_out(rows, columns)
    texts = tuple([cells[columns.sequence] for cells in rows])
    letters, offsets, oddities = _pack.pack_letters(texts)
    names: list[str] | range = range(done, done + len(rows))
    if columns.id is not None:
        names = [cells[columns.id].strip() for cells in rows]
        if max(map(len, names)) > MAX_HEADER_LENGTH:
            cause = f"the id is longer than the limit of {MAX_HEADER_LENGTH:,} characters"
            faults |= {i: cause for i, name in enumerate(names) if len(name) > MAX_HEADER_LENGTH}
    fields = {"dropped": np.zeros(len(rows), np.int64)}
    if columns.label is not None:
        fields["label"] = np.array([cells[columns.label].strip() for cells in rows], object)
    batch = Sequences(letters, offsets, names, fields=fields, path=path)

    lengths = batch.lengths
    for index, _ in oddities:
        text = texts[index]
        has_digits, has_gaps = bool(re.search("[0-9]", text)), "-" in text or "." in text
        fields["dropped"][index] = _scan.DIGIT * has_digits | _scan.GAP * has_gaps
        if stray := re.search(r"[^A-Za-z0-9*.\- \t-\r\xa0]", text):
            faults.setdefault(index, describe_stray(stray[0].encode()))
        elif has_digits and not lengths[index]:
            faults.setdefault(index, f"{text[:30]!r} is not a sequence")
    for index in np.flatnonzero(lengths <= 4).tolist():
        if texts[index].strip() in MISSING_VALUES:
            faults.setdefault(index, f"{texts[index]!r} is a missing value, not a sequence")
    faults |= dict.fromkeys(np.flatnonzero(lengths > MAX_RECORD_LENGTH).tolist(), TOO_LONG)
    return batch, {
        index: InputError(cause, path, lines[index], str(names[index])[:100])
        for index, cause in faults.items()
    }


def _even_out(rows: tuple[list[str], ...], columns: Columns) -> dict[int, str]:
    """Pad short rows. Returns the causes for those whose cells may have shifted or been lost."""
    faults, width = {}, len(columns.heading)
    for index, cells in enumerate(rows):
        if len(cells) != width:
            if len(cells) <= columns.sequence or "".join(cells[width:]).strip():
                faults[index] = f"the heading has {width} cells, but this row has {len(cells)}"
            cells += [""] * (width - len(cells))
    return faults
