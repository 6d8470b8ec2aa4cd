"""What the writers of all formats share."""

import io
from collections.abc import Iterable
from typing import BinaryIO, Generic, NamedTuple, TypeVar

from ...workers import Workers
from ..checksums import Checksum
from ..recipe import Recipe, to_json
from .paths import RECIPE
from .rows import FIELDS, Rows, Schema
from .staging import Staging

Rendered = TypeVar("Rendered")
Buffer = bytes | memoryview

VALUES = ""  # the suffix of the output itself, among those of its side files
# xz's usual level needs 94 MB for each thread, to find repeats further apart than a piece is long.
LEVELS = {"xz": 1}
# Linux caches a longer write in huge blocks, which a virtual machine may have to get from its host.
WRITE_BYTES = 1 << 19


class Segment(NamedTuple):
    """The next bytes of a file. Compressed segments can be joined end to end."""

    data: Buffer
    checksum: Checksum


class Writer(Generic[Rendered]):
    """`render` is pure, so workers can call it. `append` takes its results, in order."""

    def __init__(
        self, staging: Staging, schema: Schema, precision: int | None, workers: Workers
    ) -> None:
        self.staging, self.schema, self.precision = staging, schema, precision
        self.workers = workers
        self.files: dict[str, BinaryIO] = {}
        self.checksums: dict[str, Checksum] = {}
        self.rows = 0

    def render(self, rows: Rows) -> Rendered:
        raise NotImplementedError

    def append(self, rendered: Rendered) -> None:
        raise NotImplementedError

    def finish(self, recipe: Recipe | None) -> None:
        """A pipe has no recipe."""
        raise NotImplementedError

    def segment(self, data: Buffer, suffix: str = VALUES) -> Segment:
        if suffix == VALUES and (format := self.staging.compression):
            from xopen import xopen  # slow to import

            packed = io.BytesIO()
            with xopen(packed, "wb", LEVELS.get(format), threads=0, format=format) as file:
                file.write(data)
            data = packed.getvalue()
        return Segment(data, Checksum.of(data))

    def write(self, segment: Segment, suffix: str = VALUES) -> None:
        if suffix not in self.files:
            self.files[suffix] = self.staging.open(suffix, compresses=False)
        # Not to a stream: a notebook's takes only text, and a cut could fall within a character.
        if segment.checksum.size > WRITE_BYTES and not self.staging.is_stream:
            data = memoryview(segment.data).cast("B")
            for start in range(0, len(data), WRITE_BYTES):
                self.files[suffix].write(data[start : start + WRITE_BYTES])
        else:
            self.files[suffix].write(segment.data)
        self.checksums[suffix] = self.checksums.get(suffix, Checksum()).then(segment.checksum)

    def sealed(self, recipe: Recipe) -> Recipe:
        """The recipe, with the kept columns and the checksum of all that has been written."""
        files = {
            suffix or "values": f"crc32:{size}:{crc:08x}"
            for suffix, (size, crc) in sorted(self.checksums.items())
        }
        output = recipe["output"].copy()
        if kept := {k: kind for k, kind in self.schema.fields.items() if k not in FIELDS}:
            output["kept"] = kept
        return {**recipe, "output": output, "files": files}


class RowWriter(Writer[tuple[int, dict[str, Segment]]]):
    """For a format whose rows follow one another, in files that have the recipe beside them."""

    def headers(self) -> dict[str, Iterable[Buffer]]:
        """What each file starts with, by suffix."""
        raise NotImplementedError

    def bodies(self, rows: Rows) -> dict[str, Buffer]:
        """What these rows add to each file, by suffix."""
        raise NotImplementedError

    def render(self, rows: Rows) -> tuple[int, dict[str, Segment]]:
        bodies = self.bodies(rows) if len(rows.ids) else {}
        return len(rows.ids), {
            suffix: self.segment(data, suffix) for suffix, data in bodies.items()
        }

    def append(self, rendered: tuple[int, dict[str, Segment]]) -> None:
        if not self.files:  # not before, so that a run which fails at once prints nothing
            for suffix, parts in self.headers().items():
                for part in parts:
                    self.write(self.segment(part, suffix), suffix)
        self.rows += rendered[0]
        for suffix, segment in rendered[1].items():
            self.write(segment, suffix)

    def finish(self, recipe: Recipe | None) -> None:
        self.append((0, {}))
        if recipe and not self.staging.is_stream:
            self.staging.open(RECIPE).write(to_json(self.sealed(recipe), indent=2) + b"\n")
