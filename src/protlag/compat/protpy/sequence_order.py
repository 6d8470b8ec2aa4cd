"""Coupling numbers and quasi-sequence-order. The `_all` functions use both matrices."""

from typing import Any

from ..calls import made, row_of
from ..conventions.protpy import protpy
from ._shared import frame_of

__all__ = [
    "quasi_sequence_order",
    "quasi_sequence_order_all",
    "sequence_order_coupling_number",
    "sequence_order_coupling_number_",
    "sequence_order_coupling_number_all",
]


def sequence_order_coupling_number_(
    sequence: str, d: int = 1, distance_matrix: str = "schneider-wrede"
) -> float:
    return row_of(made(protpy.socn, lag=d, matrix=distance_matrix), sequence).item(-1)


def sequence_order_coupling_number(
    sequence: str, lag: int = 30, distance_matrix: str = "schneider-wrede"
) -> Any:
    return frame_of(protpy.socn, sequence, lag=lag, matrix=distance_matrix)


def sequence_order_coupling_number_all(sequence: str, lag: int = 30) -> Any:
    return frame_of(protpy.socn, sequence, lag=lag)


def quasi_sequence_order(
    sequence: str, lag: int = 30, weight: float = 0.1, distance_matrix: str = "schneider-wrede"
) -> Any:
    return frame_of(protpy.qso, sequence, lag=lag, weight=weight, matrix=distance_matrix)


def quasi_sequence_order_all(sequence: str, lag: int = 30, weight: float = 0.1) -> Any:
    return frame_of(protpy.qso, sequence, lag=lag, weight=weight)
