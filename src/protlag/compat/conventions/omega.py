"""The descriptors that iFeatureOmegaCLI 1.0.2 added to those of iFeature."""

from ... import descriptors
from ...kernels import Statistic
from ...tables import DNA
from ..families import omega, positions, words
from ..families.base import Q_BEFORE_E, OverCore
from .ifeature import BY_GROUP, IN_PLACE, OMEGA_SCALES, WINDOW, ifeatureomega
from .ifeature_positions import BASE_CODES, PROTEIN_CODES

__all__ = ["ifeatureomega"]

define = ifeatureomega.define
OF_BASES = {"alphabet": "dna"}

define("eaac", positions.OrderedSliding, template=WINDOW, order=Q_BEFORE_E, **IN_PLACE)
define("egaac", positions.Sliding, template="SW{position}.{channel}", **BY_GROUP)
define("residue-code", positions.Coded, codes=PROTEIN_CODES, **IN_PLACE)
define(
    "aaindex",
    positions.Properties,
    template="p.{position}.{channel}",
    properties=OMEGA_SCALES,
    **IN_PLACE,
)
define("asdc", OverCore, wraps=descriptors.ASDC)
define("distance-pair", omega.DistancePairs, lag=0)
define("psekraac", omega.ReducedTuples)

define("kmer", omega.Kmers, fixed=OF_BASES)
define("rckmer", omega.Kmers, fixed=OF_BASES | {"reverse_complement": True})
define("mismatch", omega.Mismatches)
define("subsequence", omega.Subsequences, deletes_unknown=False)
define(
    "cksnap",
    words.CountablePairs,
    template="{word}.gap{gap}",
    gap=3,
    symbols=DNA,
    deletes_unknown=False,
    order=DNA.spellings,
    spellings=DNA.letters,
)
define("asdc-bases", OverCore, wraps=descriptors.ASDC, fixed=OF_BASES)
define("pseeiip", OverCore, wraps=descriptors.PseEIIP)
define("z-curve", omega.ZCurve)
define("mmi", omega.MutualInformation)
define("enac", positions.Sliding, template="sw.{position}.{channel}", fixed=OF_BASES, **IN_PLACE)
define("base-code", positions.Coded, codes=BASE_CODES, **IN_PLACE)
define("anf", positions.RunningShares, **IN_PLACE)
define("lpdf", positions.RunningShares, size=2, **IN_PLACE)
define("pcp", omega.WeightedWords, lag=0)
define("pcp-by-position", omega.WordsInPlaces, lag=0, **IN_PLACE)
define("pc-pse", omega.Pseudo)
define("sc-pse", omega.Pseudo, in_series=True)
define("pseknc", omega.PseudoKmers)
define("moreau-broto-bases", omega.MoreauBroto)
define("moran-bases", omega.OverEarlierVariance, statistic=Statistic.COVARIANCE)
define("geary-bases", omega.OverEarlierVariance, statistic=Statistic.SQUARED_DIFFERENCE)
define("ac-bases", omega.Correlation, statistic=Statistic.COVARIANCE)
