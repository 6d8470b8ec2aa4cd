"""Autocorrelations. Moran's and Geary's are the same whether or not a scale is standardised."""

from typing import Any

from ...tables import CLASSIC_SCALES
from ..calls import frozen_scales
from ..conventions.protpy import protpy
from ._shared import frame_of

__all__ = ["geary_autocorrelation", "moran_autocorrelation", "moreaubroto_autocorrelation"]

_CLASSIC = list(CLASSIC_SCALES)


def moreaubroto_autocorrelation(
    sequence: str, lag: int = 30, properties: Any = _CLASSIC, normalize: bool = True
) -> Any:
    scales, kind = frozen_scales(properties), protpy.moreau_broto
    return frame_of(kind, sequence, lag=lag, properties=scales, standardize=bool(normalize))


def moran_autocorrelation(
    sequence: str, lag: int = 30, properties: Any = _CLASSIC, normalize: bool = True
) -> Any:
    return frame_of(protpy.moran, sequence, lag=lag, properties=frozen_scales(properties))


def geary_autocorrelation(
    sequence: str, lag: int = 30, properties: Any = _CLASSIC, normalize: bool = True
) -> Any:
    return frame_of(protpy.geary, sequence, lag=lag, properties=frozen_scales(properties))
