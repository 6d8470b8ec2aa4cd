"""Pse-in-One 2.0 (commit 62d31af)."""

from ...kernels import Statistic
from ..families import pse_in_one as modes
from ..families.base import Tool

pse_in_one = Tool("pse_in_one", "Pse-in-One")

pse_in_one.define("kmer", modes.Kmers)
pse_in_one.define("mismatch", modes.Mismatches)
pse_in_one.define("subsequence", modes.Subsequences)
pse_in_one.define("dr", modes.DistanceResidues)
pse_in_one.define("dp", modes.DistancePairs)

for name, parts in {"ac": {"cross": False}, "cc": {"auto": False}, "acc": {}}.items():
    pse_in_one.define(name, modes.Covariances, **parts)
    pse_in_one.define(f"d{name}", modes.NucleotideCovariances, word=2, **parts)
    pse_in_one.define(f"t{name}", modes.NucleotideCovariances, word=3, **parts)

pse_in_one.define("mac", modes.Autocorrelation, statistic=Statistic.MORAN)
pse_in_one.define("gac", modes.Geary)
pse_in_one.define("nmbac", modes.MoreauBroto)

pse_in_one.define("psednc", modes.NucleotidePseudo, word=2)
pse_in_one.define("pseknc", modes.PseudoKmers, word=2)
for prefix, in_series in (("pc", False), ("sc", True)):
    pse_in_one.define(f"{prefix}-pseaac", modes.Pseudo, in_series=in_series)
    pse_in_one.define(f"{prefix}-pseaac-general", modes.Pseudo, in_series=in_series)
    for name, word in (("psednc", 2), ("psetnc", 3)):
        general = f"{prefix}-{name}-general"
        pse_in_one.define(general, modes.NucleotidePseudo, word=word, in_series=in_series)
