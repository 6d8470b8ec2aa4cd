"""CSV and TSV: a header line, then the id, any label and flag, and the values of each record."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ...batches import Texts
from ...core.sparse import as_dense
from ...errors import InputError
from .cells import from_cells, to_cells
from .numbers import render_lines
from .rows import Fields, Rows, Schema, Table, leading_fields
from .writer import VALUES, Buffer, RowWriter

NAMES_AT_A_TIME = 1 << 15


class CsvWriter(RowWriter):
    separator: ClassVar[str] = ","

    def headers(self) -> dict[str, Iterable[Buffer]]:
        names = chain(["id"], self.schema.fields, self.schema.columns())
        return {VALUES: name_lines(names, self.separator, self.separator.encode())}

    def bodies(self, rows: Rows) -> dict[str, Buffer]:
        cells = leading_cells(rows, self.separator)
        return {VALUES: render_lines(cells, as_dense(rows.values), self.separator, self.precision)}


class TsvWriter(CsvWriter):
    separator = "\t"


def name_lines(names: Iterable[str], separator: str, between: bytes) -> Iterator[bytes]:
    """The names as cells, a few at a time, with a line end after the last."""
    names = iter(names)
    some = list(islice(names, NAMES_AT_A_TIME))
    while some:
        cells = to_cells(some, separator)
        text = np.insert(cells.data, cells.offsets[1:-1], ord(between)).tobytes()
        some = list(islice(names, NAMES_AT_A_TIME))
        yield text + (between if some else b"\n")


def leading_cells(rows: Rows, separator: str) -> list[Texts]:
    """The columns that stand in front of the values."""
    fields = (to_cells(as_strings(values), separator, True) for values in rows.fields.values())
    return [to_cells(rows.ids, separator), *fields]


def as_strings(field: NDArray[Any]) -> list[str]:
    return list(map(str, (field.astype(int) if field.dtype == bool else field).tolist()))


def open_text(path: Path) -> IO[str]:
    from xopen import xopen  # slow to import

    return xopen(path, "rt", encoding="utf-8-sig", newline="", threads=0)


def parse(lines: Iterable[str], separator: str, dtype: Any, most: int | None) -> Any:
    return np.loadtxt(lines, dtype, None, separator, ndmin=1, max_rows=most, quotechar='"')


def read(separator: str, path: Path, dtype: str, kept: Fields | None) -> Table:
    schema = read_header(path, separator, dtype, kept)
    # loadtxt first fills a whole block, which takes longer than reading a small file.
    block_rows = min(schema.block_rows, path.stat().st_size // max(schema.width, 1) + 1)
    return schema, read_rows(path, separator, schema, block_rows)


def read_header(path: Path, separator: str, dtype: str, kept: Fields | None) -> Schema:
    with open_text(path) as file:
        first = file.readline()
        if first.split(separator, 1)[0].strip('"\r\n') != "id":
            raise InputError("this is not a table of features: its first column is not 'id'", path)
        names = from_cells(parse(chain([first], file), separator, object, 1)[1:])
    fields = leading_fields(names, kept)
    return Schema(names[len(fields) :].__iter__, len(names) - len(fields), dtype, fields)


def read_rows(path: Path, separator: str, schema: Schema, block_rows: int) -> Iterator[Rows]:
    record: list[Any] = [("id", object), *schema.fields.items()]
    record += [(".values", schema.dtype, (schema.width,))] * bool(schema.width)
    with open_text(path) as file:
        parse(file, separator, object, 1)
        for line in filter(str.strip, file):
            block = parse(chain([line], file), separator, record, block_rows)
            fields = {name: block[name].copy() for name in schema.fields}
            for texts in (field for field in fields.values() if field.dtype == object):
                texts[:] = from_cells(texts)
            values = block[".values"].copy() if schema.width else np.empty((len(block), 0))
            yield Rows(from_cells(block["id"]), values, fields)
