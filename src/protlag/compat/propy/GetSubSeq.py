"""The stretches around a residue."""

from ..modules import stand_in_for_tool
from ..routing import require
from . import AALetter as AALetter

__all__ = ["GetSubSequence"]


def GetSubSequence(ProteinSequence: str, ToAA: str = "S", window: int = 3) -> list[str]:
    """Each whole stretch of 2 window + 1 residues that has `ToAA` in the middle."""
    require(ToAA in AALetter and window > 0, "ToAA is no residue, or window is not positive")
    middles = range(window, len(ProteinSequence) - window)
    return [
        ProteinSequence[i - window : i + window + 1] for i in middles if ProteinSequence[i] == ToAA
    ]


stand_in_for_tool(globals())
