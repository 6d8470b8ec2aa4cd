"""LIBSVM: a label, then `index:value` for each value that is not zero, counting from 1.

The last column is written even if it is zero, because readers take the largest index as the width.
"""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from .cells import NUMBER
from .formats import Format
from .numbers import TEXT_VALUES, number_lines, rounded
from .rows import Layout, Rows
from .side_files import NumbersWriter, read_side_files
from .text import open_text


class Writer(NumbersWriter):
    def write(self, rows: Rows) -> None:
        super().write(rows)
        labels = _numeric_labels(rows)
        _check_finite(rows, self.layout)
        # One row can be millions of values wide, so the steps ignore where rows end.
        values, width = rows.values.reshape(-1), self.layout.width
        for start in range(0, len(values), TEXT_VALUES):
            stop = min(start + TEXT_VALUES, len(values))
            written = values[start:stop] != 0
            written[(width - 1 - start) % width :: width] = True
            places = start + np.flatnonzero(written)
            text, bounds = self._pairs(places % width + 1, values[places])
            begun = range(-(-start // width), -(-stop // width))
            cuts = [*bounds[places.searchsorted(np.array(begun) * width)].tolist(), len(text)]
            pieces = [text[: cuts[0]]]
            for row, (cut, end) in zip(begun, pairwise(cuts), strict=True):
                pieces += (b"\n" * (row > 0), labels[row], text[cut:end])
            self.file.write(b"".join(pieces))
        self.file.write(b"\n" * bool(labels))

    def _pairs(self, indices: NDArray[Any], values: NDArray[Any]) -> tuple[bytes, NDArray[Any]]:
        """` index:value` for each, end to end, and the bounds between them."""
        if not len(values):
            return b"", np.zeros(1, int)
        numbers = np.empty((1, 2 * len(values)), values.dtype)  # float32 holds any index exactly
        numbers[0, 0::2] = indices
        numbers[0, 1::2] = rounded(values, self.precision) if self.precision else values
        text = np.frombuffer(bytearray(b",") + number_lines(numbers, None)[0], np.uint8)
        spaces, colons = np.flatnonzero(text == ord(",")).reshape(-1, 2).T
        text[spaces], text[colons] = ord(" "), ord(":")
        kept = np.ones(len(text), bool)
        kept[colons - 2] = kept[colons - 1] = False  # the ".0" of each index
        bounds = np.append(spaces, len(text)) - 2 * np.arange(len(values) + 1)
        return text[kept].tobytes(), bounds


def _check_finite(rows: Rows, layout: Layout) -> None:
    """libsvm reads NaN without a word, and then trains a model of NaN."""
    finite = np.isfinite(rows.values)
    if finite.all():
        return
    row, column = divmod(int(finite.argmin()), layout.width)
    name, value = next(islice(layout.columns, column, None)), rows.values[row, column]
    found = "NaN" if np.isnan(value) else "infinite"
    advice = "give undefined values a number with fill= (--fill), such as 0"
    if np.isinf(value) and layout.dtype == "float32":
        advice = f"if it is too large for float32, use dtype float64; otherwise {advice}"
    cause = f"{name} is {found}, which LIBSVM cannot hold: {advice}"
    raise InputError(cause, record=rows.ids[row])


def _numeric_labels(rows: Rows) -> list[bytes]:
    if "label" not in rows.fields:
        return [b"0"] * len(rows.ids)
    labels = [label.strip() for label in rows.fields["label"]]
    for name, label in zip(rows.ids, labels, strict=True):
        if not re.fullmatch(NUMBER, label):
            # Numbering classes as they come would number a test set differently.
            cause = f"LIBSVM needs a number as the label, not {label!r}; other formats take text"
            raise InputError(cause, record=name)
    return [label.encode() for label in labels]


def read(path: Path, format: Format, dtype: str) -> tuple[Layout, Iterator[Rows]]:
    layout, heads = read_side_files(path, dtype)

    def blocks() -> Iterator[Rows]:
        with open_text(path) as file:
            for rows in heads:
                values = np.zeros((len(rows.ids), layout.width), dtype)
                for row in values:
                    numbers = np.array(file.readline().replace(":", " ").split()[1:], float)
                    row[numbers[::2].astype(int) - 1] = numbers[1::2]
                yield rows._replace(values=values)

    return layout, blocks()
