"""What every format writes and reads back."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from numpy.typing import NDArray

from ...batches import Names

# What can stand between a record's id and its values, and the type of each
FIELDS = {"label": object, "filled": bool}
BLOCK_VALUES = 1 << 19  # in one block of rows that is read back


class Rows(NamedTuple):
    ids: Names
    values: NDArray[Any]
    fields: dict[str, NDArray[Any]]


class Schema(NamedTuple):
    """What all the rows of a file share."""

    columns: Callable[[], Iterator[str]]  # millions of names at once would take too much memory
    width: int
    dtype: str
    fields: tuple[str, ...]

    @property
    def block_rows(self) -> int:
        return max(1, BLOCK_VALUES // max(self.width, 16))


Table = tuple[Schema, Iterator[Rows]]
