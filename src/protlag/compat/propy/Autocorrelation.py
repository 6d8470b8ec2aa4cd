"""Autocorrelations, always at 30 lags.

With K for NormalizedMoreauBroto, Moran or Geary, the functions are CalculateKAutoTotal,
CalculateEachKAuto, CalculateKAuto and one for each property, such as CalculateMoranAutoSteric.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from ...tables import CLASSIC_SCALES, Scale
from ..calls import as_scale, made
from ..conventions.propy import SCALE_NAMES, propy
from ..families.base import Q_BEFORE_E
from ..modules import stand_in_for_tool
from ..routing import require
from ._shared import NormalizeEachAAP, SequenceError, Values, add_function, as_dict, scale_dict

__all__ = ["CalculateAutoTotal", "NormalizeEachAAP"]

AALetter = list(Q_BEFORE_E)
_KINDS = {"NormalizedMoreauBroto": propy.moreau_broto, "Moran": propy.moran, "Geary": propy.geary}
_AAPropertyName, _AAProperty = SCALE_NAMES, tuple(map(scale_dict, CLASSIC_SCALES))
globals().update(zip(_AAPropertyName, _AAProperty, strict=True))


def _values(descriptor: Any, sequence: str) -> Values:
    if len(sequence) < 2 and not isinstance(descriptor, propy.moreau_broto):
        raise SequenceError("too short: a variance needs 2 residues")
    return as_dict(descriptor, sequence)


def CalculateAutoTotal(ProteinSequence: str) -> Values:
    values = {}
    for kind in _KINDS.values():
        values.update(_values(made(kind), ProteinSequence))
    return values


def _fixed(kind: Any, properties: tuple[str, ...]) -> Callable[[str], Values]:
    def function(ProteinSequence: str) -> Values:
        return _values(made(kind, properties=properties), ProteinSequence)

    return function


@lru_cache
def _with_scale(kind: Any, scale: Scale, order: str) -> Any:
    descriptor = kind(properties=scale)
    descriptor._keep("scale_order", order)  # that of the user's dict, which decides a tie
    return descriptor


def _add_functions(name: str, kind: Any) -> None:
    def each(ProteinSequence: str, AAP: Values, AAPName: str) -> Values:
        require(AAPName, "AAPName is empty")
        return _values(_with_scale(kind, as_scale(AAP, AAPName), "".join(AAP)), ProteinSequence)

    def several(
        ProteinSequence: str, AAProperty: Sequence[Values], AAPropertyName: Sequence[str]
    ) -> dict[str, Values]:
        named = zip(AAPropertyName, AAProperty, strict=True)
        return {name: each(ProteinSequence, values, name) for name, values in named}

    add_function(globals(), f"CalculateEach{name}Auto", each)
    add_function(globals(), f"Calculate{name}Auto", several)
    add_function(globals(), f"Calculate{name}AutoTotal", _fixed(kind, CLASSIC_SCALES))
    for label, scale in zip(SCALE_NAMES, CLASSIC_SCALES, strict=True):
        add_function(globals(), f"Calculate{name}Auto{label[1:]}", _fixed(kind, (scale,)))


for _name, _kind in _KINDS.items():
    _add_functions(_name, _kind)


stand_in_for_tool(globals())
