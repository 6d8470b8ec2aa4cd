"""Autocorrelations. Moran's and Geary's are the same whether or not a scale is standardised."""

from collections.abc import Callable
from typing import Any

from ...tables import CLASSIC_SCALES
from ...tables.scales import raw_scales
from ..conventions.protpy import protpy
from ..families.base import ALPHABETICAL
from ..modules import stand_in_for_tool
from ..routing import require
from ._shared import frame_of, frozen_ids, usable_lag

__all__ = ["geary_autocorrelation", "moran_autocorrelation", "moreaubroto_autocorrelation"]

_CLASSIC = list(CLASSIC_SCALES)


def _function(kind: Any) -> Callable[..., Any]:
    def function(
        sequence: str, lag: int = 30, properties: Any = _CLASSIC, normalize: bool = True
    ) -> Any:
        names = frozen_ids([properties] if type(properties) is str else properties)
        more = {"standardize": normalize} if kind is protpy.moreau_broto else {}
        frame = frame_of(kind, sequence, lag=usable_lag(sequence, lag), properties=names, **more)
        if kind is not protpy.moreau_broto:  # where the tool gives 0 or its rounding errors
            levels = raw_scales(names)[:, list(map(ALPHABETICAL.index, set(sequence.upper())))]
            require((levels != levels[:, :1]).any(axis=1).all(), "a property does not vary")
        return frame

    return function


moreaubroto_autocorrelation = _function(protpy.moreau_broto)
moran_autocorrelation = _function(protpy.moran)
geary_autocorrelation = _function(protpy.geary)


stand_in_for_tool(globals())
