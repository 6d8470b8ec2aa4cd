"""Pseudo amino acid composition. A suffix of 1 gives the residues, and 2 the lag terms."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from ...errors import ParameterError
from ...tables import PROTEIN
from ..calls import made
from ..conventions.propy import propy
from ..families.pseudo import LastFactors
from ..modules import stand_in_for_tool
from . import AALetter as AALetter
from ._shared import NormalizeEachAAP, Values, as_dict, frozen_scales, scale_dict, values_of
from .AAComposition import CalculateAAComposition

__all__ = [
    "GetAAComposition",
    "GetAPseudoAAC",
    "GetAPseudoAAC1",
    "GetAPseudoAAC2",
    "GetCorrelationFunction",
    "GetPseudoAAC",
    "GetPseudoAAC1",
    "GetPseudoAAC2",
    "GetSequenceOrderCorrelationFactor",
    "GetSequenceOrderCorrelationFactorForAPAAC",
    "NormalizeEachAAP",
    "_GetPseudoAAC",
    "_GetPseudoAAC1",
    "_GetPseudoAAC2",
]

_Hydrophobicity, _hydrophilicity = scale_dict("hydrophobicity"), scale_dict("hydrophilicity")
_residuemass, _pK1, _pK2, _pI = map(scale_dict, ("mass", "pK1", "pK2", "pI"))

Properties = Sequence[Values] | None


def _residues(values: Values) -> Values:
    return dict(islice(values.items(), 20))


def _terms(values: Values) -> Values:
    return dict(islice(values.items(), 20, None))


def GetAAComposition(ProteinSequence: str) -> Values:
    return CalculateAAComposition(ProteinSequence)


def _GetPseudoAAC(ProteinSequence: str, lamda: int = 10, weight: float = 0.05) -> Values:
    return as_dict(made(propy.paac, lag=lamda, weight=weight), ProteinSequence)


def _GetPseudoAAC1(ProteinSequence: str, lamda: int = 10, weight: float = 0.05) -> Values:
    return _residues(_GetPseudoAAC(ProteinSequence, lamda, weight))


def _GetPseudoAAC2(ProteinSequence: str, lamda: int = 10, weight: float = 0.05) -> Values:
    return _terms(_GetPseudoAAC(ProteinSequence, lamda, weight))


def GetPseudoAAC(
    ProteinSequence: str, lamda: int = 30, weight: float = 0.05, AAP: Properties = None
) -> Values:
    scales = frozen_scales(AAP)
    return as_dict(made(propy.paac, lag=lamda, weight=weight, properties=scales), ProteinSequence)


def GetPseudoAAC1(
    ProteinSequence: str, lamda: int = 30, weight: float = 0.05, AAP: Properties = None
) -> Values:
    return _residues(GetPseudoAAC(ProteinSequence, lamda, weight, AAP))


def GetPseudoAAC2(
    ProteinSequence: str, lamda: int = 30, weight: float = 0.05, AAP: Properties = None
) -> Values:
    return _terms(GetPseudoAAC(ProteinSequence, lamda, weight, AAP))


def GetAPseudoAAC(ProteinSequence: str, lamda: int = 30, weight: float = 0.5) -> Values:
    return as_dict(made(propy.apaac, lag=lamda, weight=weight), ProteinSequence)


def GetAPseudoAAC1(ProteinSequence: str, lamda: int = 30, weight: float = 0.5) -> Values:
    return _residues(GetAPseudoAAC(ProteinSequence, lamda, weight))


def GetAPseudoAAC2(ProteinSequence: str, lamda: int = 30, weight: float = 0.5) -> Values:
    return _terms(GetAPseudoAAC(ProteinSequence, lamda, weight))


def GetCorrelationFunction(Ri: str = "S", Rj: str = "D", AAP: Properties = None) -> float:
    terms = made(propy.paac, properties=frozen_scales(AAP)).pair_terms
    if Ri not in AALetter or Rj not in AALetter:
        raise ParameterError(f"Ri and Rj must be residues, not {Ri!r} and {Rj!r}")
    return terms.item(0, PROTEIN.letters.index(Ri), PROTEIN.letters.index(Rj))


def GetSequenceOrderCorrelationFactor(
    ProteinSequence: str, k: int = 1, AAP: Properties = None
) -> float:
    whole = made(propy.paac, lag=k, properties=frozen_scales(AAP))
    return _factors(whole, ProteinSequence)[0]


def GetSequenceOrderCorrelationFactorForAPAAC(ProteinSequence: str, k: int = 1) -> list[float]:
    return _factors(made(propy.apaac, lag=k), ProteinSequence)


def _factors(whole: Any, sequence: str) -> list[float]:
    return values_of(made(LastFactors, whole=whole), sequence).tolist()


stand_in_for_tool(globals())
