"""Composition, transition and distribution."""

from typing import Any

from ...core.parameters import one_of
from ..conventions.protpy import PARTITIONS, protpy
from ._shared import frame_of

__all__ = ["ctd_", "ctd_composition", "ctd_distribution", "ctd_transition"]

_BY_LOWER_CASE = {name.lower(): name for name in PARTITIONS}
_SETS = {"default": None, "ifeature13": tuple(PARTITIONS)}
_property_set = one_of(*_SETS)


def _one(parts: str, sequence: str, property: str) -> Any:
    name = _BY_LOWER_CASE.get(str(property).lower().replace(" ", "_").replace("-", "_"), property)
    return frame_of(protpy.ctd, sequence, parts=parts, properties=str(name))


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
    return (
        frame_of(protpy.ctd, sequence, properties=names)
        if all_ctd
        else _one("CTD", sequence, property)
    )
