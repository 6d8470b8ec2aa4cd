"""Composition and pseudo composition."""

from typing import Any

import numpy as np

from ...core.parameters import check_int, one_of
from ...errors import InputError
from ...limits import MAX_RECORD_LENGTH
from ..calls import as_scale, made, packed, row_of
from ..conventions.protpy import protpy
from ..frames import as_frame
from ..modules import stand_in_for_tool
from ..routing import require
from ._shared import frame_of, frozen_ids, in_capitals, usable_lag

__all__ = [
    "amino_acid_composition",
    "amphiphilic_pseudo_amino_acid_composition",
    "cksaap",
    "dde",
    "dipeptide_composition",
    "kmer_composition",
    "pseudo_amino_acid_composition",
    "tripeptide_composition",
]

_REGIONS = {"nterm": ("NT_",), "cterm": ("CT_",), "split": ("NT_", "MID_", "CT_")}


def _by_region(kind: Any, sequence: str, region: str | None, n: int) -> Any:
    """The whole sequence, its first or last `n` residues, or those and the middle."""
    if region is None:
        return frame_of(kind, sequence)
    prefixes = _REGIONS[one_of(*_REGIONS)("region", region)]
    n, sequence = check_int("n", n, 1, MAX_RECORD_LENGTH), packed([in_capitals(sequence)])[0]
    if region == "split" and len(sequence) <= 2 * n:
        raise InputError(f"length {len(sequence)} leaves no middle between two ends of {n}")
    pieces, descriptor = (
        {"NT_": sequence[:n], "MID_": sequence[n:-n], "CT_": sequence[-n:]},
        made(kind),
    )
    values = np.concatenate([row_of(descriptor, pieces[prefix]) for prefix in prefixes], axis=1)
    return as_frame(descriptor, values, prefixes=prefixes)


def amino_acid_composition(sequence: str, region: str | None = None, n: int = 25) -> Any:
    return _by_region(protpy.aac, sequence, region, n)


def dipeptide_composition(sequence: str, region: str | None = None, n: int = 25) -> Any:
    return _by_region(protpy.dpc, sequence, region, n)


def tripeptide_composition(sequence: str) -> Any:
    return frame_of(protpy.tpc, sequence)


def kmer_composition(sequence: str, k: int = 2) -> Any:
    return frame_of(protpy.kmer, sequence, k=k)


def cksaap(sequence: str, gap: int = 5) -> Any:
    return frame_of(protpy.cksaap, sequence, gap=gap)


def dde(sequence: str) -> Any:
    return frame_of(protpy.dde, sequence)


def _pseudo(kind: Any, sequence: str, lag: int, weight: float, properties: Any) -> Any:
    own = {} if properties is None else {"properties": properties}
    return frame_of(kind, sequence, lag=usable_lag(sequence, lag, 0), weight=weight, **own)


def pseudo_amino_acid_composition(
    sequence: str, lamda: int = 30, weight: float = 0.05, properties: Any = None
) -> Any:
    ids = None if properties is None else frozen_ids(properties)
    return _pseudo(protpy.paac, sequence, lamda, weight, ids)


def amphiphilic_pseudo_amino_acid_composition(
    sequence: str, lamda: int = 30, weight: float = 0.5, properties: Any = None
) -> Any:
    if properties is not None:
        require(type(properties) is list, "properties is not a list")
        properties = tuple(as_scale(scale, str(i)) for i, scale in enumerate(properties))
    return _pseudo(protpy.apaac, sequence, lamda, weight, properties)


stand_in_for_tool(globals())
