"""iFeature (commit 1442083) and its successor, iFeatureOmegaCLI 1.0.2."""

from collections.abc import Iterable
from typing import Any

from ...tables import Scale, read_rows
from ...tables.groups import named_groups
from ..families import correlation, ctd, positions, pseudo, words
from ..families.base import Q_BEFORE_E, Tool
from .ifeature_positions import IFEATURE_CODES, aaindex_ids

RENAMED = {
    "hydrophobicity": "hydrophobicity_PRAM900101",
    "volume": "normwaalsvolume",
    "secondary_structure": "secondarystruct",
    "solvent_accessibility": "solventaccess",
}
PARTITIONS = {RENAMED.get(name, name): name for name in read_rows("ctd_groups")}
CTD_COLUMNS = {
    "C": ["{name}.G1", "{name}.G2", "{name}.G3"],
    "T": ["{name}.Tr1221", "{name}.Tr1331", "{name}.Tr2332"],
    "D": ctd.each_point("{name}.{group}.residue{point}"),
}
TRIADS = {"letter": "g{}", "separator": "."}
OMEGA_SCALES = (
    *("ANDN920101", "ARGP820101", "ARGP820102", "ARGP820103"),
    *("BEGF750101", "BEGF750102", "BEGF750103", "BHAR880101"),
)
# The names that both tools give to the descriptors
TYPES = {
    **{name: name.lower() for name in ("AAC", "DPC", "TPC", "CKSAAP", "DDE", "PAAC", "APAAC")},
    **{name: name.lower() for name in ("GAAC", "GDPC", "GTPC", "CKSAAGP")},
    **{name: name.lower() for name in ("EAAC", "EGAAC", "AAINDEX", "BINARY", "BLOSUM62", "ZSCALE")},
    **{"SOCNumber": "socn", "QSOrder": "qso", "NMBroto": "moreau-broto"},
    **{name: name.lower() for name in ("Moran", "Geary", "CTDC", "CTDT", "CTDD")},
    **{"CTriad": "conjoint-triad", "KSCTriad": "ksctriad"},
}

HABITS = {
    "deletes_unknown": True,
    "partitions": PARTITIONS,
    "column_templates": CTD_COLUMNS,
    "third_is_the_rest": True,
}
ifeature = Tool("ifeature", "iFeature", **HABITS)
ifeatureomega = Tool("ifeatureomega", "iFeatureOmega", lag=3, **HABITS)

for size, name in enumerate(("aac", "dpc", "tpc"), 1):
    ifeature.define(name, words.OrderedWords, size=size, zeros_from=0)
    ifeatureomega.define(name, words.CountableWords, size=size, zeros_from=0)
ifeature.define("cksaap", words.OrderedPairs, template="{word}.gap{gap}", deletes_unknown=False)
ifeatureomega.define("cksaap", words.CountablePairs, template="{word}.gap{gap}", gap=3)

for tool, gap, qso_weight in ((ifeature, 0, 0.1), (ifeatureomega, 3, 0.05)):
    scales = {"properties": OMEGA_SCALES} if tool is ifeatureomega else {}
    tool.define("dde", words.Deviations)
    tool.define("conjoint-triad", words.Triads, **TRIADS)
    tool.define("ksctriad", words.SpacedTriads, template="{word}.gap{gap}", gap=gap, **TRIADS)
    tool.define("paac", pseudo.PAAC, order=Q_BEFORE_E)
    tool.define("apaac", pseudo.APAAC, order=Q_BEFORE_E)
    tool.define(
        "socn", pseudo.SOCN, averaged=True, matrix_names=("Schneider", "gGrantham", "Distance")
    )
    tool.define("qso", pseudo.QSO, order=Q_BEFORE_E, residues_first=True, weight=qso_weight)
    tool.define("moreau-broto", correlation.MoreauBroto, **scales)
    tool.define("moran", correlation.Moran, **scales)
    tool.define("geary", correlation.Geary, **scales)
    for part in "CTD":
        tool.define(f"ctd{part.lower()}", ctd.CTD, parts=part)

# The five chemical groups, whose names are misspelt in two ways
GROUPS = {"order": named_groups()["chemical5"], "separator": "."}
GROUP_NAMES = ("alphatic", "aromatic", "postivecharge", "negativecharge", "uncharge")
IN_WORDS = tuple(name if name == "aromatic" else f"{name}r" for name in GROUP_NAMES)
for tool, gap, of_words, of_pairs in (
    (ifeature, 5, words.Words, words.SpacedPairs),
    (ifeatureomega, 3, words.CountableWords, words.CountablePairs),
):
    tool.define("gaac", words.Words, spellings=GROUP_NAMES, **GROUPS)
    tool.define("gdpc", of_words, size=2, spellings=IN_WORDS, zeros_from=0, **GROUPS)
    tool.define("gtpc", of_words, size=3, spellings=IN_WORDS, zeros_from=0, **GROUPS)
    tool.define(
        "cksaagp", of_pairs, template="{word}.gap{gap}", gap=gap, spellings=IN_WORDS, **GROUPS
    )

# iFeature has the entries of an earlier AAindex, and one of them with other values.
KNOWN_IDS = tuple(name for name in aaindex_ids() if not name.startswith("KARS16"))
_TENTHS = (4, 7, 150, 13, 3, 11, 14, 5, 14, 3, 5, 16, 16, 14, 15, 9, 7, 4, 9, 9)
MONM990201 = Scale("MONM990201", tuple(value / 10 for value in _TENTHS))


def own_scales(names: Iterable[str]) -> tuple[str | Scale, ...]:
    return tuple(MONM990201 if name == MONM990201.name else name for name in names)


IN_PLACE: dict[str, Any] = {"deletes_unknown": False}
BY_GROUP = {"channels": IN_WORDS, "fixed": {"groups": "chemical5"}, **IN_PLACE}
WINDOW = "SW.{position}.{channel}"
ifeature.define("eaac", positions.OrderedSliding, template=WINDOW, **IN_PLACE)
ifeature.define("egaac", positions.Sliding, template=WINDOW, **BY_GROUP)
ifeature.define(
    "aaindex",
    positions.Properties,
    template="SeqPos.{position}.{channel}",
    properties=own_scales(KNOWN_IDS),
    **IN_PLACE,
)
for name in IFEATURE_CODES:
    ifeature.define(name, positions.Coded, codes=IFEATURE_CODES, code=name, **IN_PLACE)

CROSSED = "{}_{}_lag.{}"
ifeatureomega.define("ac", correlation.Covariance, properties=OMEGA_SCALES)
ifeatureomega.define(
    "cc", correlation.Covariance, properties=OMEGA_SCALES, template="", cross_template=CROSSED
)
ifeatureomega.define("acc", correlation.Covariance, properties=OMEGA_SCALES, cross_template=CROSSED)
