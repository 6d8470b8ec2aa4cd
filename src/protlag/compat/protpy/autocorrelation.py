"""Autocorrelations. Moran's and Geary's are the same whether or not a scale is standardised."""

from typing import Any

from ...tables import CLASSIC_SCALES
from ..calls import made, row_of
from ..conventions.protpy import protpy
from ..families.base import ALPHABETICAL
from ..frames import as_frame
from ..modules import stand_in_for_tool
from ..routing import require
from ._shared import frozen_ids, in_capitals, usable_lag

__all__ = ["geary_autocorrelation", "moran_autocorrelation", "moreaubroto_autocorrelation"]

_CLASSIC = list(CLASSIC_SCALES)


def _frame(kind: Any, sequence: str, lag: int, properties: Any, **more: bool) -> Any:
    names = frozen_ids([properties] if type(properties) is str else properties)
    descriptor = made(kind, lag=usable_lag(sequence, lag), properties=names, **more)
    values = row_of(descriptor, in_capitals(sequence))
    if kind is not protpy.moreau_broto:  # where the tool gives 0 or its rounding errors
        levels = descriptor.raw_scales[:, list(map(ALPHABETICAL.index, set(sequence.upper())))]
        require((levels != levels[:, :1]).any(axis=1).all(), "a property does not vary")
    return as_frame(descriptor, values)


def moreaubroto_autocorrelation(
    sequence: str, lag: int = 30, properties: Any = _CLASSIC, normalize: bool = True
) -> Any:
    return _frame(protpy.moreau_broto, sequence, lag, properties, standardize=normalize)


def moran_autocorrelation(
    sequence: str, lag: int = 30, properties: Any = _CLASSIC, normalize: bool = True
) -> Any:
    return _frame(protpy.moran, sequence, lag, properties)


def geary_autocorrelation(
    sequence: str, lag: int = 30, properties: Any = _CLASSIC, normalize: bool = True
) -> Any:
    return _frame(protpy.geary, sequence, lag, properties)


stand_in_for_tool(globals())
