"""Parquet: one named column for each feature, and the recipe in the file's own metadata."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...batches import Texts
from ...errors import InputError, ParameterError, import_extra
from ...kernels import _render
from ...workers import Workers
from ..recipe import Recipe, to_json
from .parquet_metadata import (
    MAGIC,
    RECIPE_KEY,
    WRITER,
    Column,
    Group,
    footer,
    footer_end,
    page_header,
)
from .rows import Fields, Rows, Schema, Table, leading_fields
from .staging import Staging
from .text import as_strings
from .writer import VALUES, Segment, Writer

MAX_WIDTH = 50_000  # past this, a reader needs more memory for the footer than is sensible
MAX_FOOTER_BYTES = 1 << 31
CHUNK_BYTES = 40  # in the footer, for each column of each group, besides the column's name
# Readers are slow on many row groups, so they are as large as the memory budget allows.
GROUP_BYTES = 1 << 27
GROUP_ROWS = 1 << 16
PIECE_BYTES = 1 << 22

Leading = Texts | NDArray[np.bool_ | np.int64]


class Columns(NamedTuple):
    """Some rows, column by column."""

    leading: list[Leading]  # the ids, then the fields
    values: NDArray[Any]  # (width, rows)

    def part(self, rows: slice) -> "Columns":
        return Columns([column[rows] for column in self.leading], self.values[:, rows])


class ParquetWriter(Writer[Columns]):
    def __init__(
        self, staging: Staging, schema: Schema, precision: int | None, workers: Workers
    ) -> None:
        super().__init__(staging, schema, precision, workers)
        if schema.width > MAX_WIDTH:
            raise ParameterError(
                f"{schema.width:,} columns are too many for Parquet, where the limit is "
                f"{MAX_WIDTH:,}; write .npy or .libsvm"
            )
        self.columns = [
            Column(name.encode(), kind) for name, kind in {"id": "object", **schema.fields}.items()
        ]
        self.columns += [
            Column(name.encode(), schema.dtype) for name in Texts.of(list(schema.columns()))
        ]
        footer_bytes = sum(len(column.name) + CHUNK_BYTES for column in self.columns)
        self.most_groups = MAX_FOOTER_BYTES // footer_bytes - 1
        row_bytes = schema.width * np.dtype(schema.dtype).itemsize
        self.group_rows = min(GROUP_BYTES // row_bytes, GROUP_ROWS)
        self.groups: list[Group] = []
        self.held: list[Columns] = []
        self.write(self.segment(MAGIC))

    def render(self, rows: Rows) -> Columns:
        fields = (f if f.dtype != object else Texts.of(as_strings(f)) for f in rows.fields.values())
        leading = [_valid_text(Texts.of(rows.ids)), *fields]
        return Columns(leading, _render.transpose(np.ascontiguousarray(rows.values)))

    def append(self, rendered: Columns) -> None:
        while count := rendered.values.shape[1]:
            taken = min(count, self.group_rows - self.rows % self.group_rows)
            self.held.append(rendered.part(slice(taken)))
            self.rows, rendered = self.rows + taken, rendered.part(slice(taken, None))
            if self.rows % self.group_rows == 0:
                self._write_group()

    def _write_group(self) -> None:
        """Each column of a group is one page, which workers gather from the rows that are held."""
        if len(self.groups) == self.most_groups:
            raise ParameterError("this is more than one Parquet file holds; write it in shards")
        held, self.held = self.held, []
        count, itemsize = sum(part.values.shape[1] for part in held), held[0].values.itemsize
        header = np.frombuffer(page_header(count, count * itemsize), np.uint8)
        size, width = len(header) + count * itemsize, self.schema.width

        def leading_page(index: int) -> Segment:
            page = _plain([part.leading[index] for part in held])
            return self.segment(b"".join([page_header(count, len(page)), page.data]))

        def value_pages(columns: range) -> Segment:
            parts = [part.values[columns.start : columns.stop].view(np.uint8) for part in held]
            headers = np.broadcast_to(header, (len(columns), len(header)))
            pages = np.empty((len(columns), size), np.uint8)
            return self.segment(np.concatenate([headers, *parts], axis=1, out=pages).data)

        group, step = Group(count, self.checksums[VALUES].size, []), max(PIECE_BYTES // size, 1)
        for segment in self.workers.map(leading_page, range(len(held[0].leading))):
            group.page_sizes.append(segment.checksum.size)
            self.write(segment)
        slabs = (range(width)[start : start + step] for start in range(0, width, step))
        for segment in self.workers.map(value_pages, slabs):
            self.write(segment)
        group.page_sizes.append(size)
        self.groups.append(group)

    def finish(self, recipe: Recipe | None) -> None:
        """The checksum covers all that comes before the recipe, which ends the footer."""
        if self.held:
            self._write_group()
        start = self.checksums[VALUES].size
        for part in footer(self.columns, self.groups):
            self.write(self.segment(part))
        self.write(self.segment(footer_end(to_json(recipe and self.sealed(recipe)))))
        self.write(
            self.segment((self.checksums[VALUES].size - start).to_bytes(4, "little") + MAGIC)
        )


def _valid_text(texts: Texts) -> Texts:
    """Ids from a file may hold bytes that are not UTF-8, which become escapes."""
    own = texts.data[texts.offsets[0] : texts.offsets[-1]]
    return texts if own.max(initial=0) < 128 else Texts.of(list(texts))


def _plain(parts: list[Leading]) -> NDArray[np.uint8]:
    """A column in Parquet's plain encoding."""
    if isinstance(parts[0], Texts):
        joined = Texts.concatenate(parts)  # type: ignore[arg-type]
        return _render.prefix_sizes(joined.data, joined.offsets)
    numbers = np.concatenate(parts)
    is_flag = numbers.dtype == bool
    return np.packbits(numbers, bitorder="little") if is_flag else numbers.view(np.uint8)


def embedded_recipe(path: Path) -> tuple[bytes | None, bool]:
    """The recipe, and whether protlag wrote the file. Another program may have written it again."""
    metadata = import_extra("pyarrow.parquet", "parquet").read_metadata(path)
    return (metadata.metadata or {}).get(RECIPE_KEY), metadata.created_by.startswith(WRITER)


def read_ids(path: Path) -> list[str]:
    table = import_extra("pyarrow.parquet", "parquet").read_table(path, columns=["id"])
    return table["id"].to_pylist()


def read(path: Path, dtype: str, kept: Fields | None) -> Table:
    parquet = import_extra("pyarrow.parquet", "parquet")
    names = parquet.read_schema(path).names
    if names[:1] != ["id"]:
        raise InputError("this is not a table of features: its first column is not 'id'", path)
    fields = leading_fields(names[1:], kept)
    first = 1 + len(fields)
    schema = Schema(names[first:].__iter__, len(names) - first, dtype, fields)

    def blocks() -> Iterator[Rows]:
        with parquet.ParquetFile(path, buffer_size=1 << 12, pre_buffer=False) as file:
            for block in file.iter_batches(schema.block_rows, use_threads=False):
                numbers = block.select(range(first, len(names))).to_tensor(null_to_nan=True)
                yield Rows(
                    block["id"].to_pylist(),
                    np.array(numbers.to_numpy(), dtype),
                    {name: np.array(block[name].to_pylist(), fields[name]) for name in fields},
                )

    return schema, blocks()
