"""protr 1.7.5."""

from ..families import correlation, ctd, profiles, pseudo, words
from ..families.base import E_BEFORE_Q, Tool

protr = Tool(
    "protr",
    "protr",
    order=E_BEFORE_Q,
    first_fastest=True,
    any_order=True,
    partitions={
        "hydrophobicity": "hydrophobicity",
        "normwaalsvolume": "volume",
        "polarity": "polarity",
        "polarizability": "polarizability",
        "charge": "charge",
        "secondarystruct": "secondary_structure",
        "solventaccess": "solvent_accessibility",
    },
    column_templates={
        "C": ["{name}.Group1", "{name}.Group2", "{name}.Group3"],
        "T": ["prop{number}.Tr1221", "prop{number}.Tr1331", "prop{number}.Tr2332"],
        "D": ctd.each_point("prop{number}.G{group}.residue{point}"),
    },
)
for size, name in enumerate(("aac", "dpc", "tpc"), 1):
    protr.define(name, words.Words, size=size)
protr.define("conjoint-triad", words.Triads, template="VS{word}")

protr.define("paac", pseudo.PAAC, templates=("Xc1.{}", "Xc2.lambda.{0}"))
protr.define("apaac", pseudo.APAAC)
protr.define("socn", pseudo.SOCN)
protr.define("qso", pseudo.QSO, residues_first=True)

protr.define("moreau-broto", correlation.MoreauBroto)
protr.define("moran", correlation.Moran)
protr.define("geary", correlation.Geary)
for part in "CTD":
    protr.define(f"ctd{part.lower()}", ctd.CTD, parts=part)

protr.define("pssm-acc", profiles.SameThenDifferent)
protr.define("pssm-feature", profiles.SigmoidRows)
