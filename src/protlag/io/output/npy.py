"""numpy's .npy: the values alone, with the ids and the column names in side files."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.lib import format as npy

from ...core.sparse import as_dense
from ..checksums import Checksum
from ..recipe import Recipe
from .rows import Fields, Rows, Table
from .side_files import NumbersWriter, read_side_files
from .writer import VALUES, Buffer


class NpyWriter(NumbersWriter):
    def headers(self) -> dict[str, Iterable[Buffer]]:
        # The header is left out of the checksum until `finish` has its last form.
        self.files[VALUES], self.checksums[VALUES] = self.staging.open(), Checksum()
        self.files[VALUES].write(self._header())
        return super().headers()

    def bodies(self, rows: Rows) -> dict[str, Buffer]:
        return {VALUES: np.ascontiguousarray(as_dense(rows.values)).data, **super().bodies(rows)}

    def finish(self, recipe: Recipe | None) -> None:
        self.append((0, {}))
        self.files[VALUES].seek(0)
        self.files[VALUES].write(header := self._header())
        self.checksums[VALUES] = Checksum.of(header).then(self.checksums[VALUES])
        super().finish(recipe)

    def _header(self) -> bytes:
        """numpy pads it, so that the number of rows can grow in place."""
        shape, descr = (self.rows, self.schema.width), np.dtype(self.schema.dtype).str
        fields = {"descr": descr, "fortran_order": False, "shape": shape}
        npy.write_array_header_1_0(header := io.BytesIO(), fields)
        return header.getvalue()


def read(path: Path, dtype: str, kept: Fields | None) -> Table:
    schema, heads = read_side_files(path, dtype, kept)

    def blocks() -> Iterator[Rows]:
        with path.open("rb") as file:
            npy.read_magic(file)
            stored = npy.read_array_header_1_0(file)[2]
            for rows in heads:
                values = np.fromfile(file, stored, len(rows.ids) * schema.width)
                yield rows._replace(values=values.reshape(len(rows.ids), schema.width))

    return schema, blocks()
