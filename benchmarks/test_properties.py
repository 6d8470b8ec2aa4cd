"""Whole-sequence properties beside Biopython."""

import pytest
from workloads import protein_lengths, random_proteins

from protlag import Physicochemical


def protparam(analyse, texts):
    for one in map(analyse, texts):
        one.molecular_weight(), one.gravy(), one.aromaticity(), one.instability_index()
        one.charge_at_pH(7), one.isoelectric_point()
        one.secondary_structure_fraction(), one.molar_extinction_coefficient()


@pytest.mark.benchmark(max_time=0.2, min_rounds=3)
@pytest.mark.parametrize("side", ["protlag", "Biopython"])
@pytest.mark.parametrize("records", ["peptides", "proteome"])
def test_physicochemical(benchmark, records, side):
    benchmark.group = f"physchem beside ProtParam, {records}"
    texts = random_proteins([20] * 5000 if records == "peptides" else protein_lengths(2000))
    if side == "protlag":
        benchmark(Physicochemical(), texts, threads=1)
    else:
        benchmark(protparam, pytest.importorskip("Bio.SeqUtils.ProtParam").ProteinAnalysis, texts)
