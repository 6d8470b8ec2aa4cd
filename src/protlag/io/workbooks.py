"""The cells of an Excel or OpenDocument workbook, as text."""

import csv
import io
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError, import_extra
from ..limits import format_bytes
from .files import InputFile
from .signatures import OPEN_DOCUMENT

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

Row = tuple[int, list[str]]

MAX_WORKBOOK_BYTES = 200_000_000  # a sheet is held in memory whole
SAMPLE_ROWS = 250


class Sheet(NamedTuple):
    cells: "CalamineSheet"
    merges: list[tuple[tuple[int, int], tuple[int, int]]]  # the first and last row and column


def sheet_as_csv(
    file: InputFile, name: str | None, is_wanted: Callable[[list[Row]], bool] | None
) -> bytes:
    """The sheet of that name, or the only one that is wanted, with each row on its own line."""
    sheets = _open_sheets(file, name)
    if len(sheets) > 1:
        fits = is_wanted or _is_table
        sheets = [s for s in sheets if fits(list(islice(_rows(s), SAMPLE_ROWS)))] or sheets
    if len(sheets) > 1:
        names = ", ".join(repr(sheet.cells.name) for sheet in sheets)
        advice = "name one with sheet= (--sheet)" if is_wanted else "save one as a file of its own"
        raise InputError(f"any of the sheets {names} could be meant; {advice}", file.name)
    if not sheets:
        raise InputError(f"the {'sheet' if name else 'workbook'} is empty", file.name)
    text, done = io.StringIO(), 0
    writer = csv.writer(text, lineterminator="\n")
    for line, cells in _rows(sheets[0]):
        text.write("\n" * (line - done - 1))
        writer.writerow(map(_on_one_line, cells))
        done = line
    return text.getvalue().encode(errors="backslashreplace")


def _open_sheets(file: InputFile, wanted: str | None) -> list[Sheet]:
    calamine = import_extra("python_calamine", "excel")
    if not file.extend_head(MAX_WORKBOOK_BYTES):
        limit = format_bytes(MAX_WORKBOOK_BYTES)
        raise InputError(f"a workbook may take up to {limit}; save the table as CSV", file.name)
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.head))
        names = workbook.sheet_names
        if wanted is not None and wanted not in names:
            listed = ", ".join(map(repr, names))
            raise InputError(f"no sheet is called {wanted!r}: there are {listed}", file.name)
        has_merges = OPEN_DOCUMENT not in file.head[:1000]  # calamine gives none for ODS
        load = partial(workbook.get_sheet_by_name, load_merged_cells=has_merges)
        sheets = map(load, names if wanted is None else [wanted])
        return [Sheet(s, s.merged_cell_ranges if has_merges else []) for s in sheets if s.height]
    except calamine.CalamineError as error:
        raise InputError(f"damaged, or a document and no workbook: {error}", file.name) from None


def _rows(sheet: Sheet) -> Iterator[Row]:
    """A cell that is merged over several rows gives its value to each."""
    top, left = sheet.cells.start or (0, 0)
    rows: list[list[object]] = sheet.cells.to_python(preserve_errors=True)  # type: ignore[assignment]
    for (first, column), (last, _) in sheet.merges:
        if first >= top and left <= column < left + sheet.cells.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    for line, values in enumerate(rows, top + 1):
        if any(cells := list(map(_as_text, values))):
            yield line, cells


def _on_one_line(cell: str) -> str:
    """Between runs of capitals, a tab keeps the sign that they may be several sequences."""
    lines = cell.splitlines()
    return ("\t" if cell.isupper() and all(map(str.isalpha, lines)) else " ").join(lines)


def _as_text(value: object) -> str:
    """What the sheet would give as CSV. It stores every number as a float."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    return str(getattr(value, "value", value)).strip()


def _is_table(rows: list[Row]) -> bool:
    """Unlike a sheet of notes, it has several rows with several cells."""
    return sum(sum(map(bool, cells)) > 1 for _, cells in rows) > 1
