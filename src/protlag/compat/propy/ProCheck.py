"""Whether a text is a protein."""

from ..modules import stand_in_for_tool
from ..routing import require
from . import AALetter as AALetter

__all__ = ["ProteinCheck"]

_RESIDUES = frozenset(AALetter)


def ProteinCheck(ProteinSequence: str) -> int:
    """The length, or 0 if a letter is not one of the 20 residues."""
    require(ProteinSequence, "the sequence is empty")
    return len(ProteinSequence) * _RESIDUES.issuperset(ProteinSequence)


stand_in_for_tool(globals())
