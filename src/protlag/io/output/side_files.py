"""The ids and the column names of the formats that hold only numbers."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from . import text
from .cells import from_cells
from .formats import COLUMNS, IDS, beside
from .rows import Layout, Rows
from .writer import Writer


class NumbersWriter(Writer):
    def start(self) -> None:
        if not self.staging.is_stream:
            names = chain(["column"], self.layout.columns)
            text.write_names(self.staging.open(COLUMNS), names, "\t", b"\n")
            self.ids_file = self.staging.open(IDS)
            text.write_names(self.ids_file, ["id", *self.layout.fields], "\t", b"\t")

    def write(self, rows: Rows) -> None:
        if not self.staging.is_stream:
            self.ids_file.write(b"\n".join([*text.row_heads(rows, "\t"), b""]))


def read_side_files(path: Path, dtype: str) -> tuple[Layout, Iterator[Rows]]:
    """The layout, and the rows without their values."""
    with text.open_text(beside(path, COLUMNS)) as file:
        columns = from_cells(text.parse(file, "\t", object, None)[1:])
    heads = text.read_header(beside(path, IDS), "\t", dtype)
    layout = heads._replace(columns=columns, width=len(columns))
    return layout, text.read_rows(beside(path, IDS), "\t", heads, layout.block_rows)
