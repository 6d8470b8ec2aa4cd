"""propy3 2.0.1."""

from ...tables import CLASSIC_SCALES
from ..families import correlation, ctd, pseudo, words
from ..families.base import E_BEFORE_Q, Q_BEFORE_E, Tool

SCALE_NAMES = (
    *("_Hydrophobicity", "_AvFlexibility", "_Polarizability", "_FreeEnergy"),
    *("_ResidueASA", "_ResidueVol", "_Steric", "_Mutability"),
)
PARTITIONS = {
    "_Polarizability": "polarizability",
    "_SolventAccessibility": "solvent_accessibility",
    "_SecondaryStr": "secondary_structure",
    "_Charge": "charge",
    "_Polarity": "polarity",
    "_NormalizedVDWV": "volume",
    "_Hydrophobicity": "hydrophobicity",
}
CTD_COLUMNS = {
    "C": ["{name}C1", "{name}C2", "{name}C3"],
    "T": ["{name}T12", "{name}T13", "{name}T23"],
    "D": ctd.each_point("{name}D{group}{point}", ("001", "025", "050", "075", "100")),
}

propy = Tool(
    "propy",
    "propy3",
    order=E_BEFORE_Q,
    zeros_from=1,
    rounded=True,
    signs_empty_sums=True,
    property_names=dict(zip(CLASSIC_SCALES, SCALE_NAMES, strict=True)),
)
propy.define("aac", words.SeparateWords, factor=100, decimals=3)
propy.define("dpc", words.SeparateWords, size=2, factor=100, decimals=2, zeros_from=2)
propy.define("tpc", words.SeparateWords, size=3, relative=False)
propy.define("aac-fractions", words.SeparateWords, decimals=3)

percent = {"lag": 10, "total": 100, "term_factor": 100, "zeros_from": None}
propy.define("paac", pseudo.PAAC, templates=("PAAC{}",), **percent)
propy.define(
    "apaac", pseudo.APAAC, templates=("APAAC{}",), weight=0.5, residues_add_pairs=True, **percent
)
propy.define("socn", pseudo.SOCN, lag=45, template="tau{}{}", matrix_names=("sw", "grant", ""))
propy.define("qso", pseudo.QSO, total=1, templates=("QSO{}{}",), matrix_names=("SW", "grant", ""))

for name, family, prefix in (
    ("moreau-broto", correlation.NeighbourMoreauBroto, "MoreauBrotoAuto"),
    ("moran", correlation.Moran, "MoranAuto"),
    ("geary", correlation.ShrunkGeary, "GearyAuto"),
):
    propy.define(name, family, template=prefix + "{}{}", decimals=3, order=Q_BEFORE_E)

propy.define(
    "ctd",
    ctd.CTD,
    partitions=PARTITIONS,
    column_templates=CTD_COLUMNS,
    member_zero_is_last=True,
    unknown_in_length=True,
    decimals=3,
)
