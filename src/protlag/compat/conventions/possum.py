"""POSSUM 1.0 and pssmpro 0.0.2, which agree, and BioSeq-BLM (commit 51bc6d1)."""

from ...descriptors import (
    Descriptor,
    pssm_differences,
    pssm_dt,
    pssm_sums,
    pssm_unions,
    pssm_words,
)
from ..families import profiles
from ..families.base import Tool

FAMILIES: dict[str, type[Descriptor]] = {
    "aac_pssm": pssm_sums.AACPSSM,
    "aadp_pssm": pssm_unions.AADPPSSM,
    "aatp": profiles.AATP,
    "ab_pssm": pssm_sums.ABPSSM,
    "d_fpssm": pssm_sums.DFPSSM,
    "dp_pssm": profiles.DPPSSM,
    "dpc_pssm": pssm_words.DPCPSSM,
    "edp": pssm_differences.EDP,
    "eedp": pssm_differences.EEDP,
    "k_separated_bigrams_pssm": profiles.Bigrams,
    "medp": pssm_unions.MEDP,
    "pse_pssm": profiles.PsePSSM,
    "pssm_ac": profiles.PSSMAC,
    "pssm_cc": profiles.PSSMCC,
    "pssm_composition": pssm_sums.PSSMComposition,
    "rpm_pssm": pssm_sums.RPMPSSM,
    "rpssm": pssm_differences.RPSSM,
    "s_fpssm": profiles.SFPSSM,
    "smoothed_pssm": profiles.SmoothedPSSM,
    "tpc_pssm": profiles.TPC,
    "tri_gram_pssm": profiles.Trigrams,
}
POSSUM_TYPES = ["tpc" if name == "tpc_pssm" else name for name in FAMILIES]

pssmpro, possum = Tool("pssmpro", "pssmpro"), Tool("possum", "POSSUM")
for (name, family), possum_name in zip(FAMILIES.items(), POSSUM_TYPES, strict=True):
    pssmpro.define(name, family)
    possum.define(possum_name, family)

bioseq_blm = Tool("bioseq_blm", "BioSeq-BLM")
bioseq_blm.define("pssm-dt", pssm_dt.PSSMDT, lag=4)
