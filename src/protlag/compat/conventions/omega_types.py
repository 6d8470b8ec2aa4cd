"""The types of iFeatureOmegaCLI's `get_descriptor`, and the convention that computes each."""

import re
from typing import Any, NamedTuple

from ...tables.groups import named_groups
from ..calls import made
from ..families.omega import WithProperties
from ..routing import require
from .ifeature import KNOWN_IDS, OMEGA_SCALES, own_scales
from .ifeature_positions import BASE_CODES, PROTEIN_CODES
from .omega import ifeatureomega


class Type(NamedTuple):
    convention: str
    prefix: str  # of each column
    keys: str = ""  # the tool's parameters that it reads
    fixed: dict[str, Any] = {}


def _types(names: str, convention: str = "", keys: str = "", **fixed: Any) -> dict[str, Type]:
    """Types whose columns start with their name."""
    return {n: Type(convention or n.lower(), f"{n}_", keys, fixed) for n in names.split()}


def _both(types: dict[str, Type], **for_counts: bool) -> dict[str, Type]:
    """Type 1 is frequencies, and type 2 counts."""
    both = {f"{name} type 1": kind for name, kind in types.items()}
    return both | {f"{n} type 2": kind._replace(fixed=for_counts) for n, kind in types.items()}


# For each family of PseKRAAC, its smallest number of groups
REDUCED: dict[str, int] = {}
for _name, _groups in named_groups().items():
    if _name.startswith("psekraac"):
        REDUCED.setdefault(_name.removeprefix("psekraac").partition("-")[0].upper(), len(_groups))

PROTEIN_TYPES = {
    **_types("AAC DDE GAAC CTDC CTDT CTDD ASDC"),
    **_both(_types("DPC TPC GDPC GTPC") | _types("CKSAAP CKSAAGP", "", "kspace"), relative=False),
    **_types("CTriad", "conjoint_triad"),
    **_types("KSCTriad", "", "kspace"),
    **_types("PAAC APAAC", "", "weight lambdaValue"),
    **_types("SOCNumber", "socn", "nlag"),
    **_types("QSOrder", "qso", "nlag weight"),
    **_types("NMBroto", "moreau_broto", "aaindex nlag"),
    **_types("Moran Geary AC CC ACC", "", "aaindex nlag"),
    **_types("EAAC EGAAC", "", "sliding_window"),
    **{name: Type("residue_code", "", "", {"code": name}) for name in PROTEIN_CODES},
    "AAIndex": Type("aaindex", "AAindex_", "aaindex"),
    "DistancePair": Type("distance_pair", "DP_", "distance cp"),
    **{
        f"PseKRAAC type {name}": Type(
            "psekraac", "", "lambdaValue PseKRAAC_model g-gap k-tuple RAAC_clust"
        )
        for name in REDUCED
    },
}


def _of_bases(alphabet: str) -> dict[str, Type]:
    """What iDNA and iRNA share. The tool's DCC and DACC are in fact its DAC."""
    di, own = f"Di-{alphabet.upper()}-Phychem", {"alphabet": alphabet}
    curves = {9: (1, True), 12: (2, False), 36: (2, True), 48: (3, False), 144: (3, True)}
    return {
        **_both(_types("Kmer", "", "kmer"), counts=True),
        **_both(_types("CKSNAP", "", "kspace"), relative=False),
        **_types("NAC", "kmer", k=1),
        **_types("Mismatch", "", "kmer mismatch"),
        **_types("Subsequence", "", "kmer delta"),
        **_types("ANF LPDF MMI"),
        **_types("ASDC", "asdc_bases"),
        **_types("ENAC", "", "sliding_window"),
        **{n: Type("base_code", "", "", {"code": n}) for n in BASE_CODES if n != "EIIP"},
        **{
            f"Z_curve_{width}bit": Type(
                "z_curve", f"Zcurve{width}_", "", {"k": k, "phased": phased}
            )
            for width, (k, phased) in curves.items()
        },
        **_types("DPCP", "pcp", di, **own),
        "DPCP type2": Type("pcp_by_position", "DPCP2_", di, own),
        **_types("NMBroto", "moreau_broto_bases", f"nlag {di}", **own),
        **_types("Moran", "moran_bases", f"nlag {di}", **own),
        **_types("Geary", "geary_bases", f"nlag {di}", **own),
        **_types("DAC DCC DACC", "ac_bases", f"nlag {di}", **own),
        **_types("PseDNC PCPseDNC", "pc_pse", f"{di} weight lambdaValue", **own),
        **_types("SCPseDNC", "sc_pse", f"{di} weight lambdaValue", **own),
        **_types("PseKNC", "", f"{di} weight lambdaValue kmer", **own),
    }


_TRI = "Tri-DNA-Phychem"
DNA_TYPES = _of_bases("dna") | {
    **_both({"RCKmer": Type("rckmer", "", "kmer")}, counts=True),
    **_types("PseEIIP"),
    "EIIP": Type("base_code", "", "", {"code": "EIIP"}),
    **_types("TPCP", "pcp", _TRI, word=3, properties="all"),  # whichever are asked for
    "TPCP type2": Type("pcp_by_position", "TPCP2_", _TRI, {"word": 3}),
    **_types("TAC TCC TACC", "ac_bases", f"nlag {_TRI}", word=3),
    **_types("PCPseTNC", "pc_pse", f"{_TRI} weight lambdaValue", word=3),
    **_types("SCPseTNC", "sc_pse", f"{_TRI} weight lambdaValue", word=3),
}
TYPES = {"iProtein": PROTEIN_TYPES, "iDNA": DNA_TYPES, "iRNA": _of_bases("rna")}

_USUAL = {key: ";".join(names) for key, names in WithProperties.usual.items()}
_PAIRS = {"distance": 0, "cp": "cp(20)"}
_LAGS = {"nlag": 3, "lambdaValue": 3, "weight": 0.05}
_WINDOWS = {"sliding_window": 5, "kspace": 3}
_OF_BASES = _WINDOWS | {"kmer": 3, "mismatch": 1, "delta": 0}
_TUPLES = {"PseKRAAC_model": "g-gap", "g-gap": 2, "k-tuple": 2, "RAAC_clust": 1}
DEFAULTS: dict[str, dict[str, Any]] = {
    "iProtein": {**_WINDOWS, **_LAGS, **_TUPLES, "aaindex": ";".join(OMEGA_SCALES)},
    "iDNA": {
        **_OF_BASES,
        "Di-DNA-Phychem": _USUAL["dna", 2],
        _TRI: _USUAL["dna", 3],
        **_PAIRS,
        **_LAGS,
    },
    "iRNA": {**_OF_BASES, "Di-RNA-Phychem": _USUAL["rna", 2], **_PAIRS, **_LAGS},
}
# protlag's names for those of the tool's parameters that it takes as they are
PARAMETERS = {
    **dict.fromkeys(["lambdaValue", "nlag", "distance"], "lag"),
    **{"kspace": "gap", "g-gap": "gap", "kmer": "k", "k-tuple": "k", "weight": "weight"},
    **{"sliding_window": "window", "mismatch": "mismatches", "delta": "decay"},
    "PseKRAAC_model": "model",
}


def default_settings(owner: str) -> dict[str, dict[str, Any]]:
    settings = {}
    for name, kind in TYPES[owner].items():
        usual = DEFAULTS[owner] | _PAIRS | {"RAAC_clust": REDUCED.get(name.split()[-1])}
        if kind.keys:
            settings[name] = {key: usual[key] for key in kind.keys.split()}
    return settings


def descriptor_for(owner: str, name: str, settings: dict[str, Any], length: int) -> Any:
    kind = TYPES[owner][name]
    family, parameters = getattr(ifeatureomega, kind.convention), {}
    for key in kind.keys.split():
        require(key in settings, f"the parameters of {name} lack {key!r}")
        value = settings[key]
        require(type(value) in (int, float, str), f"{key} is of type {type(value).__name__}")
        if key in PARAMETERS:
            parameters[PARAMETERS[key]] = value
        elif key == "cp":
            parameters["groups"] = re.sub(r"^cp\((\d+)\)$|.*", r"cp\1", value, count=1)
        elif key == "RAAC_clust":
            parameters["groups"] = f"psekraac{name.split()[-1]}-{value!r}"
        elif key == "aaindex":
            require(set(value.split(";")) <= set(KNOWN_IDS), "the tool lacks one of the properties")
            parameters["properties"] = own_scales(value.split(";"))
        else:
            parameters["properties"] = tuple(value.split(";"))
    if "length" in family.checks:
        parameters["length"] = length
    return made(family, **parameters | kind.fixed)
