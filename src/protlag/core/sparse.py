"""Rows that hold only their values that are not zero."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..batches import offsets_of
from ..errors import ParameterError, import_extra
from ..kernels import Integers, default_backend, load_backend
from ..kernels.count_arguments import Entries
from ..limits import check_fits_in_memory

ENTRY_BYTES = 12  # a value and its column


@dataclass(frozen=True, eq=False)
class SparseRows:
    """Compressed sparse rows. Row i is at offsets[i]:offsets[i + 1], in column order."""

    offsets: Integers
    columns: NDArray[np.int32]
    data: NDArray[np.floating]
    width: int

    @classmethod
    def of(cls, values: "Values") -> "SparseRows":
        if isinstance(values, SparseRows):
            return values
        count, width = values.shape
        cells = np.flatnonzero(values != 0)
        offsets = cells.searchsorted(np.arange(count + 1) * width)
        columns = cells - np.repeat(np.arange(count) * width, np.diff(offsets))
        return cls(offsets, columns.astype(np.int32), values.take(cells), width)

    @classmethod
    def side_by_side(cls, blocks: Sequence[Entries], dtype: DTypeLike) -> Self:
        offsets = offsets_of(np.sum([block.stops - block.starts for block in blocks], axis=0))
        check_entries_fit(int(offsets[-1]))
        columns, data = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], dtype)
        places, width = offsets[:-1].copy(), 0
        for block in blocks:
            load_backend(default_backend()).copy_entries(block, width, places, columns, data)
            width += block.width
        return cls(offsets, columns, data, width)

    @classmethod
    def concatenate(cls, parts: Sequence["SparseRows"], width: int, dtype: DTypeLike) -> Self:
        return cls(
            offsets_of(np.concatenate([np.empty(0, np.int64), *(p.sizes for p in parts)])),
            np.concatenate([np.empty(0, np.int32), *(part.columns for part in parts)]),
            np.concatenate([np.empty(0, dtype), *(part.data for part in parts)]),
            width,
        )

    @property
    def sizes(self) -> Integers:
        return np.diff(self.offsets)

    @property
    def entries(self) -> Entries:
        data = self.data.astype(np.float64, copy=False)
        return Entries(self.offsets[:-1], self.offsets[1:], self.columns, data, self.width)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, rows: slice | Integers) -> Self:
        entries = self.entries
        chosen = entries._replace(starts=entries.starts[rows], stops=entries.stops[rows])
        return self.side_by_side([chosen], self.data.dtype)

    def with_data(self, data: NDArray[np.floating]) -> Self:
        """The same places with other values, of which the zeros are left out."""
        kept = np.flatnonzero(data)
        return type(self)(
            kept.searchsorted(self.offsets), self.columns[kept], data[kept], self.width
        )

    def to_scipy(self) -> Any:
        """With 32-bit indices where they do, because scikit-learn's SVMs take no others."""
        offsets = self.offsets.astype(np.int32) if len(self.data) < 2**31 else self.offsets
        parts, shape = (self.data, self.columns, offsets), (len(self), self.width)
        return import_extra("scipy.sparse", "sparse").csr_array(parts, shape)


Values: TypeAlias = NDArray[Any] | SparseRows


def as_dense(values: Values) -> NDArray[Any]:
    if not isinstance(values, SparseRows):
        return values
    dense = np.zeros((len(values), values.width), values.data.dtype)
    dense[np.repeat(np.arange(len(values)), values.sizes), values.columns] = values.data
    return dense


def with_missing(block: Entries, is_short: NDArray[np.bool_], missing: float) -> Entries:
    """The block with `missing` all along these rows. They share one run of entries."""
    if missing == 0 or not is_short.any():
        return block
    end, width = len(block.columns), block.width
    return Entries(
        np.where(is_short, end, block.starts),
        np.where(is_short, end + width, block.stops),
        np.concatenate([block.columns, np.arange(width, dtype=np.int32)]),
        np.concatenate([block.values, np.full(width, missing)]),
        width,
    )


def check_entries_fit(count: int) -> None:
    try:
        check_fits_in_memory(1, count, 2 * ENTRY_BYTES)  # joining rows takes a copy
    except ParameterError:
        raise ParameterError(
            f"these sparse rows hold up to {count:,} values, which is more than fits in this "
            "machine's memory. If records are too short, fill=0 (--fill 0) saves a NaN in each "
            "of their columns; encode_file writes any number of rows a batch at a time"
        ) from None
