"""Drop-in for protpy's descriptors. Each function returns a data frame of one row."""

from . import autocorrelation, composition, conjoint_triad, ctd, sequence_order

__all__ = [
    name
    for module in (autocorrelation, composition, conjoint_triad, ctd, sequence_order)
    for name in module.__all__
]

from .autocorrelation import *  # noqa: F403
from .composition import *  # noqa: F403
from .conjoint_triad import *  # noqa: F403
from .ctd import *  # noqa: F403
from .sequence_order import *  # noqa: F403
