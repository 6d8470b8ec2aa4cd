"""Parquet: one named column for each feature, and the recipe in the file's own metadata."""

from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from ...errors import InputError, ParameterError, import_extra
from . import writer
from .formats import Format
from .parquet_metadata import MAGIC, RECIPE_KEY, Column, Group, footer, page_header
from .rows import FIELDS, Layout, Rows

MAX_WIDTH = 50_000  # past this, a reader needs more memory for the footer than is sensible
MAX_FOOTER_BYTES = 1 << 31
CHUNK_BYTES = 40  # in the footer, for each column of each group, besides the column's name
# Readers are slow on many row groups, so they are as large as the memory budget allows.
GROUP_BYTES = 1 << 27
GROUP_ROWS = 1 << 16
TILE_VALUES = 1 << 15  # transposed at a time, within the cache


class Writer(writer.Writer):
    def start(self) -> None:
        _, width, dtype, fields = self.layout
        if width > MAX_WIDTH:
            raise ParameterError(
                f"{width:,} columns are too many for Parquet, where the limit is {MAX_WIDTH:,}; "
                "write .npy or .libsvm"
            )
        self.heads: dict[str, list[Any]] = {name: [] for name in ("id", *fields)}
        self.columns = [Column(n.encode(), "bool" if n == "filled" else "text") for n in self.heads]
        self.columns += [Column(name, dtype) for name in _encoded(list(self.layout.columns))]
        self.groups: list[Group] = []
        footer_bytes = sum(len(column.name) + CHUNK_BYTES for column in self.columns)
        self.most_groups = MAX_FOOTER_BYTES // footer_bytes - 1
        number = np.dtype(dtype).newbyteorder("<")
        # An odd length keeps the columns from competing for the same cache lines.
        capacity = min(GROUP_BYTES // (width * number.itemsize), GROUP_ROWS) | 1
        self.values = np.empty((width, capacity), number)
        self.file.write(MAGIC)

    def write(self, rows: Rows) -> None:
        start, capacity = 0, self.values.shape[1]
        tile = max(32, TILE_VALUES // self.layout.width)
        while start < len(rows.ids):
            held = len(self.heads["id"])
            stop = min(len(rows.ids), start + tile, start + capacity - held)
            self.values[:, held : held + stop - start] = rows.values[start:stop].T
            self.heads["id"] += rows.ids[start:stop]
            for name, values in rows.fields.items():
                self.heads[name] += values[start:stop].tolist()
            if len(self.heads["id"]) == capacity:
                self._write_group()
            start = stop

    def _write_group(self) -> None:
        if len(self.groups) == self.most_groups:
            raise ParameterError("this is more than one Parquet file holds; write it in shards")
        count = len(self.heads["id"])
        group = Group(count, self.file.tell(), [])
        for name, values in self.heads.items():
            page = _packed_flags(values) if name == "filled" else _packed_texts(values)
            group.page_sizes.append(self.file.write(page_header(count, len(page)) + page))
            values.clear()
        size = count * self.values.itemsize
        header = page_header(count, size)
        for column in self.values:
            self.file.write(header)
            self.file.write(column[:count].data)
        group.page_sizes.append(len(header) + size)
        self.groups.append(group)

    def finish(self, recipe: dict[str, Any]) -> None:
        if self.heads["id"]:
            self._write_group()
        size = sum(map(self.file.write, footer(self.columns, self.groups, orjson.dumps(recipe))))
        self.file.write(size.to_bytes(4, "little") + MAGIC)


def _encoded(texts: list[str]) -> list[bytes]:
    return [text.encode("utf-8", "backslashreplace") for text in texts]


def _packed_texts(texts: list[str]) -> bytes:
    return b"".join([len(text).to_bytes(4, "little") + text for text in _encoded(texts)])


def _packed_flags(flags: list[bool]) -> bytes:
    return np.packbits(flags, bitorder="little").tobytes()


def embedded_recipe(path: Path) -> bytes | None:
    parquet = import_extra("pyarrow.parquet", "parquet")
    return (parquet.read_metadata(path).metadata or {}).get(RECIPE_KEY)


def read(path: Path, format: Format, dtype: str) -> tuple[Layout, Iterator[Rows]]:
    parquet = import_extra("pyarrow.parquet", "parquet")
    names = parquet.read_schema(path).names
    if names[:1] != ["id"]:
        raise InputError("this is not a table of features: its first column is not 'id'", path)
    fields = tuple(takewhile(FIELDS.__contains__, names[1:]))
    first = 1 + len(fields)
    layout = Layout(names[first:], len(names) - first, dtype, fields)

    def blocks() -> Iterator[Rows]:
        with parquet.ParquetFile(path, buffer_size=1 << 12, pre_buffer=False) as file:
            for block in file.iter_batches(layout.block_rows, use_threads=False):
                numbers = block.select(range(first, len(names))).to_tensor(null_to_nan=True)
                yield Rows(
                    block["id"].to_pylist(),
                    np.array(numbers.to_numpy(), dtype),
                    {name: np.array(block[name].to_pylist(), FIELDS[name]) for name in fields},
                )

    return layout, blocks()
