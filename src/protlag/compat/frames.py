"""Data frames, made with as little work as pandas allows."""

from typing import Any

from numpy.typing import NDArray

from ..errors import import_extra
from .families.base import Convention

pandas = import_extra("pandas", "pandas")


def as_frame(
    descriptor: Convention,
    values: NDArray[Any],
    index: Any = None,
    prefixes: tuple[str, ...] = ("",),
) -> Any:
    if prefixes not in descriptor.indexes:
        keys = [prefix + key for prefix in prefixes for key in descriptor.keys]
        descriptor.indexes[prefixes] = pandas.Index(keys)
    # A view, so that naming one frame's columns does not name those of the next.
    return pandas.DataFrame(values, index, descriptor.indexes[prefixes].view(), copy=False)
