"""Parquet's page headers and footer, for plain, uncompressed columns without nulls.

pyarrow's writer holds a kilobyte for each column of each row group until it closes, which for wide
descriptors is gigabytes. This one makes the footer as it writes it, from a few numbers a group.

The structures are those of parquet.thrift, in Thrift's compact protocol. There a field is known by
`step`: its number, less that of the field before it.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..._version import __version__

MAGIC = b"PAR1"
RECIPE_KEY, WRITER = b"protlag", "protlag version"
TYPES = {"bool": 0, "int64": 2, "float32": 4, "float64": 5, "object": 6}  # the last is text
DATA_PAGE = PLAIN = REQUIRED = UNCOMPRESSED = UTF8 = 0
RLE = 3
I32, I64, BINARY, LIST, STRUCT = 5, 6, 8, 9, 12
END = b"\0"  # of a struct


class Column(NamedTuple):
    name: bytes
    type: str


class Group(NamedTuple):
    """A row group, with one page for each column."""

    rows: int
    start: int
    page_sizes: list[int]  # with their headers; the last is also that of all later columns


def page_header(rows: int, size: int) -> bytes:
    sizes = _i32(1, DATA_PAGE) + _i32(1, size) + _i32(1, size)
    encodings = _i32(1, PLAIN) + _i32(1, RLE) + _i32(1, RLE)
    return sizes + _field(2, STRUCT) + _i32(1, rows) + encodings + END + END


def footer(columns: Sequence[Column], groups: Sequence[Group]) -> Iterator[bytes]:
    """FileMetaData as far as the recipe, in pieces."""
    yield _i32(1, 1) + _list(1, STRUCT, 1 + len(columns))
    yield _text(4, b"schema") + _i32(1, len(columns)) + END
    yield b"".join(map(_schema_element, columns))
    yield _i64(1, sum(group.rows for group in groups)) + _list(1, STRUCT, len(groups))
    openings = list(map(_chunk_opening, columns))
    for group in groups:
        yield _row_group(group, openings)


def footer_end(recipe: bytes) -> bytes:
    entry = _list(1, STRUCT, 1) + _text(1, RECIPE_KEY) + _text(1, recipe) + END
    return entry + _text(1, f"{WRITER} {__version__}".encode()) + END


def _schema_element(column: Column) -> bytes:
    element = _i32(1, TYPES[column.type]) + _i32(2, REQUIRED) + _text(1, column.name)
    return element + _i32(2, UTF8) * (column.type == "object") + END


def _row_group(group: Group, openings: list[bytes]) -> bytes:
    sizes = group.page_sizes + group.page_sizes[-1:] * (len(openings) - len(group.page_sizes))
    pieces, place = [_list(1, STRUCT, len(openings))], group.start
    for opening, size in zip(openings, sizes, strict=True):
        pieces += (opening, _chunk_sizes(group.rows, size), _i64(2, place), END, END)
        place += size
    return b"".join(pieces) + _i64(1, place - group.start) + _i64(1, group.rows) + END


def _chunk_opening(column: Column) -> bytes:
    """A ColumnChunk and its ColumnMetaData, as far as they are the same in every group."""
    encodings = _list(1, I32, 2) + _varint(2 * PLAIN) + _varint(2 * RLE)
    path = _list(1, BINARY, 1) + _varint(len(column.name)) + column.name
    described = _i32(1, TYPES[column.type]) + encodings + path + _i32(1, UNCOMPRESSED)
    return _i64(2, 0) + _field(1, STRUCT) + described


@lru_cache(maxsize=8)
def _chunk_sizes(rows: int, size: int) -> bytes:
    return _i64(1, rows) + _i64(1, size) + _i64(1, size)


def _field(step: int, kind: int) -> bytes:
    return bytes([step << 4 | kind])


def _i32(step: int, value: int) -> bytes:
    return _field(step, I32) + _varint(2 * value)  # zigzag, of a number that is not negative


def _i64(step: int, value: int) -> bytes:
    return _field(step, I64) + _varint(2 * value)


def _text(step: int, text: bytes) -> bytes:
    return _field(step, BINARY) + _varint(len(text)) + text


def _list(step: int, kind: int, count: int) -> bytes:
    size = _field(count, kind) if count < 15 else _field(15, kind) + _varint(count)
    return _field(step, LIST) + size


def _varint(value: int) -> bytes:
    digits = bytearray()
    while value > 127:
        digits.append(value & 127 | 128)
        value >>= 7
    digits.append(value)
    return bytes(digits)
