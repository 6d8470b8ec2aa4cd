"""The descriptors, one module for each family, and the machinery that runs them."""

from .base import Descriptor, ProfileDescriptor, SequenceDescriptor
from .composition import AAC
from .pseaac import AmphiphilicPseAAC, DistancePseAAC, PseAAC
from .pssm_dt import PSSMDDT, PSSMDT, PSSMSDT

__all__ = [
    "AAC",
    "PSSMDDT",
    "PSSMDT",
    "PSSMSDT",
    "AmphiphilicPseAAC",
    "Descriptor",
    "DistancePseAAC",
    "ProfileDescriptor",
    "PseAAC",
    "SequenceDescriptor",
]
