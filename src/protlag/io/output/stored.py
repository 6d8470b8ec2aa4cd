"""Open an output again, after checking that it and its side files belong together."""

import os
from collections.abc import Iterator
from pathlib import Path

from ...errors import InputError
from ...kernels import default_threads
from ...workers import Workers
from ..checksums import FileSet
from ..recipe import Recipe, parse_recipe, reading
from .formats import FORMATS, OutputFormat, format_of
from .parquet import embedded_recipe
from .paths import IDS, RECIPE, beside
from .rows import Rows, Table, dense_blocks

SAMPLE_BYTES = 1 << 14  # 0.1.0 took its checksums from samples of this size


class Stored:
    """An output on disk. A table that names its own rows and columns can do without a recipe."""

    def __init__(self, path: Path) -> None:
        path.stat()
        # A workflow manager may link an output into a task's folder without its side files.
        self.path = path if beside(path, RECIPE).exists() else Path(os.path.realpath(path))
        self.recipe: Recipe | None = None
        self.checksums: dict[Path, str] = {}
        with reading(path):
            self.format = self._read_recipe(path)
            self._check(every_byte=False)

    def _read_recipe(self, named: Path) -> OutputFormat:
        path, side = self.path, beside(self.path, RECIPE)
        with path.open("rb") as file:
            is_parquet = file.read(4) == b"PAR1"
        if is_parquet:
            text, is_as_written = embedded_recipe(path)
            self.recipe = parse_recipe(text, path) if text else None
            if self.recipe and is_as_written and "files" in self.recipe:
                self.checksums[path] = self.recipe["files"]["values"]
            return FORMATS["parquet"]
        if not side.exists():
            format = format_of(named, default="libsvm")
            if IDS in format.side_files:
                raise InputError(f"not an output of protlag, or {side.name} is missing", path)
            return format
        self.recipe = parse_recipe(side.read_bytes(), side)
        format = FORMATS[self.recipe["output"]["format"]]
        for suffix in ("", *format.side_files[:-1]):
            self.checksums[beside(path, suffix)] = self.recipe["files"][suffix or "values"]
        return format

    def verify(self) -> None:
        """Check every byte against the recipe. Opening checks only the sizes."""
        with reading(self.path):
            self._check(every_byte=True)

    def _check(self, every_byte: bool) -> None:
        for path, expected in self.checksums.items():
            if self._matches(path, expected, every_byte):
                continue
            if not self.format.side_files:
                raise InputError("damaged: its bytes do not have its recipe's checksum", path)
            advice = "" if IDS in self.format.side_files else "; move that away to use the table"
            recipe = beside(self.path, RECIPE).name
            raise InputError(
                f"changed since {recipe} was written, or from another run{advice}", path
            )

    def _matches(self, path: Path, expected: str, every_byte: bool) -> bool:
        path.stat()
        with Workers(default_threads() if every_byte else 1) as workers:
            file = FileSet([path], workers)
            if not expected.startswith("crc32:"):
                return every_byte or file.fingerprint(SAMPLE_BYTES) == expected
            _, size, crc = expected.split(":")
            # A Parquet file goes on, with the recipe itself.
            if file.size < int(size) or (file.size > int(size) and self.format.side_files):
                return False
            return not every_byte or file.checksum(0, int(size), {}, workers).crc == int(crc, 16)

    @property
    def rows(self) -> int:
        """As its recipe counts them."""
        return self.recipe["output"]["rows"] if self.recipe else 0

    def read(self, may_be_sparse: bool = False) -> Table:
        self.verify()
        assert self.format.read  # as every format of features has
        with reading(self.path):
            dtype = self.recipe["options"]["dtype"] if self.recipe else "float64"
            kept = self.recipe["output"].get("kept", {}) if self.recipe else None
            schema, blocks = self.format.read(self.path, dtype, kept)
        if self.format.is_sparse and not may_be_sparse:
            blocks = dense_blocks(blocks, schema)
        return schema, self._counted(blocks)

    def _counted(self, blocks: Iterator[Rows]) -> Iterator[Rows]:
        count = 0
        with reading(self.path):
            for rows in blocks:
                count += len(rows.ids)
                yield rows
                if self.recipe and count > self.rows:
                    break
            if self.recipe and count != self.rows:
                raise InputError("it does not have the rows that its recipe counts", self.path)

    @property
    def files(self) -> list[Path]:
        return [beside(self.path, suffix) for suffix in ("", *self.format.side_files)]
