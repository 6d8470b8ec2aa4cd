"""Choose between the compiled kernels of positions and properties, and their numpy reference."""

from typing import TYPE_CHECKING, cast

from . import _properties
from .backends import Job

if TYPE_CHECKING:
    from .reference import properties

    class PropertyKernels:
        """Either module. The reference states each signature once."""

        largest_moments = staticmethod(properties.largest_moments)
        physicochemical = staticmethod(properties.physicochemical)
        position_rows = staticmethod(properties.position_rows)
        position_scores = staticmethod(properties.position_scores)
        weighted_sums = staticmethod(properties.weighted_sums)
        window_shares = staticmethod(properties.window_shares)


def property_kernels(job: Job) -> "PropertyKernels":
    """Only the reference has its own: one build serves every CPU."""
    return cast("PropertyKernels", getattr(job.kernels, "properties", _properties))
