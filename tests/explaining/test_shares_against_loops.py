"""Every backend gives the shares of plain loops, and they add up to the score."""

from itertools import product
from operator import eq, ne

import numpy as np
import pytest
from support import shares as loops
from support.formulas import normalized, standardized
from support.generate import RESIDUES, random_profile, random_sequence

import protlag
from protlag.kernels import available_backends

pytestmark = pytest.mark.filterwarnings("ignore::protlag.DataWarning")

RANDOM = np.random.default_rng(0)
LENGTHS = (70, 0, 1, 2, 3, 8, 9, 31, 32, 33, 5, 130)  # a short record follows a long one
MATRIX = RANDOM.random((20, 20)).tolist()  # not symmetric


def texts(letters):
    mixes = (letters, letters * 2 + "X" * (len(letters) // 4))
    return [random_sequence(length, length, mix) for mix in mixes for length in LENGTHS]


def scales(keys, count):
    given = {f"p{n}": dict(zip(keys, RANDOM.random(len(keys)), strict=True)) for n in range(count)}
    return given, [standardized(list(scale.values()), keys) for scale in given.values()]


def check(descriptor, records, features_of):
    """With one row of weights and with a row for each record. What a record lacks counts as 0."""
    features, values = list(map(features_of, records)), descriptor(records, short="zero")
    gradients = RANDOM.normal(size=values.shape)
    for weights in (gradients[0], gradients):
        rows = np.broadcast_to(weights, values.shape).tolist()
        expected = list(map(loops.shares, map(len, records), features, rows))
        for backend in available_backends():
            found = protlag.explain(descriptor, records, weights, short="zero", backend=backend)
            for own, right, terms in zip(found, expected, values * weights, strict=True):
                tolerance = 1e-12 * np.abs([*terms, *right]).sum()
                np.testing.assert_allclose(own, right, rtol=0, atol=tolerance, err_msg=backend)
                assert abs(own.sum() - terms.sum()) <= tolerance


def test_residues_and_words():
    check(protlag.AAC(), texts(RESIDUES), lambda s: loops.words(s, [0]))
    check(protlag.Kmer(2), texts(RESIDUES), lambda s: loops.words(s, [0, 1]))
    long = [*texts("ACGU"), random_sequence(2100, 0, "ACGU" * 200 + "N")]
    check(protlag.Kmer(4, "rna"), long, lambda s: loops.words(s, range(4), "ACGU"))


@pytest.mark.parametrize("counts", [False, True])
@pytest.mark.parametrize("both_strands", [False, True])
@pytest.mark.parametrize(("k", "mismatches"), [(2, 0), (3, 0), (2, 1), (3, 2)])
def test_strands_and_mismatches(k, mismatches, both_strands, counts):
    descriptor = protlag.Kmer(k, "dna", both_strands, counts=counts, mismatches=mismatches)
    words = list(map("".join, product("ACGT", repeat=k)))

    def features(sequence):
        merged = {name.removeprefix("kmer."): [] for name in descriptor.columns}
        windows = loops.words(sequence, range(k), "ACGT", not counts)
        for (window, terms), word in product(zip(words, windows, strict=True), words):
            other = word[::-1].translate(str.maketrans("ACGT", "TGCA")) if both_strands else word
            if terms and sum(map(ne, window, word)) <= mismatches:
                merged[min(word, other)] += terms
        return list(merged.values())

    check(descriptor, texts("ACGT"), features)


@pytest.mark.parametrize("counts", [False, True])
def test_groups(counts):
    groups = ["GAVLMI", "FYW", "KRH", "DE", "STCPNQ"]
    numbers = {ord(letter): str(n) for n, group in enumerate(groups) for letter in group}
    cases = {
        protlag.AAC(groups=groups, counts=counts): [[0]],
        protlag.Kmer(3, groups=groups, counts=counts): [[0, 1, 2]],
        protlag.CKSAAP(2, groups=groups, counts=counts): [[0, 1], [0, 2]],
    }
    for descriptor, patterns in cases.items():

        def features(sequence, patterns=patterns):
            text = sequence.translate(numbers)
            return [
                t for places in patterns for t in loops.words(text, places, "01234", not counts)
            ]

        check(descriptor, texts(RESIDUES), features)


def test_spaced_pairs():
    def features(sequence):
        return [terms for lag in (1, 2, 3) for terms in loops.words(sequence, [0, lag])]

    check(protlag.CKSAAP(3), texts(RESIDUES), features)


@pytest.mark.parametrize("lag", [0, 1, 8, 30])
def test_pseudo_compositions(lag):
    given, z = scales(RESIDUES, 3)
    cases = {
        protlag.PseAAC(lag, 0.3, given): lambda s: loops.parallel(s, lag, z),
        protlag.AmphiphilicPseAAC(lag, 0.01, given): lambda s: loops.series(s, lag, z),
        protlag.QSO(lag, 0.1, MATRIX): lambda s: loops.distances(s, lag, MATRIX),
        protlag.DistancePseAAC(lag, 0.2, MATRIX): lambda s: [
            loops.averaged(terms) for terms in loops.distances(s, lag, MATRIX)
        ],
    }
    for descriptor, taus in cases.items():

        def features(sequence, taus=taus, weight=descriptor.weight):
            return loops.pseudo(loops.words(sequence, [0]), taus(sequence), weight)

        check(descriptor, texts(RESIDUES), features)


def test_coupling_numbers():
    check(protlag.SOCN(9, MATRIX), texts(RESIDUES), lambda s: loops.distances(s, 9, MATRIX))


@pytest.mark.parametrize("mode", ["parallel", "series"])
@pytest.mark.parametrize(
    ("k", "lag", "word"), [(4, 9, 2), (2, 1, 3), (3, 4, 3), (1, 2, 1), (2, 0, 2)]
)
def test_nucleotides(mode, k, lag, word):
    given, z = scales(list(map("".join, product("ACGT", repeat=word))), 2)

    def features(sequence):
        taus = getattr(loops, mode)(sequence, lag, z, word)
        return loops.pseudo(loops.words(sequence, range(k), "ACGT"), taus, 0.02)

    check(protlag.PseKNC(k, lag, 0.02, mode, given, word=word), texts("ACGT"), features)


def profiles(factor):
    found = [random_profile(length, length) * factor for length in (131, 0, 1, 2, 17)]
    found[0][3] = 2  # a row that has no z-scores
    return found


@pytest.mark.parametrize("factor", [1, 0.37])
@pytest.mark.parametrize(
    ("descriptor", "keep"),
    [
        *((protlag.PSSMSDT(5, how), eq) for how in (None, "sigmoid", "minmax", "zscore")),
        (protlag.PSSMSDT(140), eq),
        (protlag.PSSMDT(2), lambda a, b: True),
        (protlag.PSSMDDT(2, "sigmoid"), ne),
    ],
)
def test_distance_transformations(descriptor, keep, factor):
    def features(rows):
        return loops.cells(normalized(rows.tolist(), descriptor.normalize), descriptor.lag, keep)

    check(descriptor, profiles(factor), features)


@pytest.mark.parametrize("factor", [1, 0.37])
def test_pseudo_profiles(factor):
    check(protlag.PsePSSM(3), profiles(factor), lambda rows: loops.pseudo_profile(rows.tolist(), 3))


def moved(features, by):
    return [[(value, {i + by for i in places}) for value, places in terms] for terms in features]


def test_regions_and_parts():
    def pairs(sequence, start, stop):
        return moved(loops.words(sequence[start:stop], [0, 1]), start)

    def thirds(s):
        return [f for n in range(3) for f in pairs(s, len(s) * n // 3, len(s) * (n + 1) // 3)]

    def halves_of_the_start(s):
        size = min(len(s), 9)
        return pairs(s, 0, size // 2) + pairs(s, size // 2, size)

    end = protlag.Region(protlag.Kmer(2), last=8, skip_last=1)
    check(end, texts(RESIDUES), lambda s: pairs(s, max(len(s) - 9, 0), max(len(s) - 1, 0)))
    check(protlag.Split(protlag.Kmer(2), 3), texts(RESIDUES), thirds)
    check(
        protlag.Region(protlag.Split(protlag.Kmer(2), 2), 9), texts(RESIDUES), halves_of_the_start
    )


def test_a_region_of_a_profile():
    profiles = [random_profile(length, length) for length in (30, 4, 9)]
    check(
        protlag.Region(protlag.PsePSSM(2), skip_first=3),
        profiles,
        lambda rows: moved(loops.pseudo_profile(rows[3:].tolist(), 2), 3),
    )


@pytest.mark.parametrize("word", [1, 2])
def test_one_hot_words_by_position(word):
    def features(s):
        row, shift = s.rjust(130, "-"), 130 - len(s)
        return [
            [(1, set(range(i - shift, i - shift + word)))] * (row[i : i + word] == "".join(one))
            for i in range(131 - word)
            for one in product("ACGT", repeat=word)
        ]

    check(protlag.Positional(130, align="end", alphabet="dna", word=word), texts("ACGT"), features)


def test_scores_by_position():
    def features(rows):
        return [[(rows[i, a], {i})] if i < len(rows) else [] for i in range(9) for a in range(20)]

    check(protlag.Positional(9, "pssm"), [random_profile(n, n) for n in (9, 2)], features)


def test_sliding_composition():
    def features(s):
        return [
            [(1 / 4, {j}) for j in range(i, min(i + 4, len(s))) if s[j] == base]
            for i in range(127)
            for base in "ACGT"
        ]

    check(protlag.EAAC(130, 4, alphabet="dna"), texts("ACGT"), features)


@pytest.mark.parametrize("unknown", ["mask", "drop"])
@pytest.mark.parametrize("pad", [True, False])
def test_a_flank_of_a_site_near_an_end(pad, unknown):
    sites = protlag.windows(["MKVLAGHKW"], 7, residues="K", pad=pad)
    weights = np.repeat([1.0, 2.0, 3.0], 20)
    flank = protlag.Region(protlag.Positional(3), last=3)
    first, second = protlag.explain(flank, sites, weights, unknown=unknown)
    assert first.tolist() == [0, 0] * pad + [0, 0, 1, 2, 3]
    assert second.tolist() == [0, 0, 0, 0, 1] + [0, 0] * pad


def test_a_region_is_refused_for_what_it_holds():
    with pytest.raises(protlag.ParameterError, match=r"\(ctd\) cannot be explained"):
        protlag.explain("ctd:first=9", ["MKVLAGHKW"], np.ones(147))
