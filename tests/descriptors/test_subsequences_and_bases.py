"""ASDC, Subsequence, PDT, PseEIIP, ZCurve and ANF, against plain loops and recorded tools."""

from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.generate import RESIDUES, random_sequence, sequences
from support.recorded import assert_close, sequence_case
from support.runs import no_warnings

import protlag
from protlag import ANF, ASDC, PDT, InputError, ParameterError, PseEIIP, Subsequence, ZCurve

pytestmark = no_warnings

genes = sequences("ACGT", "N", 70)


def plain_subsequences(text, letters, k, decay):
    weights = Counter()
    for places in combinations([i for i, letter in enumerate(text) if letter in letters], k):
        span = places[-1] - places[0] + 1
        weights[tuple(text[i] for i in places)] += 1 if span == k else decay**span
    return np.array([weights[word] if weights else np.nan for word in product(letters, repeat=k)])


def known_words(text, k):
    words = ((i, text[i : i + k]) for i in range(len(text) - k + 1))
    return [(i, word) for i, word in words if "N" not in word]


@given(sequences(longest=100))
def test_asdc(backend, texts):
    counts = np.array([plain_subsequences(text, RESIDUES, 2, 1) for text in texts])
    assert_close(ASDC(counts=True)(texts, backend=backend, alphabet="protein"), counts, 0)
    shares = counts / counts.sum(axis=1, keepdims=True)
    assert_close(ASDC()(texts, backend=backend, alphabet="protein"), shares, 0)


def test_asdc_of_long_records_and_of_groups(backend):
    found = ASDC("dna", counts=True)("A" * 100_000 + "N" * 500 + "C" * 361, backend=backend)
    assert found[[0, 1, 4, 5]].tolist() == [100_000 * 99_999 / 2, 36_100_000, 0, 361 * 180]
    gene = random_sequence(800, letters="ACGTN")
    expected = plain_subsequences(gene.translate(str.maketrans("GT", "AC")), "AC", 2, 1)
    assert_close(ASDC("dna", ["AG", "CT"], True)(gene, backend=backend), expected, 0)


@given(sequences("ACGT", "N", 24), st.integers(2, 4), st.sampled_from([0, 1e-60, 0.3, 0.9, 1]))
def test_subsequence(backend, texts, k, decay):
    expected = [plain_subsequences(text, "ACGT", k, decay) for text in texts]
    assert_close(Subsequence(k, decay, "dna")(texts, backend=backend), expected)


@pytest.mark.parametrize(("k", "length", "decay"), [(3, 60, 0.5), (3, 70, 0.01), (2, 700, 0.6)])
def test_small_weights_of_subsequences_keep_their_digits(backend, k, length, decay):
    text = random_sequence(length, letters=RESIDUES + "X")
    found = Subsequence(k, decay)(text, backend=backend)
    np.testing.assert_allclose(found, plain_subsequences(text, RESIDUES, k, decay), 1e-12, 1e-190)


@pytest.mark.parametrize("alphabet", ["protein", "dna"])
@pytest.mark.parametrize("length", [63, 64, 1024, 1025, 2100])
def test_long_records_against_a_sum_over_the_middle_letter(backend, alphabet, length):
    letters, decay = RESIDUES if alphabet == "protein" else "ACGT", 0.99
    text = random_sequence(length, letters=letters * 5 + "X")
    ones = np.array([[letter == known for known in letters] for letter in text], float)
    distances = np.subtract.outer(np.arange(length), np.arange(length))
    weights = np.where(distances > 0, decay ** np.abs(distances), 0)
    gapped = decay * np.einsum("ia,ib,ic->abc", weights @ ones, ones, weights.T @ ones)
    unbroken = np.einsum("ia,ib,ic->abc", ones[:-2], ones[1:-1], ones[2:])
    found = Subsequence(3, decay, alphabet)(text, backend=backend)
    assert_close(found, (gapped + (1 - decay**3) * unbroken).ravel())


@given(sequences(longest=60))
def test_pdt(backend, texts):
    aaindex1 = pytest.importorskip("aaindex").aaindex1
    expected, names = [], ["KYTJ820101", "FASG760101", "BULH740102"]
    for text, name, lag in product(texts, names, (1, 2, 3)):
        raw = np.array([aaindex1[name]["values"][letter] for letter in RESIDUES])
        z = dict(zip(RESIDUES, (raw - raw.mean()) / raw.std(), strict=True))
        terms = [
            (z[a] - z[b]) ** 2 for a, b in zip(text, text[lag:], strict=False) if {a, b} <= {*z}
        ]
        expected.append(np.mean(terms) if terms else np.nan)
    found = protlag.encode(texts, PDT(), backend=backend, alphabet="protein")
    chosen = [found[f"pdt.{name}.lag{lag}"] for name, lag in product(names, (1, 2, 3))]
    assert_close(np.transpose(chosen).ravel(), expected)
    assert_close(PDT(3, names)(texts, backend=backend, alphabet="protein").ravel(), expected)


@given(genes)
def test_pdt_of_many_properties_of_dinucleotides(backend, texts):
    every = PDT(2, "all", "dna")
    each = [every.replace(properties=name) for name in every.properties[::20]]
    expected = protlag.encode(texts, each, backend=backend)
    found = protlag.encode(texts, every, backend=backend)
    assert_close(np.transpose([found[name] for name in expected.columns]), expected)


@given(genes)
def test_pseeiip(backend, texts):
    potentials, expected = {"A": 0.126, "C": 0.134, "G": 0.0806, "T": 0.1335}, []
    for text, word in product(texts, map("".join, product("ACGT", repeat=3))):
        words = [found for _, found in known_words(text, 3)]
        share = words.count(word) / len(words) if words else np.nan
        expected.append(share * sum(map(potentials.get, word)))
    assert_close(PseEIIP()(texts, backend=backend).ravel(), expected)


@given(genes, st.integers(1, 3), st.booleans())
def test_z_curve(backend, texts, k, phased):
    expected, phases = [], 3 if phased else 1
    for text, prefix, phase in product(texts, product("ACGT", repeat=k - 1), range(phases)):
        words = known_words(text, k)
        last = [word[-1] for i, word in words if (i % phases, *word[:-1]) == (phase, *prefix)]
        for plus in ("AG", "AC", "AT"):
            total = sum(1 if base in plus else -1 for base in last)
            expected.append(total / len(words) if words else np.nan)
    assert_close(ZCurve(k, phased)(texts, backend=backend).ravel(), expected, 0)


@given(genes)
def test_anf(backend, texts):
    for text, start, end in zip(
        texts, *(ANF(70, align)(texts, backend=backend) for align in ("start", "end")), strict=True
    ):
        so_far = [text[: i + 1].replace("N", "") for i in range(len(text))]
        shares = [
            seen.count(base) / max(len(seen), 1) for seen, base in zip(so_far, text, strict=True)
        ]
        zeros = [0] * (70 - len(text))
        assert (start.tolist(), end.tolist()) == (shares + zeros, zeros + shares)


@pytest.mark.parametrize(
    ("name", "descriptor"),
    [
        ("ASDC", ASDC()),
        ("dna.ASDC", ASDC("dna")),
        ("dna.PseEIIP", PseEIIP()),
        ("dna.Subsequence.alt", Subsequence(3, 0.5, "dna")),
        ("dna.ANF", protlag.Region(ANF(20), first=20)),
        *((f"dna.Z_curve_{bits}bit", f"Z_curve_{bits}bit") for bits in (9, 12, 36, 48, 144)),
    ],
)
def test_recorded_ifeatureomega(name, descriptor):
    case = sequence_case("iFeatureOmega-counts", name)
    assert_close(protlag.encode(case["sequences"], descriptor), case["values"])


@pytest.mark.parametrize("decay", [0, 0.5, 1])
def test_recorded_pse_in_one(decay):
    case = sequence_case("Pse-in-One-counts", f"dna.Subsequence.delta{decay}")
    found = Subsequence(3, decay, "dna")(case["sequences"])
    np.testing.assert_allclose(found, case["values"], rtol=0, atol=5.0001e-5)  # four decimals


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Subsequence(1), "k must be a whole number from 2"),
        (lambda: Subsequence(6), "columns"),
        (lambda: Subsequence(decay=1.5), "decay must be from 0 to 1"),
        (lambda: ZCurve(4), "from 1 to 3"),
        (lambda: PseEIIP("protein"), "one of 'dna', 'rna'"),
        (lambda: ANF(alphabet="protein"), "one of 'dna', 'rna'"),
    ],
)
def test_bad_parameters(make, message):
    with pytest.raises(ParameterError, match=message):
        make()


def test_records_that_do_not_fit():
    with pytest.raises(InputError, match=r"record 'long': it has 5 positions.*Region"):
        ANF(4)({"fits": "ACGT", "long": "ACGTA"})
    with pytest.raises(InputError, match="given as protein, but z-curve describes nucleotides"):
        ZCurve()("MKVLAGHW", alphabet="protein")
