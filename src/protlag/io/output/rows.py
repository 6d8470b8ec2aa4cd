"""What every format writes and reads back."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...batches import Names
from ...core.sparse import SparseRows, Values, as_dense

# The columns between a record's id and its values, with the name of each one's dtype
Fields = dict[str, str]
FIELDS = {"label": "object", "filled": "bool"}  # those that need not be asked for with `keep`
BLOCK_VALUES = 1 << 19  # in one block of rows that is read back
SPARSE_BLOCK_ROWS = 1 << 14  # the most in such a block, if its zeros take no room


class Rows(NamedTuple):
    ids: Names
    values: Values  # sparse only for a format or a caller that asks for that
    fields: dict[str, NDArray[Any]]

    def part(self, rows: slice) -> "Rows":
        fields = {name: field[rows] for name, field in self.fields.items()}
        return Rows(self.ids[rows], self.values[rows], fields)


class Schema(NamedTuple):
    """What all the rows of a file share."""

    columns: Callable[[], Iterator[str]]  # millions of names at once would take too much memory
    width: int
    dtype: str
    fields: Fields

    @property
    def block_rows(self) -> int:
        return max(1, BLOCK_VALUES // max(self.width, 16))


Table = tuple[Schema, Iterator[Rows]]


def leading_fields(names: list[str], kept: Fields | None) -> Fields:
    """Without a recipe to say what was kept, a feature is told by the dot in its name."""
    if kept is None:
        first = next((index for index, name in enumerate(names) if "." in name), 0)
        kept = dict.fromkeys(names[:first], "object")
    known = kept | FIELDS
    return {name: known[name] for name in takewhile(known.__contains__, names)}


def dense_blocks(blocks: Iterator[Rows], schema: Schema) -> Iterator[Rows]:
    """Sparse rows as dense ones, few enough at a time."""
    for rows in blocks:
        for start in range(0, len(rows.ids), schema.block_rows):
            part = rows.part(slice(start, start + schema.block_rows))
            yield part._replace(values=as_dense(part.values))


def joined_fields(fields: Fields, parts: list[dict[str, NDArray[Any]]]) -> dict[str, NDArray[Any]]:
    """The fields of some blocks end to end. They have their dtypes even without a block."""
    return {
        name: np.concatenate([np.empty(0, kind), *(part[name] for part in parts)])
        for name, kind in fields.items()
    }


def sparse_whole(schema: Schema, blocks: Iterator[Rows]) -> Rows:
    """All the blocks as one, with sparse values."""
    ids: list[str] = []
    values, fields = [], []
    for rows in blocks:
        ids += map(str, rows.ids)
        values.append(SparseRows.of(rows.values))
        fields.append(rows.fields)
    whole = SparseRows.concatenate(values, schema.width, schema.dtype)
    return Rows(ids, whole, joined_fields(schema.fields, fields))
