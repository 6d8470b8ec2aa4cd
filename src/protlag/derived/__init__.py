"""Batches made from other batches."""

from .sliding import windows
from .substitutions import mutants

__all__ = ["mutants", "windows"]
