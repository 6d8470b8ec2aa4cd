"""LIBSVM: a label, then `index:value` for each value that is not zero, counting from 1.

The last column is written even if it is zero, because readers take the largest index as the width.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from ...batches import Texts, offsets_of
from ...batches.classes import numerals
from ...core.sparse import SparseRows
from ...errors import InputError
from ...kernels import Floats
from .numbers import render_entries, render_lines
from .rows import BLOCK_VALUES, SPARSE_BLOCK_ROWS, Fields, Rows, Schema, Table
from .side_files import NumbersWriter, read_side_files
from .text import open_text
from .writer import VALUES, Buffer


class LibsvmWriter(NumbersWriter):
    def headers(self) -> dict[str, Iterable[Buffer]]:
        return {VALUES: [b""], **super().headers()}

    def bodies(self, rows: Rows) -> dict[str, Buffer]:
        labels = _numeric_labels(rows)
        _check_finite(rows, self.schema)
        if isinstance(rows.values, SparseRows):
            lines = render_entries(labels, rows.values, self.precision)
        else:
            lines = render_lines([labels], rows.values, " ", self.precision, as_pairs=True)
        return {VALUES: lines, **super().bodies(rows)}


def _check_finite(rows: Rows, schema: Schema) -> None:
    """libsvm reads NaN without a word, and then trains a model of NaN."""
    values = rows.values
    if np.isfinite(values.data if isinstance(values, SparseRows) else values).all():
        return
    values = SparseRows.of(values)
    at = int(np.isfinite(values.data).argmin())
    row, value = int(values.offsets.searchsorted(at, "right")) - 1, values.data[at]
    name = next(islice(schema.columns(), int(values.columns[at]), None))
    found = "NaN" if np.isnan(value) else "infinite"
    advice = "give undefined values a number with fill= (--fill), such as 0"
    if np.isinf(value) and schema.dtype == "float32":
        advice = f"if it is too large for float32, use dtype float64; otherwise {advice}"
    cause = f"{name} is {found}, which LIBSVM cannot hold: {advice}"
    raise InputError(cause, record=str(rows.ids[row]))


def _numeric_labels(rows: Rows) -> Texts:
    if "label" not in rows.fields:
        return Texts(np.full(len(rows.ids), ord("0"), np.uint8), np.arange(len(rows.ids) + 1))
    try:
        return Texts.of(numerals(rows.fields["label"].tolist(), rows.ids))
    except InputError as error:
        cause = f"{error.cause}, but LIBSVM needs a number as the label; other formats take text"
        raise InputError(cause, record=error.record) from None


def read(path: Path, dtype: str, kept: Fields | None) -> Table:
    schema, heads = read_side_files(path, dtype, kept, SPARSE_BLOCK_ROWS)

    def blocks() -> Iterator[Rows]:
        with open_text(path) as file:
            for rows in heads:
                lines, size = [], 0
                for stop in range(1, len(rows.ids) + 1):
                    lines.append(np.array(file.readline().replace(":", " ").split()[1:], float))
                    size += len(lines[-1])
                    if size >= BLOCK_VALUES or stop == len(rows.ids):
                        values = _parsed(lines, schema)
                        yield rows.part(slice(stop - len(lines), stop))._replace(values=values)
                        lines, size = [], 0

    return schema, blocks()


def _parsed(lines: list[Floats], schema: Schema) -> SparseRows:
    """From the numbers after each line's label."""
    indices, values = np.concatenate(lines).reshape(-1, 2).T
    if not ((indices >= 1) & (indices <= schema.width)).all():
        raise IndexError("an index is outside the columns")
    offsets = offsets_of([len(line) // 2 for line in lines])
    places = SparseRows(offsets, indices.astype(np.int32) - 1, values, schema.width)
    return places.with_data(values.astype(schema.dtype))
