"""Composition, transition and distribution."""

from typing import Any

import numpy as np

from ...core.parameters import one_of
from ..calls import made, row_of
from ..conventions.protpy import PARTITIONS, protpy
from ..frames import as_frame, with_integers
from ..modules import stand_in_for_tool
from ._shared import in_capitals

__all__ = ["ctd_", "ctd_composition", "ctd_distribution", "ctd_transition"]

_BY_LOWER_CASE = {name.lower(): name for name in PARTITIONS}
_SETS = {"default": None, "ifeature13": tuple(PARTITIONS)}
_property_set = one_of(*_SETS)


def _frame(sequence: str, **parameters: Any) -> Any:
    descriptor = made(protpy.ctd, **parameters)
    values = row_of(descriptor, in_capitals(sequence))
    # The distribution, which comes last, is in integers for a class with no member.
    distribution = 15 * len(descriptor.properties) * ("D" in descriptor.parts)
    are_whole = (values[0] == 0) & (np.arange(descriptor.width, 0, -1) <= distribution)
    return with_integers(as_frame(descriptor, values), are_whole)


def _one(parts: str, sequence: str, property: str) -> Any:
    name = _BY_LOWER_CASE.get(str(property).lower().replace(" ", "_").replace("-", "_"), property)
    return _frame(sequence, parts=parts, properties=str(name))


def ctd_composition(sequence: str, property: str = "hydrophobicity") -> Any:
    return _one("C", sequence, property)


def ctd_transition(sequence: str, property: str = "hydrophobicity") -> Any:
    return _one("T", sequence, property)


def ctd_distribution(sequence: str, property: str = "hydrophobicity") -> Any:
    return _one("D", sequence, property)


def ctd_(
    sequence: str,
    property: str = "hydrophobicity",
    all_ctd: bool = True,
    property_set: str = "default",
) -> Any:
    """All three parts: of every property in the set, or without `all_ctd` of the one named."""
    names = _SETS[_property_set("property_set", property_set)]
    return _frame(sequence, properties=names) if all_ctd else _one("CTD", sequence, property)


stand_in_for_tool(globals())
