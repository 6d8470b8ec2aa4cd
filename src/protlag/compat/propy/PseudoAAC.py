"""Pseudo amino acid composition. A suffix of 1 gives the residues, and 2 the lag terms."""

from collections.abc import Sequence
from typing import Any

from ...errors import ParameterError
from ...tables import PROTEIN
from ..calls import made
from ..conventions.propy import propy
from ..families.pseudo import LastFactors
from ..modules import stand_in_for_tool
from . import AALetter as AALetter
from ._shared import (
    PARTS,
    NormalizeEachAAP,
    Values,
    add_function,
    as_dict,
    frozen_scales,
    scale_dict,
    values_of,
)
from .AAComposition import CalculateAAComposition

__all__ = [
    "GetAAComposition",
    "GetCorrelationFunction",
    "GetSequenceOrderCorrelationFactor",
    "GetSequenceOrderCorrelationFactorForAPAAC",
    "NormalizeEachAAP",
]

_Hydrophobicity, _hydrophilicity = scale_dict("hydrophobicity"), scale_dict("hydrophilicity")
_residuemass, _pK1, _pK2, _pI = map(scale_dict, ("mass", "pK1", "pK2", "pI"))

Properties = Sequence[Values] | None


def GetAAComposition(ProteinSequence: str) -> Values:
    return CalculateAAComposition(ProteinSequence)


def _add_functions(suffix: str, part: slice) -> None:
    def values(kind: Any, sequence: str, **parameters: Any) -> Values:
        return as_dict(made(kind, **parameters), sequence, part=part)

    def usual(ProteinSequence: str, lamda: int = 10, weight: float = 0.05) -> Values:
        return values(propy.paac, ProteinSequence, lag=lamda, weight=weight)

    def own(
        ProteinSequence: str, lamda: int = 30, weight: float = 0.05, AAP: Properties = None
    ) -> Values:
        scales = frozen_scales(AAP)
        return values(propy.paac, ProteinSequence, lag=lamda, weight=weight, properties=scales)

    def amphiphilic(ProteinSequence: str, lamda: int = 30, weight: float = 0.5) -> Values:
        return values(propy.apaac, ProteinSequence, lag=lamda, weight=weight)

    add_function(globals(), f"_GetPseudoAAC{suffix}", usual)
    add_function(globals(), f"GetPseudoAAC{suffix}", own)
    add_function(globals(), f"GetAPseudoAAC{suffix}", amphiphilic)


for _suffix, _part in PARTS.items():
    _add_functions(_suffix, _part)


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
