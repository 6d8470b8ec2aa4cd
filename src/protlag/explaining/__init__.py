"""Each residue's exact share of a linear score."""

from .functions import explain

__all__ = ["explain"]
