"""The types of iFeatureOmegaCLI's `get_descriptor`, and the convention that computes each."""

from typing import Any, NamedTuple

from ..calls import aaindex_id, made
from ..routing import require
from .ifeature import OMEGA_SCALES, ifeatureomega


class Type(NamedTuple):
    convention: str
    prefix: str  # of each column
    keys: str = ""  # the tool's parameters that it reads
    fixed: dict[str, Any] = {}


def _one(name: str, convention: str = "", keys: str = "", **fixed: Any) -> dict[str, Type]:
    return {name: Type(convention or name.lower(), f"{name}_", keys, fixed)}


def _both(name: str, convention: str = "", keys: str = "", **fixed: Any) -> dict[str, Type]:
    """Type 1 is frequencies, and type 2 counts."""
    (kind,) = _one(name, convention, keys, **fixed).values()
    counts = kind._replace(fixed=fixed | {"relative": False})
    return {f"{name} type 1": kind, f"{name} type 2": counts}


def _each(names: str, keys: str = "") -> dict[str, Type]:
    return {name: _one(name, "", keys)[name] for name in names.split()}


PROTEIN_TYPES = {
    **_each("AAC DDE GAAC CTDC CTDT CTDD"),
    **_both("DPC") | _both("TPC") | _both("GDPC") | _both("GTPC"),
    **_both("CKSAAP", keys="kspace") | _both("CKSAAGP", keys="kspace"),
    **_one("CTriad", "conjoint_triad") | _each("KSCTriad", "kspace"),
    **_each("PAAC APAAC", "weight lambdaValue"),
    **_one("SOCNumber", "socn", "nlag") | _one("QSOrder", "qso", "nlag weight"),
    **_one("NMBroto", "moreau_broto", "aaindex nlag"),
    **_each("Moran Geary AC CC ACC", "aaindex nlag"),
}
TYPES = {"iProtein": PROTEIN_TYPES, "iDNA": {}, "iRNA": {}}

_SHARED = {"sliding_window": 5, "kspace": 3, "nlag": 3, "weight": 0.05, "lambdaValue": 3}
_PAIRS = {"distance": 0, "cp": "cp(20)"}
_OF_BASES = _SHARED | _PAIRS | {"kmer": 3, "mismatch": 1, "delta": 0}
DEFAULTS: dict[str, dict[str, Any]] = {
    "iProtein": _SHARED
    | {"PseKRAAC_model": "g-gap", "g-gap": 2, "k-tuple": 2, "RAAC_clust": 1}
    | {"aaindex": ";".join(OMEGA_SCALES)},
    "iDNA": _OF_BASES
    | {"Di-DNA-Phychem": "Twist;Tilt;Roll;Shift;Slide;Rise"}
    | {"Tri-DNA-Phychem": "Dnase I;Bendability (DNAse)"},
    "iRNA": _OF_BASES
    | {"Di-RNA-Phychem": "Rise (RNA);Roll (RNA);Shift (RNA);Slide (RNA);Tilt (RNA);Twist (RNA)"},
}
# protlag's names for the tool's parameters. The others are lists of properties.
PARAMETERS = {
    **{"lambdaValue": "lag", "nlag": "lag", "weight": "weight", "kspace": "gap"},
}


def default_settings(owner: str) -> dict[str, dict[str, Any]]:
    usual = DEFAULTS[owner] | _PAIRS
    return {
        name: {key: usual[key] for key in kind.keys.split()}
        for name, kind in TYPES[owner].items()
        if kind.keys
    }


def descriptor_for(owner: str, name: str, settings: dict[str, Any], length: int) -> Any:
    kind = TYPES[owner][name]
    family, parameters = getattr(ifeatureomega, kind.convention), dict(kind.fixed)
    for key in kind.keys.split():
        if key in PARAMETERS:
            require(type(settings[key]) in (int, float, str), f"{key} has an unusual type")
            parameters[PARAMETERS[key]] = settings[key]
        else:
            parameters["properties"] = tuple(map(aaindex_id, settings[key].split(";")))
    if "length" in family.checks:
        parameters["length"] = length
    return made(family, **parameters)
