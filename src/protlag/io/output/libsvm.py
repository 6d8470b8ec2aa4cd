"""LIBSVM: a label, then `index:value` for each value that is not zero, counting from 1.

The last column is written even if it is zero, because readers take the largest index as the width.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from ...batches import Texts
from ...errors import InputError
from .cells import NUMBER
from .numbers import render_lines
from .rows import Rows, Schema, Table
from .side_files import NumbersWriter, read_side_files
from .text import as_strings, open_text
from .writer import VALUES, Buffer


class LibsvmWriter(NumbersWriter):
    def headers(self) -> dict[str, Iterable[Buffer]]:
        return {VALUES: [b""], **super().headers()}

    def bodies(self, rows: Rows) -> dict[str, Buffer]:
        labels = _numeric_labels(rows)
        _check_finite(rows, self.schema)
        lines = render_lines([labels], rows.values, " ", self.precision, as_pairs=True)
        return {VALUES: lines, **super().bodies(rows)}


def _check_finite(rows: Rows, schema: Schema) -> None:
    """libsvm reads NaN without a word, and then trains a model of NaN."""
    finite = np.isfinite(rows.values)
    if finite.all():
        return
    row, column = divmod(int(finite.argmin()), schema.width)
    name, value = next(islice(schema.columns(), column, None)), rows.values[row, column]
    found = "NaN" if np.isnan(value) else "infinite"
    advice = "give undefined values a number with fill= (--fill), such as 0"
    if np.isinf(value) and schema.dtype == "float32":
        advice = f"if it is too large for float32, use dtype float64; otherwise {advice}"
    cause = f"{name} is {found}, which LIBSVM cannot hold: {advice}"
    raise InputError(cause, record=str(rows.ids[row]))


def _numeric_labels(rows: Rows) -> Texts:
    if "label" not in rows.fields:
        return Texts(np.full(len(rows.ids), ord("0"), np.uint8), np.arange(len(rows.ids) + 1))
    labels = list(map(str.strip, as_strings(rows.fields["label"])))
    for label in dict.fromkeys(labels):
        if not re.fullmatch(NUMBER, label):
            # Numbering classes as they come would number a test set differently.
            cause = f"LIBSVM needs a number as the label, not {label!r}; other formats take text"
            raise InputError(cause, record=str(rows.ids[labels.index(label)]))
    return Texts.of(labels)


def read(path: Path, dtype: str) -> Table:
    schema, heads = read_side_files(path, dtype)

    def blocks() -> Iterator[Rows]:
        with open_text(path) as file:
            for rows in heads:
                values = np.zeros((len(rows.ids), schema.width), dtype)
                for row in values:
                    numbers = np.array(file.readline().replace(":", " ").split()[1:], float)
                    row[numbers[::2].astype(int) - 1] = numbers[1::2]
                yield rows._replace(values=values)

    return schema, blocks()
