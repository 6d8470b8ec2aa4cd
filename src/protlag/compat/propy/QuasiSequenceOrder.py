"""Coupling numbers and quasi-sequence-order. A suffix of 1 gives the residues, and 2 the terms."""

from collections import deque
from collections.abc import Callable
from functools import lru_cache
from itertools import product
from operator import add
from typing import Any

from ...tables import PROTEIN, Matrix, as_matrix, matrix_values
from ..calls import made
from ..conventions.propy import propy
from ..modules import stand_in_for_tool
from ..routing import require
from . import AALetter as AALetter
from ._shared import PARTS, Values, add_function, as_dict, values_of

__all__ = [
    "GetAAComposition",
    "GetQuasiSequenceOrder",
    "GetSequenceOrderCouplingNumber",
    "GetSequenceOrderCouplingNumberGrant",
    "GetSequenceOrderCouplingNumberSW",
    "GetSequenceOrderCouplingNumberTotal",
    "GetSequenceOrderCouplingNumberp",
]

_PAIRS = list(map("".join, product(PROTEIN.letters, repeat=2)))
_Distance1, _Distance2 = (
    dict(zip(_PAIRS, matrix_values(name).ravel().tolist(), strict=True))
    for name in ("schneider-wrede", "grantham")
)
_FRACTIONS = propy.aac_fractions()
_recent: deque[tuple[Values, Matrix]] = deque(maxlen=4)


def _with_matrix(kind: Any, matrix: Any, **parameters: Any) -> Any:
    return made(kind, matrix=_frozen(matrix), **parameters)


class _Rows(tuple[tuple[float, ...], ...]):
    """A matrix that hashes at once."""

    def __hash__(self) -> int:
        return hash(self[0])


def _frozen(matrix: Any) -> Matrix:
    """Checking 400 distances takes longer than using them, so the last few are remembered."""
    require(type(matrix) is dict, "distancematrix is not a dict")
    for distances, rows in tuple(_recent):  # a copy, which no other thread changes
        if distances == matrix:
            return rows
    require(set(_PAIRS) <= matrix.keys(), "distancematrix lacks a pair")
    require({int, float}.issuperset(map(type, matrix.values())), "a distance is no plain number")
    rows = _Rows(as_matrix(matrix))  # type: ignore[arg-type]
    _recent.appendleft((dict(matrix), rows))
    return rows


@lru_cache(maxsize=64)
def _keys(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(1, count + 1)]


def _numbered(prefix: str, descriptor: Any, sequence: str, part: slice = PARTS[""]) -> Values:
    keys, values = _keys(prefix, descriptor.width), values_of(descriptor, sequence).tolist()
    return dict(zip(keys[part], values[part], strict=True))


def _couplings(prefix: str, sequence: str, lag: int, matrix: Any) -> Values:
    return _numbered(prefix, _with_matrix(propy.socn, matrix, lag=lag), sequence)


def GetAAComposition(ProteinSequence: str) -> Values:
    return as_dict(_FRACTIONS, ProteinSequence, any_letter=True)


def GetSequenceOrderCouplingNumber(
    ProteinSequence: str, d: int = 1, distancematrix: Values = _Distance1
) -> float:
    if 0 < d < len(ProteinSequence) < 80:
        try:  # so few terms take less time than a kernel's call
            total = 0.0
            for pair in map(add, ProteinSequence, ProteinSequence[d:]):
                total += distancematrix[pair] ** 2
            return round(total, 3)
        except (KeyError, TypeError):
            pass
    return values_of(_with_matrix(propy.socn, distancematrix, lag=d), ProteinSequence).item(-1)


def GetSequenceOrderCouplingNumberp(
    ProteinSequence: str, maxlag: int = 30, distancematrix: Values | None = None
) -> Values:
    return _couplings("tau", ProteinSequence, maxlag, distancematrix)


def GetSequenceOrderCouplingNumberSW(
    ProteinSequence: str, maxlag: int = 30, distancematrix: Values = _Distance1
) -> Values:
    return _couplings("tausw", ProteinSequence, maxlag, distancematrix)


def GetSequenceOrderCouplingNumberGrant(
    ProteinSequence: str, maxlag: int = 30, distancematrix: Values = _Distance2
) -> Values:
    return _couplings("taugrant", ProteinSequence, maxlag, distancematrix)


def GetSequenceOrderCouplingNumberTotal(ProteinSequence: str, maxlag: int = 30) -> Values:
    return as_dict(made(propy.socn, lag=maxlag), ProteinSequence)


def GetQuasiSequenceOrder(ProteinSequence: str, maxlag: int = 30, weight: float = 0.1) -> Values:
    return as_dict(made(propy.qso, lag=maxlag, weight=weight), ProteinSequence)


def _one_matrix(prefix: str, part: slice, usual: Values | None) -> Callable[..., Values]:
    def function(
        ProteinSequence: str,
        maxlag: int = 30,
        weight: float = 0.1,
        distancematrix: Values | None = usual,
    ) -> Values:
        descriptor = _with_matrix(propy.qso, distancematrix, lag=maxlag, weight=weight)
        return _numbered(prefix, descriptor, ProteinSequence, part)

    return function


GetQuasiSequenceOrderp = _one_matrix("QSO", PARTS[""], None)
add_function(globals(), "GetQuasiSequenceOrderp", GetQuasiSequenceOrderp)
for _digit in "12":
    for _suffix, _prefix, _usual in (
        ("", "QSO", None),
        ("SW", "QSOSW", _Distance1),
        ("Grant", "QSOgrant", _Distance2),
    ):
        _name = f"GetQuasiSequenceOrder{_digit}{_suffix}"
        add_function(globals(), _name, _one_matrix(_prefix, PARTS[_digit], _usual))


stand_in_for_tool(globals())
