"""CSV and TSV: a header line, then the id, any label and flag, and the values of each record."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np

from ...errors import InputError
from . import writer
from .cells import from_cells, to_cells
from .formats import Format
from .numbers import TEXT_VALUES, number_lines
from .rows import FIELDS, Layout, Rows

SEPARATORS = {"csv": ",", "tsv": "\t"}


class Writer(writer.Writer):
    def start(self) -> None:
        self.separator = SEPARATORS[self.format.name]
        names = chain(["id"], self.layout.fields, self.layout.columns)
        write_names(self.file, names, self.separator, self.separator.encode())

    def write(self, rows: Rows) -> None:
        heads, separator = row_heads(rows, self.separator), self.separator.encode()
        step = max(1, TEXT_VALUES // self.layout.width)
        for start in range(0, len(heads), step):
            lines = number_lines(rows.values[start : start + step], self.precision)
            if separator != b",":
                lines = [line.replace(b",", separator) for line in lines]
            pieces = [b"", separator, b"", b"\n"] * len(lines)
            pieces[0::4], pieces[2::4] = heads[start : start + step], lines
            self.file.write(b"".join(pieces))


def write_names(file: BinaryIO, names: Iterable[str], separator: str, between: bytes) -> None:
    names, before = iter(names), b""
    while some := list(islice(names, TEXT_VALUES)):
        file.write(before + between.join(to_cells(some, separator)))
        before = between
    file.write(b"\n")


def row_heads(rows: Rows, separator: str) -> list[bytes]:
    """What stands in front of each row's values."""
    columns = [to_cells(rows.ids, separator)]
    for name, values in rows.fields.items():
        texts = (values if name == "label" else values.astype(int).astype(str)).tolist()
        columns.append(to_cells(texts, separator, are_labels=True))
    if len(columns) == 1:
        return columns[0]
    return list(map(separator.encode().join, zip(*columns, strict=True)))


def open_text(path: Path) -> IO[str]:
    from xopen import xopen

    return xopen(path, "rt", encoding="utf-8-sig", newline="", threads=0)


def parse(lines: Iterable[str], separator: str, dtype: Any, most: int | None) -> Any:
    return np.loadtxt(lines, dtype, None, separator, ndmin=1, max_rows=most, quotechar='"')


def read(path: Path, format: Format, dtype: str) -> tuple[Layout, Iterator[Rows]]:
    layout = read_header(path, SEPARATORS[format.name], dtype)
    return layout, read_rows(path, SEPARATORS[format.name], layout, layout.block_rows)


def read_header(path: Path, separator: str, dtype: str) -> Layout:
    with open_text(path) as file:
        first = file.readline()
        if first.split(separator, 1)[0].strip('"\r\n') != "id":
            raise InputError("this is not a table of features: its first column is not 'id'", path)
        names = from_cells(parse(chain([first], file), separator, object, 1)[1:])
    fields = tuple(takewhile(FIELDS.__contains__, names))
    return Layout(names[len(fields) :], len(names) - len(fields), dtype, fields)


def read_rows(path: Path, separator: str, layout: Layout, block_rows: int) -> Iterator[Rows]:
    record: list[Any] = [("id", object), *((name, FIELDS[name]) for name in layout.fields)]
    record += [("values", layout.dtype, (layout.width,))] * bool(layout.width)
    with open_text(path) as file:
        parse(file, separator, object, 1)
        for line in filter(str.strip, file):
            block = parse(chain([line], file), separator, record, block_rows)
            fields = {name: block[name].copy() for name in layout.fields}
            if "label" in fields:
                fields["label"][:] = from_cells(fields["label"])
            values = block["values"].copy() if layout.width else np.empty((len(block), 0))
            yield Rows(from_cells(block["id"]), values, fields)
