"""numpy's .npy: the values alone, with the ids and the column names in side files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy

from .formats import Format
from .rows import Layout, Rows
from .side_files import NumbersWriter, read_side_files


class Writer(NumbersWriter):
    def start(self) -> None:
        super().start()
        self.count = 0
        self._write_header()

    def write(self, rows: Rows) -> None:
        super().write(rows)
        self.file.write(np.ascontiguousarray(rows.values).data)
        self.count += len(rows.ids)

    def finish(self, recipe: dict[str, Any]) -> None:
        self.file.seek(0)
        self._write_header()  # numpy pads it, so that the row count can grow in place
        super().finish(recipe)

    def _write_header(self) -> None:
        shape, descr = (self.count, self.layout.width), np.dtype(self.layout.dtype).str
        npy.write_array_header_1_0(
            self.file, {"descr": descr, "fortran_order": False, "shape": shape}
        )


def read(path: Path, format: Format, dtype: str) -> tuple[Layout, Iterator[Rows]]:
    layout, heads = read_side_files(path, dtype)

    def blocks() -> Iterator[Rows]:
        with path.open("rb") as file:
            npy.read_magic(file)
            stored = npy.read_array_header_1_0(file)[2]
            for rows in heads:
                values = np.fromfile(file, stored, len(rows.ids) * layout.width)
                yield rows._replace(values=values.reshape(len(rows.ids), layout.width))

    return layout, blocks()
