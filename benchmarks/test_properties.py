"""Whole-sequence properties beside Biopython, and codes by position beside filling their output."""

import numpy as np
import pytest
from workloads import protein_lengths, random_proteins, records_for

from protlag import EAAC, Physicochemical, Positional

BY_POSITION = {
    "one-hot": Positional(),
    "z": Positional(code="z"),
    "ncp": Positional(code="ncp"),
    "pssm": Positional(code="pssm"),
    "eaac": EAAC(),
}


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


@pytest.mark.benchmark(max_time=0.1, min_rounds=3)
@pytest.mark.parametrize("side", ["protlag", "fill"])
@pytest.mark.parametrize("records", ["peptides", "proteome"])
@pytest.mark.parametrize("name", BY_POSITION)
def test_by_position(benchmark, name, records, side):
    benchmark.group = f"{name} by position, {records}"
    lengths = [21] * 50_000 if records == "peptides" else protein_lengths(2000).clip(max=1000)
    descriptor = BY_POSITION[name].replace(length=max(lengths))
    if side == "fill":
        benchmark(np.full, (len(lengths), descriptor.width), 1.0)
    else:
        batch = records_for(descriptor, lengths)
        benchmark(descriptor, batch, threads=1, alphabet="dna" if name == "ncp" else None)
