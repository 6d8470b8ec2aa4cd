"""Parquet: one named column for each feature, and the recipe in the file's own metadata."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from ...errors import InputError, ParameterError, import_extra
from . import writer
from .formats import Format
from .rows import FIELDS, Layout, Rows

arrow = import_extra("pyarrow", "parquet")
parquet = import_extra("pyarrow.parquet", "parquet")

RECIPE_KEY = b"protlag"
MAX_WIDTH = 50_000  # pyarrow holds some kilobytes for each column
# Each row group adds to a footer that stays in memory, so they are as large as the budget allows.
GROUP_BYTES = 1 << 27
GROUP_ROWS = 1 << 17
TILE_VALUES = 1 << 15  # transposed at a time, within the cache


class Writer(writer.Writer):
    def start(self) -> None:
        layout = self.layout
        if layout.width > MAX_WIDTH:
            raise ParameterError(
                f"{layout.width:,} columns are too many for Parquet, where the limit is "
                f"{MAX_WIDTH:,}; write .npy or .libsvm"
            )
        types = {"id": arrow.string(), "label": arrow.string(), "filled": arrow.bool_()}
        self.number = arrow.from_numpy_dtype(np.dtype(layout.dtype))
        fields = [(name, types[name]) for name in ("id", *layout.fields)]
        fields += [(name, self.number) for name in layout.columns]
        self.schema = arrow.schema([arrow.field(*field, nullable=False) for field in fields])
        self.parquet = parquet.ParquetWriter(
            self.file,
            self.schema,
            use_dictionary=False,
            write_statistics=False,
            compression="none",
            store_schema=False,
        )
        capacity = GROUP_BYTES // (layout.width * np.dtype(layout.dtype).itemsize)
        # An odd length keeps the columns from competing for the same cache lines.
        self.group = np.empty((layout.width, min(capacity, GROUP_ROWS) | 1), layout.dtype)
        self.heads: dict[str, list[Any]] = {name: [] for name in ("id", *layout.fields)}

    def write(self, rows: Rows) -> None:
        start, capacity = 0, self.group.shape[1]
        tile = max(32, TILE_VALUES // self.layout.width)
        while start < len(rows.ids):
            held = len(self.heads["id"])
            stop = min(len(rows.ids), start + tile, start + capacity - held)
            self.group[:, held : held + stop - start] = rows.values[start:stop].T
            self.heads["id"] += rows.ids[start:stop]
            for name, values in rows.fields.items():
                self.heads[name] += values[start:stop].tolist()
            if len(self.heads["id"]) == capacity:
                self._write_group()
            start = stop

    def _write_group(self) -> None:
        # From buffers, because pyarrow.array imports pandas, which is slow and large.
        count = len(self.heads["id"])
        arrays = [
            _array(arrow.bool_(), count, np.packbits(values, bitorder="little"))
            if name == "filled"
            else _strings(values)
            for name, values in self.heads.items()
        ]
        arrays += [_array(self.number, count, column) for column in self.group]
        self.parquet.write_table(arrow.Table.from_arrays(arrays, schema=self.schema), count)
        self.heads = {name: [] for name in self.heads}

    def finish(self, recipe: dict[str, Any]) -> None:
        if self.heads["id"]:
            self._write_group()
        self.parquet.add_key_value_metadata({RECIPE_KEY: orjson.dumps(recipe)})
        self.parquet.close()

    def abandon(self) -> None:
        with suppress(OSError, ValueError):
            self.parquet.close()
        self.parquet.is_open = False  # or it would try again when it is collected


def _array(kind: Any, count: int, *buffers: Any) -> Any:
    return arrow.Array.from_buffers(kind, count, [None, *map(arrow.py_buffer, buffers)])


def _strings(texts: list[str]) -> Any:
    encoded = [text.encode(errors="backslashreplace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    large = _array(arrow.large_string(), len(texts), offsets, b"".join(encoded))
    return large.cast(arrow.string())


def embedded_recipe(path: Path) -> bytes | None:
    return (parquet.read_metadata(path).metadata or {}).get(RECIPE_KEY)


def read(path: Path, format: Format, dtype: str) -> tuple[Layout, Iterator[Rows]]:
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
