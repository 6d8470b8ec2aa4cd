"""What every format writes and reads back."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from numpy.typing import NDArray

# What can stand between a record's id and its values, and the type of each
FIELDS = {"label": object, "filled": bool}
BLOCK_VALUES = 1 << 20  # in one block of rows that is read back


class Rows(NamedTuple):
    ids: list[str]
    values: NDArray[Any]
    fields: dict[str, NDArray[Any]]
    kept: NDArray[Any] | None = None  # the rows' places in their batch, if records were skipped


class Layout(NamedTuple):
    """What all the rows of a file share."""

    columns: Iterable[str]  # lazy, because millions of names would not fit the memory budget
    width: int
    dtype: str
    fields: tuple[str, ...]

    @property
    def block_rows(self) -> int:
        return max(1, BLOCK_VALUES // max(self.width, 16))
