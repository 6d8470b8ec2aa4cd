"""Composition of residues, dipeptides and tripeptides."""

import numpy as np

from ..conventions.propy import propy
from ..modules import stand_in_for_tool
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
    return as_dict(_AAC, ProteinSequence, any_letter=True)


def CalculateDipeptideComposition(ProteinSequence: str) -> Values:
    return as_dict(_DPC, ProteinSequence, any_letter=True)


def Getkmers() -> list[str]:
    return list(_TPC.keys)


def GetSpectrumDict(proteinsequence: str) -> dict[str, int]:
    counts = values_of(_TPC, proteinsequence, any_letter=True).astype(np.int64)
    return dict(zip(_TPC.keys, counts.tolist(), strict=True))


def CalculateAADipeptideComposition(ProteinSequence: str) -> Values:
    values = CalculateAAComposition(ProteinSequence)
    values |= CalculateDipeptideComposition(ProteinSequence)
    values.update(GetSpectrumDict(ProteinSequence))
    return values


stand_in_for_tool(globals())
