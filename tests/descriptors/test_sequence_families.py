"""Composition, order, correlation and nucleotide descriptors against loops and other tools."""

import math
from itertools import permutations, product
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import formulas, generate
from support.formulas import NAN, frequencies, mean_or, pairs_at
from support.generate import RESIDUES, random_sequence
from support.recorded import assert_close, sequence_case

import protlag as pl
from protlag.tables import read_numbers, read_rows

pytestmark = pytest.mark.filterwarnings("ignore::protlag.DataWarning")

lags = st.integers(1, 35)
nucleotides = generate.sequences("ACGT", "NRY")


def check(descriptor, formula, sequences, backend, **options):
    assert_close(descriptor(sequences, backend=backend, **options), list(map(formula, sequences)))


def words(letters, size):
    return ["".join(word) for word in product(letters, repeat=size)]


def words_in(sequence, size):
    return [sequence[i : i + size] for i in range(len(sequence) - size + 1)]


def word_frequencies(found, vocabulary):
    return frequencies(found, dict.fromkeys(vocabulary))


@given(generate.sequences(), st.integers(1, 3))
def test_protein_kmers(backend, sequences, k):
    vocabulary = words(RESIDUES, k)
    check(pl.Kmer(k), lambda s: word_frequencies(words_in(s, k), vocabulary), sequences, backend)
    assert pl.Kmer(k).columns == [f"kmer.{word}" for word in vocabulary]


@given(nucleotides, st.integers(1, 5), st.booleans())
def test_nucleotide_kmers(backend, sequences, k, both_strands):
    def column(word):
        opposite = word[::-1].translate(str.maketrans("ACGT", "TGCA"))
        return min(word, opposite) if both_strands else word

    vocabulary = sorted(set(map(column, words("ACGT", k))))
    descriptor = pl.Kmer(k, "dna", both_strands)
    assert descriptor.columns == [f"kmer.{word}" for word in vocabulary]
    expected = [word_frequencies(map(column, words_in(s, k)), vocabulary) for s in sequences]
    assert_close(descriptor(sequences, backend=backend), expected)
    as_rna = [sequence.replace("T", "U") for sequence in sequences]
    assert_close(pl.Kmer(k, "rna", both_strands)(as_rna, backend=backend), expected)


@given(generate.sequences(), st.integers(1, 8))
def test_cksaap(backend, sequences, lag):
    def formula(sequence):
        spaced = (map("".join, pairs_at(sequence, g)) for g in range(1, lag + 1))
        return [f for pairs in spaced for f in word_frequencies(pairs, words(RESIDUES, 2))]

    check(pl.CKSAAP(lag), formula, sequences, backend)


@given(generate.sequences())
def test_dde(backend, sequences):
    codons = dict(zip(RESIDUES, map(int, "42222423261242664412"), strict=True))

    def formula(sequence):
        pairs = pairs_at(sequence, 1)
        shares = {(a, b): codons[a] * codons[b] / 61**2 for a in RESIDUES for b in RESIDUES}
        n = len(pairs) or NAN
        return [(pairs.count(p) / n - t) / math.sqrt(t * (1 - t) / n) for p, t in shares.items()]

    check(pl.DDE(), formula, sequences, backend)


@given(generate.sequences())
def test_conjoint_triad(backend, sequences):
    classes = str.maketrans(RESIDUES, "17662142523424533143")

    def formula(sequence):
        counts = list(map(words_in(sequence.translate(classes), 3).count, words("1234567", 3)))
        least, greatest = min(counts), max(counts) or NAN
        return [(count - least) / greatest for count in counts]

    every_triad = "".join(words("AFMHKDC", 3))
    check(pl.ConjointTriad(), formula, [*sequences, every_triad], backend)


@given(generate.sequences(longest=300))
def test_ctd(backend, sequences):
    def formula(sequence):
        c, t, d = [], [], []
        for groups in read_rows("ctd_groups").values():
            class_of = {a: number for number, group in enumerate(groups) for a in group}
            classes = [class_of.get(a) for a in sequence]
            c += frequencies(classes, range(3))
            pairs = list(map(set, pairs_at(classes, 1, range(3))))
            t += [mean_or([pair == both for pair in pairs]) for both in ({0, 1}, {0, 2}, {1, 2})]
            for number in range(3):
                places = [i for i, found in enumerate(classes, 1) if found == number]
                ranks = [max(math.floor(len(places) * q), 1) for q in (0, 0.25, 0.5, 0.75, 1)]
                nothing = NAN if math.isnan(c[-1]) else 0
                d += [100 * places[r - 1] / len(sequence) if places else nothing for r in ranks]
        return c + t + d

    check(pl.CTD(), formula, sequences, backend)


@given(generate.sequences(), lags, st.sampled_from(["schneider-wrede", "grantham"]))
def test_socn_and_qso(backend, sequences, lag, name):
    matrix = list(read_numbers(name).values())

    def taus(sequence):
        squares = [formulas.squared_distances(sequence, k, matrix) for k in range(1, lag + 1)]
        return [math.fsum(terms) if terms else NAN for terms in squares]

    check(pl.SOCN(lag, name), taus, sequences, backend)
    qso = pl.QSO(lag, matrix=name)
    check(qso, lambda s: formulas.pseudo(frequencies(s), taus(s), 0.1), sequences, backend)


def correlation(kind, items, u, v, lag):
    pairs, known = pairs_at(items, lag, u), [item for item in items if item in u]
    if not pairs:
        return NAN
    u_mean, v_mean = fmean(u[a] for a in known), fmean(v[a] for a in known)
    varies = len({u[a] for a in known}) > 1
    spread = math.fsum((u[a] - u_mean) ** 2 for a in known) if varies else NAN
    covariance = fmean((u[a] - u_mean) * (v[b] - v_mean) for a, b in pairs)
    if kind is pl.MoreauBroto:
        return fmean(u[a] * u[b] for a, b in pairs)
    if kind is pl.Moran:
        return covariance / (spread / len(known))
    if kind is pl.Geary:
        return fmean((u[a] - u[b]) ** 2 for a, b in pairs) / 2 / (spread / (len(known) - 1))
    return covariance


def correlations(kind, items, scales, lag):
    crossed = kind is pl.CrossCovariance
    channels = permutations(scales, 2) if crossed else zip(scales, scales, strict=True)
    return [correlation(kind, items, u, v, d) for u, v in channels for d in range(1, lag + 1)]


CORRELATIONS = [pl.MoreauBroto, pl.Moran, pl.Geary, pl.AutoCovariance, pl.CrossCovariance]


@pytest.mark.parametrize("kind", CORRELATIONS)
@given(generate.sequences(), lags, generate.scales())
def test_correlations(backend, kind, sequences, lag, scales):
    z = list(map(formulas.standardized, [*scales, read_numbers("protein_scales")["mass"]]))
    descriptor = kind(lag, [*scales, "mass"])
    check(descriptor, lambda s: correlations(kind, s, z, lag), sequences, backend)


@pytest.mark.parametrize("kind", [pl.Moran, pl.Geary])
def test_a_nearly_constant_sequence_keeps_its_digits(backend, kind):
    scale = np.random.default_rng(1).random(20).tolist()
    z = [formulas.standardized(scale)]
    sequences = ["M" + "A" * 20_000, "A" * 500]
    check(kind(3, scale), lambda s: correlations(kind, s, z, 3), sequences, backend)


@pytest.mark.parametrize("kind", [pl.AutoCovariance, pl.CrossCovariance])
@pytest.mark.parametrize("word", [2, 3])
@given(nucleotides, st.integers(1, 6))
def test_nucleotide_covariances(backend, kind, word, sequences, lag):
    rows = read_numbers(f"dna_{word}").values()
    z = [dict(zip(words("ACGT", word), row, strict=True)) for row in rows]
    if word == 3:  # dnase_i is mended, and so standardised again
        z[0] = formulas.standardized(list(z[0].values()), list(z[0]))
    descriptor = kind(lag, alphabet="dna", word=word)
    check(descriptor, lambda s: correlations(kind, words_in(s, word), z, lag), sequences, backend)


@pytest.mark.parametrize("word", [1, 2, 3])
@pytest.mark.parametrize("mode", ["parallel", "series"])
@given(nucleotides, st.integers(1, 4), st.integers(0, 20), st.integers(0, 100))
def test_pseknc_on_own_properties(backend, word, mode, sequences, k, lag, seed):
    scales = np.random.default_rng(seed).normal(size=(2, 4**word))
    scales[0] = scales[0].round(2)
    z = [formulas.standardized(scale, words("ACGT", word)) for scale in scales.tolist()]
    terms = formulas.parallel_terms if mode == "parallel" else formulas.series_terms

    def formula(sequence):
        leading = word_frequencies(words_in(sequence, k), words("ACGT", k))
        return formulas.pseudo(leading, terms(words_in(sequence, word), lag, z), 0.3)

    check(pl.PseKNC(k, lag, 0.3, mode, scales, word=word), formula, sequences, backend)


def test_rna_properties_are_standardised(backend):
    sequence, keys = random_sequence(90, letters="ACGU"), words("ACGU", 2)
    z = [formulas.standardized(row, keys) for row in read_numbers("rna_2").values()]
    taus = formulas.series_terms(words_in(sequence, 2), 3, z)
    expected = formulas.pseudo(word_frequencies(words_in(sequence, 2), keys), taus, 0.05)
    assert_close(pl.PseKNC(2, mode="series", alphabet="rna")(sequence, backend=backend), expected)


OTHER_SCALES = ["KYTJ820101", "HOPT810101", "GRAR740102"]
PUBLISHED = ["dnase_i_published", "bendability"]
RECORDED = [
    ("iFeature", "aac", [pl.AAC()]),
    ("iFeature", "dpc", [pl.Kmer(2)]),
    ("iFeature", "tpc", [pl.Kmer(3)]),
    ("iFeature", "cksaap", [pl.CKSAAP()]),
    ("iFeature", "dde", [pl.DDE()]),
    ("iFeature", "triad", [pl.ConjointTriad()]),
    ("iFeature", "mb", [pl.MoreauBroto()]),
    ("iFeature", "moran", [pl.Moran()]),
    ("iFeature", "geary", [pl.Geary()]),
    ("iFeature", "geary.alt", [pl.Geary(7, OTHER_SCALES)]),
    ("protr", "socn", [pl.SOCN(), pl.SOCN(matrix="grantham")]),
    ("iFeatureOmega", "ac.alt", [pl.AutoCovariance(7, OTHER_SCALES)]),
    ("iFeatureOmega", "PseKNC", [pl.PseKNC()]),
    ("iFeatureOmega", "PseKNC.alt", [pl.PseKNC(4, 5, 0.3)]),
    ("iFeatureOmega", "PseDNC", [pl.PseKNC(2)]),
    ("iFeatureOmega", "PCPseTNC", [pl.PseKNC(3, properties=PUBLISHED, word=3)]),
    ("iFeatureOmega", "SCPseDNC", [pl.PseKNC(2, mode="series")]),
    ("iFeatureOmega", "SCPseTNC.alt", [pl.PseKNC(3, 5, 0.3, "series", PUBLISHED, word=3)]),
]


@pytest.mark.parametrize(("tool", "name", "descriptors"), RECORDED)
def test_equals_recorded_output(backend, tool, name, descriptors):
    case = sequence_case(tool, name)
    found = [descriptor(case["sequences"], backend=backend) for descriptor in descriptors]
    assert_close(np.hstack(found), case["values"])


def test_ctd_equals_ifeature(backend):
    cases = [sequence_case("iFeature", name) for name in ("ctdc", "ctdt", "ctdd")]
    found = pl.CTD()(cases[0]["sequences"], backend=backend)
    assert_close(found, np.hstack([case["values"] for case in cases]))


def test_cross_covariance_equals_ifeatureomega(backend):
    case, descriptor = sequence_case("iFeatureOmega", "cc.alt"), pl.CrossCovariance(7, OTHER_SCALES)
    names = [
        "cross_covariance.{1}.{2}.{3}{4}".format(*c.replace(".", "_").split("_"))
        for c in case["columns"]
    ]
    found = descriptor(case["sequences"], backend=backend)
    assert_close(found[:, list(map(descriptor.columns.index, names))], case["values"])


def test_the_lag_terms_of_qso_equal_protr(backend):
    case = sequence_case("protr", "qso")
    found = [
        pl.QSO(matrix=m)(case["sequences"], backend=backend)
        for m in ("schneider-wrede", "grantham")
    ]
    assert_close(np.hstack([block[:, 20:] for block in found]), np.array(case["values"])[:, 40:])


def test_every_residue_is_in_one_class_of_each_partition():
    for groups in [*read_rows("ctd_groups").values(), pl.ConjointTriad.classes]:
        assert sorted("".join(groups)) == list(RESIDUES)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: pl.Kmer(8), "25,600,000,000 columns, or 205 GB for each record"),
        (lambda: pl.Kmer(40, "dna", True), "columns"),
        (lambda: pl.PseKNC(31), "columns"),
        (lambda: pl.Kmer(reverse_complement=True), "needs alphabet"),
        (lambda: pl.PseKNC(alphabet="rna", word=3), "give your own"),
        (lambda: pl.Moran(properties="YANJ020101"), "YANJ020101 has missing values, for A, G"),
        (lambda: pl.CrossCovariance(properties="mass"), "at least two"),
        (lambda: pl.SOCN(matrix="blosum"), "no matrix is called"),
        (lambda: pl.CTD("colour"), "properties must be one of"),
        (lambda: pl.Kmer(5)(["ACDEFG"] * 1_000_000), "need 25.6 TB"),
    ],
)
def test_refusals(make, message):
    with pytest.raises(pl.ParameterError, match=message):
        make()
