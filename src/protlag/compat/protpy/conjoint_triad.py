"""Counts of conjoint triads."""

from typing import Any

import numpy as np

from ..calls import made, row_of
from ..conventions.protpy import protpy
from ..frames import as_frame
from ..modules import stand_in_for_tool
from ._shared import in_capitals

__all__ = ["conjoint_triad"]


def conjoint_triad(sequence: str, gap: int = 0) -> Any:
    descriptor = made(protpy.conjoint_triad, gap=gap)
    return as_frame(descriptor, row_of(descriptor, in_capitals(sequence)).astype(np.int64))


stand_in_for_tool(globals())
