"""The codes that iFeature and iFeatureOmega write for the letter at each position."""

import os

from ...tables import PROTEIN, Scale, read_numbers, read_rows
from ...tables.blosum import blosum62_rows
from ..families.base import Q_BEFORE_E
from ..families.positions import Code

FOLDER = os.path.dirname(__file__)


def aaindex_ids() -> tuple[str, ...]:
    return tuple(read_rows("aaindex_ids", FOLDER))


def _listed(name: str, template: str) -> dict[str, Code]:
    rows = read_numbers("omega_codes", FOLDER)
    channels = ((key.partition("/"), values) for key, values in rows.items())
    scales = tuple(Scale(key[2], values) for key, values in channels if key[0] == name)
    return {name: Code(template, {"code": scales})}


_BLOSUM62 = blosum62_rows()[list(PROTEIN.letters.encode())].T.astype(float).tolist()
_BITS = [[(word >> 3 - bit & 1) - 0.5 for word in range(16)] for bit in range(4)]
_CHANNEL = "p{position}_{channel}"

PROTEIN_CODES = {
    "binary": Code("Binary_{number}", {"groups": tuple(Q_BEFORE_E)}),
    "BLOSUM62": Code("blosum62_{number}", {"code": _BLOSUM62}),
    **_listed("binary_6bit", f"Binary6_{_CHANNEL}"),
    **_listed("binary_5bit type 1", f"Binary5_t1_{_CHANNEL}"),
    **_listed("binary_5bit type 2", "Binary5_t2_{number}"),
    **_listed("AESNN3", "AESNN3_p{position}{channel}"),
    **_listed("ZScale", "ZScale_p{position}.{channel}"),
    **_listed("OPF_10bit", f"OPF_{_CHANNEL}"),
}
for _number in range(1, 8):
    PROTEIN_CODES |= _listed(f"binary_3bit type {_number}", f"Binary3_t{_number}_{_CHANNEL}")
for _number in range(1, 4):
    PROTEIN_CODES |= _listed(f"OPF_7bit type {_number}", f"OPF7_t{_number}_{_CHANNEL}")

BASE_CODES = {
    "binary": Code("Binary_{number}", {"alphabet": "dna"}),
    **{f"PS{n}": Code(f"PS{n}_{{number}}", {"alphabet": "dna", "word": n}) for n in (2, 3, 4)},
    "NCP": Code("NCP_{number}", {"code": "ncp"}),
    "EIIP": Code("EIIP_{number}", {"code": "eiip"}),
    "DBE": Code("DBE_{number}", {"code": _BITS, "alphabet": "dna", "word": 2}, masked=0.5),
}
IFEATURE_CODES = {
    "binary": PROTEIN_CODES["binary"]._replace(template="BINARY.F{number}"),
    "blosum62": PROTEIN_CODES["BLOSUM62"]._replace(template="blosum62.F{number}"),
    "zscale": Code(
        "Pos{position}.ZSCALE{channel}",
        {"code": [s._replace(name=s.name[1:]) for s in PROTEIN_CODES["ZScale"].positional["code"]]},
    ),
}
