"""Windows and mutants: the records that a scan makes from each of a batch's."""

from .mutants import mutants
from .windows import windows

__all__ = ["mutants", "windows"]
