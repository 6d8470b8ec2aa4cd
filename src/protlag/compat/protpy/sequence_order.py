"""Coupling numbers and quasi-sequence-order. The `_all` functions use both matrices."""

from typing import Any

from ...core.parameters import one_of
from ..calls import made, row_of
from ..conventions.protpy import protpy
from ..families.pseudo import MATRICES
from ..modules import stand_in_for_tool
from ._shared import frame_of, in_capitals, usable_lag

__all__ = [
    "quasi_sequence_order",
    "quasi_sequence_order_all",
    "sequence_order_coupling_number",
    "sequence_order_coupling_number_",
    "sequence_order_coupling_number_all",
]

_matrix = one_of(*MATRICES)


def sequence_order_coupling_number_(
    sequence: str, d: int = 1, distance_matrix: str = "schneider-wrede"
) -> float:
    descriptor = made(protpy.socn, lag=d, matrix=_matrix("distance_matrix", distance_matrix))
    return row_of(descriptor, in_capitals(sequence)).item(-1)


def sequence_order_coupling_number(
    sequence: str, lag: int = 30, distance_matrix: str = "schneider-wrede"
) -> Any:
    matrix = _matrix("distance_matrix", distance_matrix)
    return frame_of(protpy.socn, sequence, lag=usable_lag(sequence, lag), matrix=matrix)


def sequence_order_coupling_number_all(sequence: str, lag: int = 30) -> Any:
    return frame_of(protpy.socn, sequence, lag=usable_lag(sequence, lag))


def quasi_sequence_order(
    sequence: str, lag: int = 30, weight: float = 0.1, distance_matrix: str = "schneider-wrede"
) -> Any:
    matrix, lag = _matrix("distance_matrix", distance_matrix), usable_lag(sequence, lag)
    return frame_of(protpy.qso, sequence, lag=lag, weight=weight, matrix=matrix)


def quasi_sequence_order_all(sequence: str, lag: int = 30, weight: float = 0.1) -> Any:
    return frame_of(protpy.qso, sequence, lag=usable_lag(sequence, lag), weight=weight)


stand_in_for_tool(globals())
