"""Composition of residues, dipeptides and tripeptides."""

import numpy as np

from ..calls import ANY_LETTER
from ..conventions.propy import propy
from . import AALetter as AALetter
from ._shared import Values, as_dict, values_of

__all__ = [
    "CalculateAAComposition",
    "CalculateAADipeptideComposition",
    "CalculateDipeptideComposition",
    "GetSpectrumDict",
    "Getkmers",
]

_AAC, _DPC, _TPC = propy.aac(), propy.dpc(), propy.tpc()


def CalculateAAComposition(ProteinSequence: str) -> Values:
    return as_dict(_AAC, ProteinSequence, ANY_LETTER)


def CalculateDipeptideComposition(ProteinSequence: str) -> Values:
    return as_dict(_DPC, ProteinSequence, ANY_LETTER)


def Getkmers() -> list[str]:
    return list(_TPC.keys)


def GetSpectrumDict(proteinsequence: str) -> dict[str, int]:
    counts = values_of(_TPC, proteinsequence, ANY_LETTER).astype(np.int64)
    return dict(zip(_TPC.keys, counts.tolist(), strict=True))


def CalculateAADipeptideComposition(ProteinSequence: str) -> Values:
    values = CalculateAAComposition(ProteinSequence)
    values |= CalculateDipeptideComposition(ProteinSequence)
    values.update(GetSpectrumDict(ProteinSequence))
    return values
