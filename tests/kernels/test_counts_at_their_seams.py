"""Kernels that work in stretches, groups and runs, at the sizes where one ends."""

import numpy as np
import pytest
from support.generate import random_profile, random_sequence
from support.recorded import assert_close

import protlag
from protlag import AAC, EAAC, Positional, Region, Split
from protlag.pipeline.specs import parse_descriptor

pytestmark = pytest.mark.filterwarnings("ignore::protlag.DataWarning")

LENGTHS = [0, 1, 2, 3, 9, 17, 63, 64, 65, 100, 101, 192, 193, 194, 195, 240, 241, 300, 361, 520, 20]
BY_POSITION = [
    "positional",
    "positional:code=z",
    "positional:code=ncp",
    "positional:code=eiip",
    "positional:code=mass+hydrophobicity",
    "positional:code=kidera",
    "positional:alphabet=dna",
    "positional:alphabet=dna,word=2",
    "eaac",
    "eaac:alphabet=dna",
    "anf",
]


def texts_for(descriptor, lengths):
    """Varied records, those with unknown letters, and those of one letter, which fill a count."""
    known, unknown = (
        descriptor.symbols.letters,
        "X" if descriptor.symbols.kind == "protein" else "N",
    )
    kinds = (known, known + unknown, known[-1])
    return [random_sequence(n, seed, kind) for kind in kinds for seed, n in enumerate(lengths)]


@pytest.mark.parametrize(
    "spec",
    [
        "gaac",
        "gtpc:mismatches=1",
        "kmer:alphabet=dna,k=3,mismatches=2,counts=true",
        "pseeiip",
        "z-curve:k=3,phased=true",
        "cksaagp",
        "asdc",
        "pdt:lag=3",
        "pdt:lag=7,alphabet=dna,properties=all",
        "physchem",
        "physchem:n_terminus=acetyl",
        "scale-means:properties=aaindex",
        "scale-means:alphabet=dna,word=3",
        "eaac:length=520,window=255,groups=chemical5",
        "eaac:length=520,window=256,alphabet=dna,align=end",
        "anf:length=520,align=center",
    ],
)
def test_a_row_equals_the_reference_whatever_its_neighbours(backend, spec):
    descriptor = parse_descriptor(spec)
    texts, alphabet = texts_for(descriptor, LENGTHS), descriptor.symbols.name
    found = descriptor(texts, backend=backend, alphabet=alphabet)
    assert_close(found, descriptor(texts, backend="numpy", alphabet=alphabet))
    alone = [descriptor([text], backend=backend, alphabet=alphabet)[0] for text in texts]
    np.testing.assert_array_equal(found, alone)


@pytest.mark.parametrize("spec", ["gdpc", "gtpc", "kmer:alphabet=dna,k=3"])
def test_short_records_give_the_same_bits_beside_a_long_one(backend, spec):
    descriptor = parse_descriptor(spec)
    texts, options = texts_for(descriptor, range(30)), {"alphabet": descriptor.symbols.name}
    beside = descriptor([*texts, "A" * 100_000], backend=backend, **options)
    np.testing.assert_array_equal(descriptor(texts, backend=backend, **options), beside[:-1])


@pytest.mark.parametrize("lengths", [[70] * 50, [70, 0, 1, 8, 9, 64, 65]], ids=["full", "ragged"])
@pytest.mark.parametrize("spec", BY_POSITION)
def test_float32_is_the_rounded_reference(backend, spec, lengths):
    descriptor = parse_descriptor(spec).replace(length=70)
    texts, alphabet = texts_for(descriptor, lengths), descriptor.symbols.name
    expected = descriptor(texts, backend="numpy", alphabet=alphabet)
    for dtype in ("float32", "float64"):
        found = descriptor(texts, backend=backend, alphabet=alphabet, dtype=dtype, threads=2)
        np.testing.assert_array_equal(found, expected.astype(dtype), strict=True)


@pytest.mark.parametrize("other", [AAC(), EAAC(12), Split(Positional(6, "z"), 2)])
def test_float32_beside_other_columns(backend, other):
    descriptors = Region(Positional(9, "mass"), last=9), Positional(12, "z"), other
    texts = [random_sequence(12, seed) for seed in range(40)]
    expected = np.hstack([descriptor(texts) for descriptor in descriptors]).astype(np.float32)
    found = protlag.encode(texts, *descriptors, dtype="float32", backend=backend).values
    np.testing.assert_array_equal(found, expected, strict=True)


@pytest.mark.parametrize("divisor", [1, 3])
def test_scores_as_float32(backend, divisor):
    profile = random_profile(5) / divisor
    found = Positional(6, "pssm")(profile, dtype="float32", backend=backend)
    assert found.tolist() == [*profile.astype(np.float32).ravel().tolist(), *[0] * 20]


def test_your_own_subclass_still_computes_in_doubles():
    class Tiny(Positional):
        def compute(self, batch, out, job):
            super().compute(batch, out, job)
            out += 1e10
            out -= 1e10

    assert Tiny(1)("A", dtype="float32")[0] == 1
