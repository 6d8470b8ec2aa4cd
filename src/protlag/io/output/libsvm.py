"""LIBSVM: a label, then `index:value` for each value that is not zero, counting from 1."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...errors import InputError
from .formats import Format
from .numbers import TEXT_VALUES, number_lines
from .rows import Layout, Rows
from .side_files import NumbersWriter, read_side_files
from .text import open_text

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)


class Writer(NumbersWriter):
    def write(self, rows: Rows) -> None:
        super().write(rows)
        labels = _numeric_labels(rows)
        # One row can be millions of values wide, so the steps ignore where rows end.
        values, width = rows.values.reshape(-1), self.layout.width
        for start in range(0, len(values), TEXT_VALUES):
            stop = min(start + TEXT_VALUES, len(values))
            places = start + np.flatnonzero(values[start:stop])
            items = [b" ", b"", b":", b""] * len(places)
            if len(places):
                items[1::4] = number_lines(places[None] % width + 1, None)[0].split(b",")
                items[3::4] = number_lines(values[places][None], self.precision)[0].split(b",")
            begun = range(-(-start // width), -(-stop // width))
            cuts = (4 * places.searchsorted(np.array(begun) * width)).tolist()
            pieces = items[: cuts[0]] if cuts else items
            for row, cut, end in zip(begun, cuts, [*cuts[1:], None], strict=False):
                pieces += (b"\n" * (row > 0), labels[row], *items[cut:end])
            self.file.write(b"".join(pieces))
        self.file.write(b"\n" * bool(labels))


def _numeric_labels(rows: Rows) -> list[bytes]:
    if "label" not in rows.fields:
        return [b"0"] * len(rows.ids)
    labels = [label.strip() for label in rows.fields["label"]]
    for name, label in zip(rows.ids, labels, strict=True):
        if not NUMBER.fullmatch(label):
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
