"""All the descriptors of one protein, as methods."""

from collections.abc import Sequence
from typing import Any

from ..modules import stand_in_for_tool
from . import CTD, AAComposition, AAIndex, AALetter, Autocorrelation, GetSubSeq, PseudoAAC
from . import QuasiSequenceOrder as Order
from ._shared import Values

__all__ = ["GetProDes"]

# The functions of these two are made in loops.
_correlations: Any = Autocorrelation
_pseudo: Any = PseudoAAC


class GetProDes:
    """One protein. Each method returns a dict from column names to values."""

    AALetter = AALetter
    Version = 1.0

    def __init__(self, ProteinSequence: str = "") -> None:
        if len(ProteinSequence):
            self.ProteinSequence = ProteinSequence
        else:  # as propy3 does, whose methods then raise AttributeError
            print("You must input a protein sequence when constructing a object. It is a string!")

    def GetAAComp(self) -> Values:
        return AAComposition.CalculateAAComposition(self.ProteinSequence)

    def GetDPComp(self) -> Values:
        return AAComposition.CalculateDipeptideComposition(self.ProteinSequence)

    def GetTPComp(self) -> dict[str, int]:
        return AAComposition.GetSpectrumDict(self.ProteinSequence)

    def GetMoreauBrotoAuto(self) -> Values:
        return _correlations.CalculateNormalizedMoreauBrotoAutoTotal(self.ProteinSequence)

    def GetMoranAuto(self) -> Values:
        return _correlations.CalculateMoranAutoTotal(self.ProteinSequence)

    def GetGearyAuto(self) -> Values:
        return _correlations.CalculateGearyAutoTotal(self.ProteinSequence)

    def GetMoreauBrotoAutop(self, AAP: Values | None = None, AAPName: str = "p") -> Values:
        each = _correlations.CalculateEachNormalizedMoreauBrotoAuto
        return each(self.ProteinSequence, AAP, AAPName)

    def GetMoranAutop(self, AAP: Values | None = None, AAPName: str = "p") -> Values:
        return _correlations.CalculateEachMoranAuto(self.ProteinSequence, AAP, AAPName)

    def GetGearyAutop(self, AAP: Values | None = None, AAPName: str = "p") -> Values:
        return _correlations.CalculateEachGearyAuto(self.ProteinSequence, AAP, AAPName)

    def GetCTD(self) -> Values:
        return CTD.CalculateCTD(self.ProteinSequence)

    def GetPAAC(self, lamda: int = 10, weight: float = 0.05) -> Values:
        return _pseudo._GetPseudoAAC(self.ProteinSequence, lamda, weight)

    def GetPAACp(
        self, lamda: int = 10, weight: float = 0.05, AAP: Sequence[Values] | None = None
    ) -> Values:
        return _pseudo.GetPseudoAAC(self.ProteinSequence, lamda, weight, AAP)

    def GetAPAAC(self, lamda: int = 10, weight: float = 0.5) -> Values:
        return _pseudo.GetAPseudoAAC(self.ProteinSequence, lamda, weight)

    def GetSOCN(self, maxlag: int = 45) -> Values:
        return Order.GetSequenceOrderCouplingNumberTotal(self.ProteinSequence, maxlag)

    def GetSOCNp(self, maxlag: int = 45, distancematrix: Values | None = None) -> Values:
        return Order.GetSequenceOrderCouplingNumberp(self.ProteinSequence, maxlag, distancematrix)

    def GetQSO(self, maxlag: int = 30, weight: float = 0.1) -> Values:
        return Order.GetQuasiSequenceOrder(self.ProteinSequence, maxlag, weight)

    def GetQSOp(
        self, maxlag: int = 30, weight: float = 0.1, distancematrix: Values | None = None
    ) -> Values:
        return Order.GetQuasiSequenceOrderp(self.ProteinSequence, maxlag, weight, distancematrix)

    def GetALL(
        self,
        paac_lamda: int = 10,
        paac_weight: float = 0.05,
        apaac_lamda: int = 10,
        apaac_weight: float = 0.5,
        socn_maxlag: int = 45,
        qso_maxlag: int = 30,
        qso_weight: float = 0.1,
    ) -> Values:
        return {
            **self.GetAAComp(),
            **self.GetDPComp(),
            **self.GetMoreauBrotoAuto(),
            **self.GetMoranAuto(),
            **self.GetGearyAuto(),
            **self.GetCTD(),
            **self.GetPAAC(paac_lamda, paac_weight),
            **self.GetAPAAC(apaac_lamda, apaac_weight),
            **self.GetSOCN(socn_maxlag),
            **self.GetQSO(qso_maxlag, qso_weight),
        }

    def GetSubSeq(self, ToAA: str = "S", window: int = 3) -> list[str]:
        """Each whole stretch of 2 window + 1 residues that has `ToAA` in the middle."""
        return GetSubSeq.GetSubSequence(self.ProteinSequence, ToAA, window)

    def GetAAindex1(self, name: str, path: str = ".") -> Values:
        return AAIndex.GetAAIndex1(name, path)

    def GetAAindex23(self, name: str, path: str = ".") -> Values:
        return AAIndex.GetAAIndex23(name, path)


stand_in_for_tool(globals())
