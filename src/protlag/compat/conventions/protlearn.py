"""protlearn 0.0.3."""

from ..families import correlation, ctd, pseudo, words
from ..families.base import Tool

PARTITIONS = {
    **{
        f"Hydrophobicity_{scale}": f"hydrophobicity_{scale}".removesuffix("_PRAM900101")
        for scale in (
            *("ARGP820101", "CASG920101", "ENGD860101", "FASG890101"),
            *("PONP930101", "PRAM900101", "ZIMJ680101"),
        )
    },
    "Normalized van der Waals Volume": "volume",
    "Polarity": "polarity",
    "Polarizability": "polarizability",
    "Charge": "charge",
    "Secondary structure": "secondary_structure",
    "Solvent accessibility": "solvent_accessibility",
}

protlearn = Tool(
    "protlearn",
    "protlearn",
    last_lag_only=True,
    numpy_standardizes=True,
    partitions=PARTITIONS,
    column_templates={
        "C": ["{name}-G1", "{name}-G2", "{name}-G3"],
        "T": ["{name}-T1221", "{name}-T1331", "{name}-T2332"],
        "D": ctd.each_point("{name}-G{group}D{point}"),
    },
    member_zero_is_last=True,
)
for size, name in enumerate(("aac", "dpc", "tpc"), 1):
    protlearn.define(name, words.CountsFromZero, size=size)
protlearn.define("cksaap", words.PairsAtOneGap, gap=1, zeros_from=1)
protlearn.define("conjoint-triad", words.Triads, rescaled=False, zeros_from=1)

protlearn.define("paac", pseudo.PAAC, templates=("{}", "lambda{0}"))
protlearn.define(
    "apaac",
    pseudo.APAAC,
    templates=("{}", "lambda_{1}{0}"),
    property_names={"hydrophobicity": "hphob", "hydrophilicity": "hphil"},
)
protlearn.define("socn", pseudo.SOCN)
protlearn.define("qso", pseudo.QSO, templates=("{}.{}", "{}.d{}"))

protlearn.define("moreau-broto", correlation.MoreauBroto, lag=1)
protlearn.define("moran", correlation.Moran, lag=1)
protlearn.define("geary", correlation.Geary, lag=1)
for part in "CTD":
    protlearn.define(f"ctd{part.lower()}", ctd.CTD, parts=part)
