"""A user's own property scales or distance matrix, from a CSV or TSV file."""

import os
import re
from collections import Counter
from itertools import dropwhile
from pathlib import Path
from typing import Any

from ..batches.headings import plain_heading
from ..batches.lookalikes import LEFT_OUT_TOTALS, is_summary
from ..errors import InputError
from ..report import Report
from ..tables import DNA, ONE_LETTER, PROTEIN, RNA
from .delimited import MISSING_NUMBERS, Row, as_number, is_comment, is_number, read_delimited
from .options import Location

Table = dict[str, dict[str, float | None]]

NUMBER_HEADINGS = ("index", "idx", "id", "no", "nr", "num", "number", "row", "code")
# The ways to spell a whole axis, largest first, each as {as written: as returned}
AXES = [
    dict(zip(written, returned, strict=True))
    for written, returned in (
        (DNA.words(3), DNA.words(3)),
        (RNA.words(3), RNA.words(3)),
        (PROTEIN.letters, PROTEIN.letters),
        (ONE_LETTER, PROTEIN.letters),
        (DNA.words(2), DNA.words(2)),
        (RNA.words(2), RNA.words(2)),
        (DNA.letters, DNA.letters),
        (RNA.letters, RNA.letters),
    )
]


def read_scales(path: Location) -> Table:
    r"""Read property scales of your own.

    Parameters
    ----------
    path : str or path
        A CSV or TSV file, or a workbook. Residues, in one- or three-letter codes, or nucleotide
        words run along the top or down the side.

    Returns
    -------
    dict
        For each scale's name, each residue's value, or None. Pass it as `properties`.

    Examples
    --------
    >>> _ = (tmp_path / "scales.csv").write_text("name,A,C,G,T\nrings,2,1,2,1\n")
    >>> protlag.read_scales(tmp_path / "scales.csv")
    {'rings': {'A': 2.0, 'C': 1.0, 'G': 2.0, 'T': 1.0}}
    """
    return {name: dict(sorted(row.items())) for name, row in _read_table(os.fspath(path)).items()}


def read_matrix(path: Location) -> Table:
    r"""Read distances of your own between residues.

    Parameters
    ----------
    path : str or path
        A CSV or TSV file, or a workbook, with the 20 residues on both axes. The row is the earlier
        residue of a pair.

    Returns
    -------
    dict
        For each residue, its distance to each. Pass it as `matrix`.

    Examples
    --------
    >>> letters = "ACDEFGHIKLMNPQRSTVWY"
    >>> rows = [["", *letters], *([a, *(str(int(a != b)) for b in letters)] for a in letters)]
    >>> _ = (tmp_path / "unlike.csv").write_text("\n".join(map(",".join, rows)))
    >>> protlag.read_matrix(tmp_path / "unlike.csv")["A"]["C"]
    1.0
    """
    rows = _read_table(os.fspath(path))
    spelt = {**AXES[2], **AXES[3]}
    by_residue = {spelt.get(name.upper(), name): row for name, row in rows.items()}
    lacking = [letter for letter in PROTEIN.letters if letter not in by_residue]
    if lacking:
        raise InputError(f"this matrix has no row for {', '.join(lacking)}", path)
    return {letter: by_residue[letter] for letter in PROTEIN.letters}


def _read_table(path: str) -> Table:
    written = list(read_delimited(path))
    rows = _without_comments(written)
    commas = {
        bool(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", c)) for _, r in rows for c in r if "," in c
    }
    if commas == {True}:
        raise InputError(
            "a comma before three digits could mark thousands: use decimal points", path
        )
    for axis in AXES:
        for index, (_, cells) in enumerate(rows):
            if _spells(axis, cells):
                _refuse_hashed_scales(path, [row for row in written if row[0] > rows[index][0]])
                return _without_totals(_by_row(path, axis, rows[index], rows[index + 1 :]))
        for column in range(max((len(cells) for _, cells in rows), default=0)):
            if _spells(axis, [cell for _, cells in rows for cell in cells[column : column + 1]]):
                return _without_totals(_by_column(path, axis, column, rows))
    raise InputError("no row or column here names the 20 residues, or the nucleotide words", path)


def _without_comments(rows: list[Row]) -> list[Row]:
    """A row with # is the heading if it has the residues, or if it alone fits above the values."""
    kept = [row for row in rows if not is_comment(row[1])]
    start, values = next((row for row in kept if any(map(is_number, row[1]))), (0, []))
    above, width = [row for row in rows if row[0] < start], len(values)
    is_headed = any(all(cells[1:2]) and len(cells) > 1 for line, cells in kept if line < start)
    for line, (first, *rest) in reversed([row for row in above if is_comment(row[1])]):
        cells = [first.lstrip("# "), *rest]
        cells = cells[len(cells) > width and not cells[0] :]
        if (len(cells) == width and not is_headed) or any(_spells(axis, cells) for axis in AXES):
            return sorted([(line, cells), *kept])
    return kept


def _refuse_hashed_scales(path: str, rows: list[Row]) -> None:
    """#Hbonds could be a scale's name, and #mass a scale that was commented out."""
    for line, (name, *values) in rows:
        if re.match(r"#\w", name) and sum(map(is_number, values)) >= len(DNA.letters):
            advice = "to use it, remove the #; to leave it out, put a blank after the #"
            raise InputError(f"{name!r} could be a scale or a comment; {advice}", path, line)


def _without_totals(table: Table) -> Table:
    """Total, Min, SD and the like sum up the scales before them. With none, they are scales."""
    totals = list(filter(is_summary, dropwhile(is_summary, table)))
    with Report() as report:
        report.add(LEFT_OUT_TOTALS._replace(noun="scale"), totals, len(totals))
    return {name: values for name, values in table.items() if name not in totals}


def _spells(axis: dict[str, str], cells: list[str]) -> bool:
    """Most of the axis is enough, so that what is missing can be named later."""
    return len(axis.keys() & set(map(str.upper, cells))) > 0.75 * len(axis)


def _by_row(path: str, axis: dict[str, str], heading: Row, rows: list[Row]) -> Table:
    keys = [axis.get(cell.upper()) for cell in heading[1]]
    if keys[0] and rows and not is_number(rows[0][1][0]):
        keys.insert(0, None)  # R leaves out the heading of the names
    first = next(column for column, key in enumerate(keys) if key)
    names = slice(first) if first else slice(len(axis), None)
    table: Table = {}
    last = max((line for line, cells in rows if any(cells[1:])), default=0)
    for line, cells in rows:
        is_note = not any(cells[1:]) and line > last and (len(cells) == 1 or " " in cells[0])
        is_units = not table and not any(map(is_number, cells)) and "-" in cells
        if is_units or (table and is_note):
            continue
        total = next(filter(is_summary, cells[names]), None)
        if total and not all(map(is_summary, table)):
            table[total] = {}  # which may lack values
            continue
        _check_length(path, line, cells, len(keys))
        name = next(filter(None, cells[names]), f"scale{len(table) + 1}")
        if not any(
            cells[column] for column in range(len(cells)) if keys[column : column + 1] != [None]
        ):
            raise InputError(
                f"the scale {name!r} has no values; fill it in or remove it", path, line
            )
        _add(path, line, table, name, {})
        for key, cell in zip(keys, cells + [""] * len(keys), strict=False):
            if key:
                _add(path, line, table[name], key, _number(path, line, cell))
    if not table:
        raise InputError("no values follow this heading", path, heading[0])
    return table


def _by_column(path: str, axis: dict[str, str], column: int, rows: list[Row]) -> Table:
    body = [row for row in rows if "".join(row[1][column : column + 1]).upper() in axis]
    above = [cells for line, cells in rows if line < body[0][0] and any(cells[1:])]
    above = [cells for cells in above if set(cells) - MISSING_NUMBERS]  # a row of dashes for units
    width = Counter(len(cells) for _, cells in body).most_common(1)[0][0]
    if len(above) > 1 and _are_units(above[-1], above[-2], column):
        above.pop()
    names = above[-1] if above and not is_number(above[-1][-1]) else []
    names = [""] * (len(names) == width - 1) + names  # R leaves out the heading of the residues
    table: Table = {}
    for index in range(max(len(names), width)):
        cells = [(line, row[column], "".join(row[index : index + 1])) for line, row in body]
        values = [cell for *_, cell in cells]
        name = "".join(names[index : index + 1])
        if (index < column or plain_heading(name) in NUMBER_HEADINGS) and _numbers_rows(values):
            continue
        if name and index != column and MISSING_NUMBERS.issuperset(map(str.lower, values)):
            cause = f"the column {name!r} has no values; fill it in or remove it"
            raise InputError(cause, path, body[0][0])
        # Other columns hold names or notes.
        if any(map(is_number, values)):
            name = name or Path(path).stem * (width <= column + 2)
            name = name or f"scale{len(table) + 1}"
            _add(path, rows[0][0], table, name, {})
            for line, key, cell in cells:
                _add(path, line, table[name], axis[key.upper()], _number(path, line, cell))
    for line, row in body:
        _check_length(path, line, row, max(len(names), width))
    if not table:
        raise InputError("no column beside the residues holds numbers", path)
    return table


def _are_units(cells: list[str], above: list[str], column: int) -> bool:
    """Whether the row above is the heading: it is as full, and it alone names the residues."""
    if len(above) != len(cells) or any(b and not a for a, b in zip(above, cells, strict=True)):
        return False
    own, other = (plain_heading("".join(row[column : column + 1])) for row in (cells, above))
    has_signs = bool(re.search(r"[(\[/%]", "".join(cells)))
    return own in ("", "unit", "units") and (bool(other) or has_signs)


def _numbers_rows(cells: list[str]) -> bool:
    """Whether they are row numbers, from 0 or 1, in any order since the table may be sorted."""
    return any(set(cells) == set(map(str, range(n, n + len(cells)))) for n in (0, 1))


def _check_length(path: str, line: int, cells: list[str], expected: int) -> None:
    if any(cells[expected:]):
        raise InputError(f"{len(cells)} cells, where {expected} were expected", path, line)


def _add(path: str, line: int, table: dict[str, Any], key: str, value: Any) -> None:
    if key in table:
        raise InputError(f"{key!r} is here twice", path, line)
    table[key] = value


def _number(path: str, line: int, cell: str) -> float | None:
    if cell.lower() in MISSING_NUMBERS:
        return None
    if not is_number(cell):
        raise InputError(f"{cell!r} is not a number", path, line)
    return as_number(cell)
