"""Open an output again, after checking that it and its side files belong together."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...errors import InputError, ProtlagError
from ..checksums import fingerprint
from .formats import FORMATS, IDS, RECIPE, Format, beside, format_of
from .rows import Layout, Rows

# A recipe has version 2 only if it names a mended scale. In version 1 that name is the misprint.
RECIPE_VERSIONS = (1, 2)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Name the file in whatever a library says about its content."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, EOFError) as error:
        if isinstance(error, ProtlagError):
            raise
        raise InputError(f"damaged, or not written by protlag ({error!s})", path) from None


def parse_recipe(text: bytes, path: Path) -> dict[str, Any]:
    import orjson

    with reading(path):
        recipe = orjson.loads(text.removeprefix(b"\xef\xbb\xbf"))
    if not isinstance(recipe, dict) or "recipe_version" not in recipe:
        raise InputError("this is not a recipe", path)
    if recipe["recipe_version"] not in RECIPE_VERSIONS:
        cause = f"this recipe has version {recipe['recipe_version']!r}, and needs a newer protlag"
        raise InputError(cause, path)
    return recipe


class Stored:
    """An output on disk. A table that names its own rows and columns can do without a recipe."""

    def __init__(self, path: Path) -> None:
        path.stat()
        # A workflow manager may link an output into a task's folder without its side files.
        self.path = path if beside(path, RECIPE).exists() else Path(os.path.realpath(path))
        self.recipe: dict[str, Any] | None = None
        with reading(path):
            self.format = self._read_recipe(path)

    def _read_recipe(self, named: Path) -> Format:
        path, side = self.path, beside(self.path, RECIPE)
        with path.open("rb") as file:
            is_parquet = file.read(4) == b"PAR1"
        if is_parquet:
            from .parquet import embedded_recipe

            text = embedded_recipe(path)
            self.recipe = parse_recipe(text, path) if text else None
            return FORMATS["parquet"]
        if not side.exists():
            format = format_of(named, default="libsvm")
            if IDS in format.side_files:
                raise InputError(f"not an output of protlag, or {side.name} is missing", path)
            return format
        self.recipe = parse_recipe(side.read_bytes(), side)
        format = FORMATS[self.recipe["output"]["format"]]
        for suffix in ("", *format.side_files[:-1]):
            if fingerprint([beside(path, suffix)]) != self.recipe["files"][suffix or "values"]:
                advice = "" if IDS in format.side_files else "; move that away to use the table"
                cause = f"changed since {side.name} was written, or from another run{advice}"
                raise InputError(cause, beside(path, suffix))
        return format

    def read(self) -> tuple[Layout, Iterator[Rows]]:
        with reading(self.path):
            dtype = self.recipe["options"]["dtype"] if self.recipe else "float64"
            layout, blocks = self.format.read(self.path, dtype)
        return layout, self._counted(blocks)

    def _counted(self, blocks: Iterator[Rows]) -> Iterator[Rows]:
        count = 0
        with reading(self.path):
            for rows in blocks:
                count += len(rows.ids)
                yield rows
                if self.recipe and count > self.recipe["output"]["rows"]:
                    break
            if self.recipe and count != self.recipe["output"]["rows"]:
                raise InputError("it does not have the rows that its recipe counts", self.path)

    @property
    def files(self) -> list[Path]:
        return [beside(self.path, suffix) for suffix in ("", *self.format.side_files)]
