"""SciPy's .npz of compressed sparse rows, with the ids and the column names in side files."""

import io
import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO, cast
from zipfile import ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy
from numpy.typing import DTypeLike, NDArray

from ...batches import slices
from ...core.sparse import SparseRows
from ...workers import Workers
from ..checksums import Checksum
from ..recipe import Recipe
from .rows import BLOCK_VALUES, SPARSE_BLOCK_ROWS, Fields, Rows, Schema, Table
from .side_files import NumbersWriter, read_side_files
from .staging import Staging
from .writer import VALUES, Buffer, Segment

COPY_BYTES = 1 << 20
# The arrays that grow together, by the names that stand in for suffixes while they are rendered
DATA, INDICES, SIZES = "data", "indices", "sizes"


class NpzWriter(NumbersWriter):
    """An archive holds its arrays one after another, so they wait in nameless files."""

    def __init__(
        self, staging: Staging, schema: Schema, precision: int | None, workers: Workers
    ) -> None:
        super().__init__(staging, schema, precision, workers)
        self.waiting: dict[str, BinaryIO] = {}
        for name in (DATA, INDICES, SIZES):
            self.waiting[name] = cast(BinaryIO, TemporaryFile(dir=staging.path.parent))  # noqa: SIM115
            staging.files.append(self.waiting[name])  # to be closed, however the run ends

    def bodies(self, rows: Rows) -> dict[str, Buffer]:
        values = SparseRows.of(rows.values)
        arrays = {DATA: values.data, INDICES: values.columns, SIZES: values.sizes}
        return {name: array.data for name, array in arrays.items()} | super().bodies(rows)

    def segment(self, data: Buffer, suffix: str = VALUES) -> Segment:
        return (
            Segment(data, Checksum()) if suffix in self.waiting else super().segment(data, suffix)
        )

    def write(self, segment: Segment, suffix: str = VALUES) -> None:
        if suffix in self.waiting:
            self.waiting[suffix].write(segment.data)
        else:
            super().write(segment, suffix)

    def finish(self, recipe: Recipe | None) -> None:
        self.append((0, {}))
        count = self.waiting[INDICES].tell() // 4
        for file in self.waiting.values():
            file.seek(0)
        with ZipFile(_Onward(self), "w") as archive:
            facts = np.array(b"csr"), np.array([self.rows, self.schema.width]), np.array(True)
            for name, value in zip(("format", "shape", "_is_array"), facts, strict=True):
                with archive.open(ZipInfo(f"{name}.npy"), "w") as member:
                    np.save(member, value)
            for name, dtype in ((DATA, self.schema.dtype), (INDICES, "int32")):
                with _new_vector(archive, name, dtype, count) as member:
                    shutil.copyfileobj(self.waiting[name], member, COPY_BYTES)
            index = np.dtype(np.int32 if count < 2**31 else np.int64)
            with _new_vector(archive, "indptr", index, self.rows + 1) as member:
                member.write((ends := np.zeros(1, index)).data)
                while sizes := self.waiting[SIZES].read(COPY_BYTES):
                    ends = ends[-1] + np.frombuffer(sizes, np.int64).cumsum(dtype=index)
                    member.write(ends.data)
        super().finish(recipe)


class _Onward(io.RawIOBase):
    """The output as a file that cannot seek, so that its checksum is taken as it is written."""

    def __init__(self, writer: NpzWriter) -> None:
        self.writer = writer

    def write(self, data: Buffer) -> int:  # type: ignore[override]
        self.writer.write(self.writer.segment(data))
        return memoryview(data).nbytes


def _new_vector(archive: ZipFile, name: str, dtype: DTypeLike, size: int) -> IO[bytes]:
    member = archive.open(ZipInfo(f"{name}.npy"), "w", force_zip64=True)
    fields = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": (size,)}
    npy.write_array_header_1_0(member, fields)
    return member


class _Vector:
    """An array of the archive, read from front to back."""

    def __init__(self, file: IO[bytes]) -> None:
        npy.read_magic(file)
        self.file, self.dtype = file, npy.read_array_header_1_0(file)[2]

    def take(self, count: int) -> NDArray[Any]:
        return np.frombuffer(self.file.read(count * self.dtype.itemsize), self.dtype, count)


def read(path: Path, dtype: str, kept: Fields | None) -> Table:
    schema, heads = read_side_files(path, dtype, kept, SPARSE_BLOCK_ROWS)

    def blocks() -> Iterator[Rows]:
        with ZipFile(path) as archive, ExitStack() as stack:
            data, indices, indptr = (
                _Vector(stack.enter_context(archive.open(f"{name}.npy")))
                for name in (DATA, INDICES, "indptr")
            )
            bounds = indptr.take(1)
            for rows in heads:
                bounds = np.append(bounds[-1], indptr.take(len(rows.ids))).astype(np.int64)
                for some in slices(bounds, BLOCK_VALUES, len(bounds)):
                    offsets = bounds[some.start : some.stop + 1] - bounds[some.start]
                    count = int(offsets[-1])
                    values = SparseRows(
                        offsets, indices.take(count), data.take(count), schema.width
                    )
                    yield rows.part(some)._replace(values=values)

    return schema, blocks()
