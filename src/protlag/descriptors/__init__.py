"""The descriptors, one module for each family."""

from ..core.descriptor import Descriptor, ProfileDescriptor, SequenceDescriptor
from .annotations import Annotations
from .autocorrelation import PDT, AutoCovariance, CrossCovariance, Geary, Moran, MoreauBroto
from .composition import AAC, CKSAAP, DDE, ConjointTriad, Kmer
from .ctd import CTD
from .nucleotides import ANF, PseEIIP, ZCurve
from .parts import Region, Split
from .physicochemical import HydrophobicMoment, Physicochemical, ScaleMeans
from .positional import EAAC, Positional
from .pseaac import AmphiphilicPseAAC, DistancePseAAC, PseAAC
from .pseknc import PseKNC
from .pssm_differences import DPPSSM, EDP, EEDP, RPSSM, PsePSSM
from .pssm_dt import PSSMAC, PSSMCC, PSSMDDT, PSSMDT, PSSMSDT
from .pssm_sums import AACPSSM, ABPSSM, DFPSSM, RPMPSSM, SFPSSM, PSSMComposition, SmoothedPSSM
from .pssm_unions import AADPPSSM, AATP, MEDP
from .pssm_words import DPCPSSM, TPCPSSM, PSSMBigrams, PSSMTrigrams
from .sequence_order import QSO, SOCN
from .subsequences import ASDC, Subsequence
from .top_ranked import TopNGram, TopResidues, top_residues

__all__ = [
    "AAC",
    "AACPSSM",
    "AADPPSSM",
    "AATP",
    "ABPSSM",
    "ANF",
    "ASDC",
    "CKSAAP",
    "CTD",
    "DDE",
    "DFPSSM",
    "DPCPSSM",
    "DPPSSM",
    "EAAC",
    "EDP",
    "EEDP",
    "MEDP",
    "PDT",
    "PSSMAC",
    "PSSMCC",
    "PSSMDDT",
    "PSSMDT",
    "PSSMSDT",
    "QSO",
    "RPMPSSM",
    "RPSSM",
    "SFPSSM",
    "SOCN",
    "TPCPSSM",
    "AmphiphilicPseAAC",
    "Annotations",
    "AutoCovariance",
    "ConjointTriad",
    "CrossCovariance",
    "Descriptor",
    "DistancePseAAC",
    "Geary",
    "HydrophobicMoment",
    "Kmer",
    "Moran",
    "MoreauBroto",
    "PSSMBigrams",
    "PSSMComposition",
    "PSSMTrigrams",
    "Physicochemical",
    "Positional",
    "ProfileDescriptor",
    "PseAAC",
    "PseEIIP",
    "PseKNC",
    "PsePSSM",
    "Region",
    "ScaleMeans",
    "SequenceDescriptor",
    "SmoothedPSSM",
    "Split",
    "Subsequence",
    "TopNGram",
    "TopResidues",
    "ZCurve",
    "top_residues",
]

# Pickles then name each class by its public path, which stays the same if its module moves.
for _name in __all__:
    globals()[_name].__module__ = "protlag"
