"""The relatives of PSSM-DT against loops and other tools."""

from dataclasses import replace
from itertools import pairwise, product
from statistics import fmean, pvariance

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import generate
from support.formulas import NAN, lagged_cells, mean_or, normalized
from support.generate import random_profile, random_sequence
from support.recorded import assert_close, profile_cases, profile_columns

import protlag as pl
from protlag.batches import Facts

pytestmark = pytest.mark.filterwarnings("ignore::protlag.DataWarning")

ORDER = "ARNDCQEGHILKMFPSTWYV"
COLUMNS = range(20)


def full_profile(letters, scores, percentages):
    return replace(
        pl.as_profiles(scores),
        letters=np.frombuffer(letters.encode(), np.uint8),
        percentages=np.array(percentages, np.int8).reshape(-1, 20),
        facts=Facts(has_sequence=np.array([True])),
    )


def column_means(rows, width=20):
    return [mean_or([row[a] for row in rows]) for a in range(width)]


def squared_difference(x, y):
    return (x - y) ** 2


def d_fpssm(rows):
    sums = [sum(max(row[a], 0) for row in rows) for a in COLUMNS]
    return [(total - min(sums)) / (max(sums) * len(rows) or NAN) for total in sums]


def ab_pssm(rows):
    size = len(rows) // 20
    blocks = [rows[i * size : (i + 1) * size] for i in range(19)] + [rows[19 * size :]]
    return [mean for block in blocks for mean in column_means(block)]


def smoothed(rows):
    windows = [rows[max(j - 2, 0) : j + 3] if j < len(rows) else [] for j in range(12)]
    return [sum(row[a] for row in window) if window else NAN for window in windows for a in COLUMNS]


def covariances(rows, keep):
    means = column_means(rows)
    return lagged_cells(
        [[row[a] - means[a] for a in COLUMNS] for row in rows], [1, 2, 3], keep=keep
    )


def tpc(rows):
    sums = [value * (len(rows) - 1) for value in lagged_cells(rows, [1])]
    totals = [sum(x[a] * sum(y) for x, y in pairwise(rows)) for a in COLUMNS]
    return [total / (totals[cell // 20] or NAN) for cell, total in enumerate(sums)]


def eedp(rows):
    return [value / 4 for value in lagged_cells(rows, [2], squared_difference)]


def edp(rows):
    cells = eedp(rows)
    return [fmean(cells[b::20]) for b in COLUMNS]


def rpssm(rows):
    groups = ["FWY", "LM", "IV", "AST", "NH", "QED", "RK", "C", "G", "P"]
    means = [[fmean(row[ORDER.index(a)] for a in group) for group in groups] for row in rows]
    return [
        mean_or([(x[a] - y[b]) ** 2 / 2 for x, y in pairwise(means)])
        for a, b in product(range(10), repeat=2)
    ] + [pvariance([row[a] for row in means]) if rows else NAN for a in range(10)]


def pse_pssm(rows):
    z = normalized(rows, "zscore")
    return column_means(z) + lagged_cells(z, [1, 2, 3], squared_difference, int.__eq__)


def dp_pssm(rows):
    z, values = normalized(rows, "zscore"), []
    for a in COLUMNS:
        values += [mean_or([r[a] for r in z if r[a] >= 0]), mean_or([r[a] for r in z if r[a] < 0])]
    for a, g in product(COLUMNS, (1, 2)):
        steps = [x[a] - y[a] for x, y in zip(z, z[g:], strict=False)]
        values += [
            mean_or([d * d for d in steps if d >= 0]),
            -mean_or([d * d for d in steps if d < 0]),
        ]
    return values


FORMULAS = {
    pl.AACPSSM(): column_means,
    pl.DFPSSM(): d_fpssm,
    pl.ABPSSM(): ab_pssm,
    pl.SmoothedPSSM(5, 12): smoothed,
    pl.PSSMAC(3): lambda rows: covariances(rows, int.__eq__),
    pl.PSSMCC(3): lambda rows: covariances(rows, int.__ne__),
    pl.DPCPSSM(): lambda rows: lagged_cells(rows, [1]),
    pl.EEDP(): eedp,
    pl.EDP(): edp,
    pl.RPSSM(): rpssm,
    pl.PsePSSM(3): pse_pssm,
    pl.AADPPSSM(): lambda rows: column_means(rows) + lagged_cells(rows, [1]),
    pl.MEDP(): lambda rows: edp(rows) + eedp(rows),
}


@pytest.mark.parametrize("descriptor", FORMULAS, ids=repr)
@settings(max_examples=15)
@given(generate.profiles(longest=70))
def test_equals_the_formula(backend, descriptor, profiles):
    expected = [FORMULAS[descriptor](profile.tolist()) for profile in profiles]
    assert_close(descriptor(profiles, backend=backend), expected)


@settings(max_examples=15)
@given(st.integers(0, 300), st.integers(0, 100))
def test_transitions_equal_the_formula(backend, length, seed):
    rows = random_profile(length, seed).tolist()
    scores = np.reshape(rows, (-1, 20))
    assert_close(pl.TPCPSSM()(scores, backend=backend), tpc(rows))
    assert_close(pl.AATP()(scores, backend=backend), column_means(rows) + tpc(rows))


@settings(max_examples=15)
@given(st.integers(0, 300), st.integers(0, 100))
def test_dp_pssm_equals_the_formula(backend, length, seed):
    # Floats, because with whole scores a difference of zero takes its sign from rounding.
    scores = np.random.default_rng(seed).normal(size=(length, 20))
    assert_close(pl.DPPSSM(2)(scores, backend=backend), dp_pssm(scores.tolist()))


@pytest.mark.parametrize("unknown", ["mask", "drop"])
@given(st.integers(0, 150), st.integers(0, 100), st.sampled_from([1, 0.37]))
def test_sums_by_residue_leave_out_unknown_letters(backend, unknown, length, seed, factor):
    letters, scores = (
        random_sequence(length, seed, ORDER + "XU"),
        random_profile(length, seed) * factor,
    )
    known = sum(map(letters.count, ORDER)) or NAN

    def sums(floor, divisor):
        rows = list(zip(letters, scores.tolist(), strict=True))
        cells = product(ORDER, COLUMNS)
        return [[sum(max(x[a], floor) for s, x in rows if s == r) / divisor for r, a in cells]]

    profile = full_profile(letters, scores, scores * 0)
    for descriptor, expected in [
        (pl.PSSMComposition(), sums(-np.inf, known)),
        (pl.RPMPSSM(), sums(0, known)),
        (pl.SFPSSM(), sums(0, known / known)),
    ]:
        assert_close(descriptor(profile, backend=backend, unknown=unknown), expected)


@pytest.mark.parametrize("length", [0, 2, 3, 4, 17, 130, 131])
def test_words_of_percentages_equal_the_formula(backend, length):
    rows = random_profile(length, length, 0, 100).tolist()
    profile = full_profile("A" * length, random_profile(length), rows)
    bigrams = [mean * (length - g) / 1e4 for g in (1, 2) for mean in lagged_cells(rows, [g])]
    triples = list(zip(rows, rows[1:], rows[2:], strict=False))
    trigrams = [
        sum(x[a] * y[b] * z[c] for x, y, z in triples) / 1e6 if triples else NAN
        for a, b, c in product(COLUMNS, repeat=3)
    ]
    assert_close(pl.PSSMBigrams(2)(profile, backend=backend), [bigrams])
    assert_close(pl.PSSMTrigrams()(profile, backend=backend), [trigrams], 0)


def test_trigrams_do_not_overflow(backend):
    profile = full_profile("A" * 5002, random_profile(5002), np.full((5002, 20), 100))
    assert (pl.PSSMTrigrams()(profile, backend=backend) == 5000).all()


@pytest.mark.parametrize("descriptor", [pl.PSSMBigrams(), pl.PSSMTrigrams()], ids=repr)
def test_a_profile_without_percentages_is_refused_by_name(descriptor):
    scores = random_profile(9)
    batches = [full_profile("A" * 9, scores, scores * 0), pl.as_profiles({"bare": scores})]
    with pytest.raises(pl.InputError, match=f"'bare'.*no percentages, which {descriptor.name}"):
        descriptor(pl.Profiles.concatenate(batches))


def test_sums_by_residue_need_the_sequence():
    with pytest.raises(pl.InputError, match="does not hold its protein's sequence"):
        pl.PSSMComposition()(random_profile(9))


def times_length(values, length):
    return values * length


def with_published_signs(values, _):
    values[41::2] *= -1
    return values


# pssmpro's function, our descriptor, and what turns its values into the published ones
PSSMPRO = [
    ("aac_pssm", pl.AACPSSM(), None),
    ("aadp_pssm", pl.AADPPSSM(), None),
    ("ab_pssm", pl.ABPSSM(), None),
    ("d_fpssm", pl.DFPSSM(), None),
    ("dp_pssm", pl.DPPSSM(), with_published_signs),
    ("dpc_pssm", pl.DPCPSSM(), None),
    ("edp", pl.EDP(), None),
    ("eedp", pl.EEDP(), None),
    ("k_separated_bigrams_pssm", pl.PSSMBigrams(), None),
    ("medp", pl.MEDP(), None),
    ("pse_pssm", pl.PsePSSM(), None),
    ("pssm_ac", pl.PSSMAC(), times_length),
    ("pssm_cc", pl.PSSMCC(), times_length),
    ("pssm_composition", pl.PSSMComposition(), None),
    ("rpm_pssm", pl.RPMPSSM(), None),
    ("rpssm", pl.RPSSM(), None),
    ("smoothed_pssm", pl.SmoothedPSSM(), None),
    ("tri_gram_pssm", pl.PSSMTrigrams(), None),
]


@pytest.mark.parametrize(("function", "descriptor", "published"), PSSMPRO)
def test_equals_pssmpro(backend, function, descriptor, published):
    cases = [case for case in profile_cases("pssmpro", function) if not case["params"]]
    assert cases
    for case in cases:
        expected = np.array(case["values"], float)
        expected = published(expected, len(case["scores"])) if published else expected
        found = descriptor(full_profile(*profile_columns(case["file"])), backend=backend)
        assert_close(found[0], expected)


@pytest.mark.parametrize("case", profile_cases("pssmcool", "AATP_TPC"))
def test_transitions_equal_pssmcool_to_its_four_decimals(backend, case):
    found = [d(case["scores"], backend=backend) for d in (pl.TPCPSSM(), pl.AATP())]
    np.testing.assert_allclose(np.concatenate(found), case["values"], rtol=0, atol=0.50001e-4)
