"""The ids and the column names of the formats that hold only numbers."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np

from . import text
from .cells import from_cells
from .numbers import render_lines
from .paths import COLUMNS, IDS, beside
from .rows import Fields, Rows, Table
from .writer import Buffer, RowWriter


class NumbersWriter(RowWriter):
    def headers(self) -> dict[str, Iterable[Buffer]]:
        if self.staging.is_stream:
            return {}
        return {
            COLUMNS: text.name_lines(chain(["column"], self.schema.columns()), "\t", b"\n"),
            IDS: text.name_lines(["id", *self.schema.fields], "\t", b"\t"),
        }

    def bodies(self, rows: Rows) -> dict[str, Buffer]:
        if self.staging.is_stream:
            return {}
        return {
            IDS: render_lines(text.leading_cells(rows, "\t"), np.empty((len(rows.ids), 0)), "\t")
        }


def read_side_files(
    path: Path, dtype: str, kept: Fields | None, block_rows: int | None = None
) -> Table:
    """The schema, and the rows without their values."""
    with text.open_text(beside(path, COLUMNS)) as file:
        columns = from_cells(text.parse(file, "\t", object, None)[1:])
    heads = text.read_header(beside(path, IDS), "\t", dtype, kept)
    schema = heads._replace(columns=columns.__iter__, width=len(columns))
    return schema, text.read_rows(beside(path, IDS), "\t", heads, block_rows or schema.block_rows)
