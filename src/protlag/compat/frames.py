"""Data frames, made with as little work as pandas allows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import import_extra
from .families.base import Convention

pandas = import_extra("pandas", "pandas")


def as_frame(
    descriptor: Convention,
    values: NDArray[Any],
    ids: list[str] | None = None,
    prefixes: tuple[str, ...] = ("",),
) -> Any:
    if prefixes not in descriptor.indexes:
        keys = [prefix + key for prefix in prefixes for key in descriptor.keys]
        descriptor.indexes[prefixes] = pandas.Index(keys)
    # A view, so that naming one frame's columns does not name those of the next.
    columns = descriptor.indexes[prefixes].view()
    index = None if ids is None else pandas.Index(ids, dtype=columns.dtype)
    return pandas.DataFrame(values, index, columns, copy=False)


def with_integers(frame: Any, are_whole: NDArray[np.bool_]) -> Any:
    """The frame with these columns as integers. `astype` takes ten times as long."""
    if not are_whole.any():
        return frame
    parts = frame.loc[:, ~are_whole], frame.loc[:, are_whole].astype(np.int64)
    return pandas.concat(parts, axis=1)[frame.columns]
