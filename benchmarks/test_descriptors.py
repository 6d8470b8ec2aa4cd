"""Every descriptor on one thread, beside its numpy reference and the time to fill its output."""

import numpy as np
import pytest
from threadpoolctl import threadpool_limits
from workloads import core_descriptors, for_peptides, protein_lengths, records_for

import protlag

SIDES = ["protlag", "numpy", "fill"]


def time_side(benchmark, descriptor, batch, side):
    with threadpool_limits(1, "blas"):
        if side == "fill":
            benchmark(np.full, (len(batch), descriptor.width), 1.0)
        else:
            benchmark(descriptor, batch, threads=1, backend="numpy" if side == "numpy" else None)


@pytest.mark.benchmark(max_time=0.1, min_rounds=3)
@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("records", ["peptides", "proteome"])
@pytest.mark.parametrize("descriptor", core_descriptors(), ids=lambda descriptor: descriptor.name)
def test_descriptor(benchmark, descriptor, records, side):
    benchmark.group = f"{descriptor.name}, {records}"
    count = 500 if descriptor.takes == "profiles" else 2000
    if records == "peptides":
        descriptor = for_peptides(descriptor)
    lengths = [8] * (5 * count) if records == "peptides" else protein_lengths(count)
    time_side(benchmark, descriptor, records_for(descriptor, lengths), side)


@pytest.mark.parametrize("side", ["protlag", "fill"])
def test_annotations(benchmark, side):
    """It has no kernel, and so no twin: only ids count, and filling the output is the limit."""
    benchmark.group = "annotations, 5 of 5,000 terms each"
    terms = np.random.default_rng(0).integers(5000, size=(5000, 5)).astype(str).tolist()
    table = {f"protein{number}": found for number, found in enumerate(terms)}
    batch = protlag.as_sequences(dict.fromkeys(table, "MKV"))
    time_side(benchmark, protlag.Annotations(table), batch, side)
