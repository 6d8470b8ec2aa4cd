"""Mutants, windows and the scikit-learn encoder, each beside the best way to do without it."""

import numpy as np
import pytest
from workloads import random_profiles, random_proteins

import protlag
from protlag import PSSMDT, PseAAC
from protlag.sklearn import Encoder

RESIDUES = "ACDEFGHIKLMNPQRSTVWY"
SIZE = 31


def mutant_strings(protein):
    return {
        f"{old}{i + 1}{new}": head + new + tail
        for i, old in enumerate(protein)
        for head, tail in [(protein[:i], protein[i + 1 :])]
        for new in RESIDUES
        if new != old
    }


def window_slices(records):
    return {
        f"{name}/{i + 1}-{i + SIZE}": record[i : i + SIZE]
        for name, record in enumerate(records)
        for i in range(len(record) - SIZE + 1)
    }


@pytest.mark.parametrize("make", [protlag.mutants, mutant_strings])
def test_mutants(benchmark, make):
    benchmark.group = "PseAAC of all mutants of 350 residues"
    (protein,) = random_proteins([350])
    features = benchmark(lambda: protlag.encode(make(protein), PseAAC()))
    assert features.shape == (19 * 350, 50)


@pytest.mark.parametrize("length", [350, 5000, 35_000])
def test_scan_of_mutants(benchmark, length):
    benchmark.group = "PseAAC of all mutants, whose rows should cost the same at any length"
    (protein,) = random_proteins([length])
    values = benchmark(lambda: PseAAC()(protlag.mutants(protein), threads=1))
    assert values.shape == (19 * length, 50)


@pytest.mark.parametrize("way", ["views", "copies"])
def test_scan_of_windows(benchmark, way):
    benchmark.group = "PSSM-DT of every window of 101"
    views = protlag.windows(random_profiles([450] * 4), 101)
    copies = protlag.as_profiles(list(views))
    values = benchmark(PSSMDT(), views if way == "views" else copies, threads=1)
    assert np.array_equal(values, PSSMDT()(copies))


@pytest.mark.parametrize("way", ["windows", "slices"])
@pytest.mark.parametrize("kind", ["proteins", "matrices"])
def test_windows(benchmark, request, kind, way):
    benchmark.group = f"packed windows of {SIZE}, with ids, of {kind}"
    count, pack = (500, protlag.as_sequences) if kind == "proteins" else (50, protlag.as_profiles)
    records = [record for record in request.getfixturevalue(kind) if len(record) >= SIZE][:count]
    if way == "windows":
        batch = benchmark(protlag.windows, records, SIZE)
    else:
        batch = benchmark(lambda: pack(window_slices(records)))
    assert batch.ids == list(window_slices(records))


@pytest.mark.parametrize("way", ["descriptor", "Encoder"])
@pytest.mark.parametrize("work", ["one protein", "a proteome", "profiles"])
def test_encoder(benchmark, proteins, matrices, work, way):
    benchmark.group = f"Encoder's cost on {work}"
    descriptor, data = {
        "one protein": (PseAAC(), random_proteins([350])),
        "a proteome": (PseAAC(), proteins),
        "profiles": (PSSMDT(), matrices),
    }[work]
    values = benchmark(Encoder(descriptor).transform if way == "Encoder" else descriptor, data)
    assert np.array_equal(values, descriptor(data), equal_nan=True)
