"""protpy 1.5.0."""

import os

from ...tables import read_numbers, read_rows
from ..families import correlation, ctd, pseudo, words
from ..families.base import Tool

PARTITIONS = {
    "hydrophobicity": "hydrophobicity",
    "normalized_vdwv": "volume",
    "polarity": "polarity",
    "charge": "charge",
    "secondary_struct": "secondary_structure",
    "solvent_accessibility": "solvent_accessibility",
    "polarizability": "polarizability",
    **{name: name for name in read_rows("ctd_groups") if name.startswith("hydrophobicity_")},
}

protpy = Tool(
    "protpy",
    "protpy",
    zeros_from=1,
    rounded=True,
    numpy_rounds_residues=True,
    total=100,
    grantham=tuple(read_numbers("grantham_protpy", os.path.dirname(__file__)).values()),
    matrix_names=("SW", "Grant", ""),
    constant_is_zero=True,
)
protpy.define("aac", words.Words, factor=100, decimals=3)
protpy.define("dpc", words.Words, size=2, factor=100, decimals=2)
protpy.define("tpc", words.Words, size=3, factor=100, decimals=3)
protpy.define("kmer", words.Kmers, factor=100, decimals=3)
protpy.define(
    "cksaap", words.SpacedPairs, template="CKSAAP_{word}_gap{gap}", factor=100, decimals=3
)
protpy.define("dde", words.Deviations, template="DDE_{word}", decimals=3, zeros_from=None)
protpy.define(
    "conjoint-triad",
    words.SpacedTriads,
    template="conj_triad_{word}_gap{gap}",
    unspaced_template="conj_triad_{}{}{}",
    rescaled=False,
)

protpy.define("paac", pseudo.PAAC, templates=("PAAC_{}",), term_factor=100)
protpy.define("apaac", pseudo.APAAC, templates=("APAAC_{}",), term_factor=100, weight=0.5)
protpy.define("socn", pseudo.SOCN, template="SOCN_{}{}")
protpy.define("qso", pseudo.QSO, templates=("QSO_{}{}",))

for name, family, prefix, decimals in (
    ("moreau-broto", correlation.OptionallyRawMoreauBroto, "MBAuto", 3),
    ("moran", correlation.Moran, "MAuto", 5),
    ("geary", correlation.Geary, "GAuto", 3),
):
    protpy.define(name, family, template=prefix + "_{}_{}", decimals=decimals)

protpy.define(
    "ctd",
    ctd.CTD,
    partitions=PARTITIONS,
    usual=7,
    column_templates={
        "C": ["CTD_C_01_{name}", "CTD_C_02_{name}", "CTD_C_03_{name}"],
        "T": ["CTD_T_12_{name}", "CTD_T_13_{name}", "CTD_T_23_{name}"],
        "D": ctd.each_point("CTD_D_0{group}_{point}_{name}", ("001", "025", "050", "075", "100")),
    },
    member_zero_is_last=True,
    decimals=3,
)
