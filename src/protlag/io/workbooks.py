"""The cells of an Excel or OpenDocument workbook, as text."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from ..errors import InputError, import_extra
from ..limits import format_bytes
from .files import InputFile

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

Row = tuple[int, list[str]]

MAX_WORKBOOK_BYTES = 200_000_000  # a sheet is held in memory whole
SAMPLE_ROWS = 250


def sheet_as_csv(
    file: InputFile, name: str | None, is_wanted: Callable[[list[Row]], bool] | None
) -> bytes:
    """The sheet of that name, or the only one that is wanted, with each row on its own line."""
    sheets = _open_sheets(file, name)
    if len(sheets) > 1:
        fits = is_wanted or _is_table
        sheets = [s for s in sheets if fits(list(islice(_rows(s), SAMPLE_ROWS)))] or sheets
    if len(sheets) > 1:
        names = ", ".join(repr(sheet.name) for sheet in sheets)
        advice = "name one with sheet= (--sheet)" if is_wanted else "save one as a file of its own"
        raise InputError(f"any of the sheets {names} could be meant; {advice}", file.name)
    if not sheets:
        raise InputError(f"the {'sheet' if name else 'workbook'} is empty", file.name)
    text, done = io.StringIO(), 0
    writer = csv.writer(text, lineterminator="\n")
    for line, cells in _rows(sheets[0]):
        text.write("\n" * (line - done - 1))
        writer.writerow([" ".join(cell.splitlines()) for cell in cells])
        done = line
    return text.getvalue().encode(errors="backslashreplace")


def _open_sheets(file: InputFile, wanted: str | None) -> list["CalamineSheet"]:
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
        sheets = map(workbook.get_sheet_by_name, names if wanted is None else [wanted])
        return [sheet for sheet in sheets if sheet.height]
    except calamine.CalamineError as error:
        raise InputError(f"damaged, or a document and no workbook: {error}", file.name) from None


def _rows(sheet: "CalamineSheet") -> Iterator[Row]:
    first = (sheet.start or (0, 0))[0] + 1
    rows: Iterable[Iterable[object]] = sheet.to_python(preserve_errors=True)
    for line, values in enumerate(rows, first):
        if any(cells := list(map(_as_text, values))):
            yield line, cells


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
