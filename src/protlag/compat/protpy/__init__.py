"""Drop-in for protpy's descriptors. Each function returns a data frame of one row."""

from . import autocorrelation, composition, ctd, sequence_order
from .autocorrelation import *  # noqa: F403
from .composition import *  # noqa: F403
from .conjoint_triad import conjoint_triad
from .ctd import *  # noqa: F403
from .sequence_order import *  # noqa: F403

__all__ = ["conjoint_triad"]
__all__ += autocorrelation.__all__ + composition.__all__ + ctd.__all__ + sequence_order.__all__
