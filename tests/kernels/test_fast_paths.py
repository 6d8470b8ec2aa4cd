"""Input that takes a kernel to the edge of a fast path, against plain loops."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import formulas
from support.generate import RESIDUES, random_profile, random_sequence
from support.recorded import assert_close

from protlag import DPPSSM, EDP, PSSMDT, RPSSM, SOCN, AmphiphilicPseAAC, Kmer, PseAAC, PsePSSM
from protlag.kernels import load_backend
from protlag.tables import PROFILE_COLUMNS

pytestmark = pytest.mark.filterwarnings("ignore::protlag.DataWarning")


def masked(length, share, seed=0):
    letters = np.array(list(random_sequence(length, seed)))
    letters[np.random.default_rng(seed).random(length) < share] = "X"
    return "".join(letters)


def pseaac_by_loops(terms, sequence, lag, scales):
    taus = terms(sequence, lag, [formulas.standardized(scale) for scale in scales])
    return formulas.pseudo(formulas.frequencies(sequence), taus, 0.05)


@pytest.mark.parametrize("top", [1, 1000, 23_170, 23_171, 10**6])
@pytest.mark.parametrize("lag", [1, 32, 70])
def test_whole_distances_give_exact_sums_whatever_their_size(backend, top, lag):
    matrix = np.random.default_rng(top).integers(top // 2, top + 1, (20, 20))
    matrix[0, :2] = top, 1
    sequences = ["A" * 2500, masked(301, 0.1), "AC", "XXX"]
    squares = [
        [formulas.squared_distances(s, k, matrix.tolist()) for k in range(1, lag + 1)]
        for s in sequences
    ]
    expected = [[sum(terms) if terms else np.nan for terms in row] for row in squares]
    assert_array_equal(SOCN(lag, matrix)(sequences, backend=backend), expected)


def test_negative_decimal_distances(backend):
    matrix = (np.random.default_rng(0).integers(-999, 999, (20, 20)) / 100).tolist()
    sequence = masked(200, 0.05)
    expected = [sum(formulas.squared_distances(sequence, k, matrix)) for k in range(1, 31)]
    assert_close(SOCN(30, matrix)(sequence, backend=backend), expected)


@pytest.mark.parametrize(("count", "decimals"), [(3, 15), (7, 2), (9, 2), (20, 15)])
@pytest.mark.parametrize("nearness", [1, 1e-3, 0])
def test_pseaac_of_many_properties(backend, count, decimals, nearness):
    scales = np.random.default_rng(count).normal(size=(count, 20)).round(decimals)
    scales[:, 1] = scales[:, 0] + nearness * (scales[:, 1] - scales[:, 0])
    sequences = [masked(120, 0.1), random_sequence(41), "ACACCA" * 9, "MKV", "AAAA", "X", ""]
    found = PseAAC(35, 0.05, scales)(sequences, backend=backend)
    expected = [pseaac_by_loops(formulas.parallel_terms, s, 35, scales.tolist()) for s in sequences]
    assert_close(found, expected)


def test_many_properties_do_not_overflow_on_a_long_record(backend):
    scales = np.tile(np.arange(20.0), (8, 1))
    ends = formulas.standardized(scales[0].tolist())
    tau = (ends[RESIDUES[0]] - ends[RESIDUES[-1]]) ** 2
    found = PseAAC(2, 0.05, scales)((RESIDUES[0] + RESIDUES[-1]) * 70_000, backend=backend)
    assert found[20:] == pytest.approx([0.05 * tau / (1 + 0.05 * tau), 0], rel=1e-11, abs=0)


@pytest.mark.parametrize("share", [0.02, 0.5, 0.97])
@pytest.mark.parametrize("unit", [1, 0.01, np.pi])
@pytest.mark.parametrize(
    ("descriptor", "terms"),
    [(PseAAC, formulas.parallel_terms), (AmphiphilicPseAAC, formulas.series_terms)],
)
def test_any_number_of_masks(backend, descriptor, terms, share, unit):
    scales = [[(level**2 if unit == 1 else level**3) % 8000 * unit for level in range(20)]]
    scales += [[level % 7 * unit for level in range(20)]]
    sequences = [masked(700, share), masked(65, share, 1)]
    found = descriptor(70, 0.05, scales)(sequences, backend=backend, short="zero")
    for sequence, row in zip(sequences, found, strict=True):
        taus = terms(sequence, 70, list(map(formulas.standardized, scales)), 0.0)
        assert_close(row, formulas.pseudo(formulas.frequencies(sequence, missing=0), taus, 0.05))


@pytest.mark.parametrize("length", [2047, 2048, 2049, 2051, 2052, 4097, 9000])
@pytest.mark.parametrize("k", [2, 4, 7])
def test_words_across_blocks(backend, length, k):
    sequence = random_sequence(length, k, "ACGT" * 20 + "N")
    counts = Counter(sequence[i : i + k] for i in range(length))
    expected = [counts["".join(word)] for word in product("ACGT", repeat=k)]
    found = Kmer(k=k, alphabet="dna", counts=True)([sequence] * 2, backend=backend)
    assert_array_equal(found, [expected] * 2)


@pytest.mark.parametrize("length", [7, 8, 33, 129, 1000])
@pytest.mark.parametrize("unit", [1, 0.1, 1e-120, 1e120])
def test_rows_that_tie_keep_the_sign_that_numpy_gives(backend, length, unit):
    """Rows with the same scores in another order have z-scores that differ in the last bit."""
    generator = np.random.default_rng(length)
    rows = generator.permuted(np.tile(random_profile(1, length, -3, 4), (length, 1)), axis=1) * unit
    rows[3] = rows[3, 0]
    assert_close(DPPSSM()(rows, backend=backend), DPPSSM()(rows, backend="numpy"))
    z = np.array(formulas.normalized((rows / unit).round().tolist(), "zscore"))
    expected = [*z.mean(axis=0), *((z[1:] - z[:-1]) ** 2).mean(axis=0)]
    assert_close(PsePSSM()(rows, backend=backend), expected)


@pytest.mark.parametrize("length", [2, 31, 32, 33, 64, 200])
@pytest.mark.parametrize(("low", "high"), [(-128, 127), (-128, -127), (126, 127)])
def test_z_scores_of_bytes_are_the_same_beside_a_fractional_profile(backend, length, low, high):
    rows = random_profile(length, length, low, high)
    rows[0], rows[1, :10], rows[1, 10:] = low, low, high
    z = formulas.normalized(rows.tolist(), "zscore")
    descriptor = PSSMDT(min(5, length - 1), "zscore")
    alone = descriptor(rows, backend=backend)
    assert_close(alone, formulas.lagged_cells(z, range(1, descriptor.lag + 1)))
    assert_array_equal(descriptor([rows / 7, rows], backend=backend)[1], alone)


@pytest.mark.parametrize("length", [127, 128, 129, 131, 20_001])
def test_a_sign_that_is_rare_keeps_its_digits(backend, length):
    rows = np.tile(random_profile(1, 0, -3, 4), (length, 1))
    rows[:, 0], rows[length // 2, 0] = -100, 2
    assert_close(DPPSSM()(rows, backend=backend), DPPSSM()(rows, backend="numpy"))


@pytest.mark.filterwarnings("ignore:overflow")
def test_products_that_overflow_are_infinite(backend):
    assert np.isposinf(PSSMDT(1)(np.full((9, 20), 1e200), backend=backend)).all()


@pytest.mark.parametrize(
    "dtype", ["i1", "u1", "i2", ">i2", "i4", "i8", "u8", "f2", "f4", ">f8", "f8"]
)
def test_scores_become_bytes_only_if_every_one_fits(backend, dtype):
    narrow_scores, out = load_backend(backend).narrow_scores, np.empty((80, 20), np.int8)
    whole = random_profile(40, 0, -128 * ("u" not in dtype), 127).astype(dtype)
    assert narrow_scores([whole, whole[:0], np.asfortranarray(whole)], out)
    assert_array_equal(out, np.vstack([whole, whole]))
    for value in (128, -129, 256, 2**32, 2**63, 0.5, -1e-30, 3 * 2**22, 1e300, np.inf, np.nan):
        with np.errstate(all="ignore"):
            held = np.array(float(value)).astype(dtype)
        if float(held) == value or (value != value and "f" in dtype):
            for place in (0, 255, 256, 799):
                spoilt = whole.copy()
                spoilt.flat[place] = held
                assert not narrow_scores([whole, spoilt], out)


def test_a_list_of_mixed_arrays(backend):
    arrays = [random_profile(30, 1).astype("f4"), random_profile(60, 2)[::2], random_profile(9) / 2]
    expected = [formulas.lagged_cells(rows.tolist(), range(1, 6)) for rows in arrays]
    assert_close(PSSMDT()(arrays[:2], backend=backend), expected[:2])
    assert_close(PSSMDT()(arrays, backend=backend), expected)


@pytest.mark.parametrize("length", [3, 8, 9, 56, 57, 58, 59, 65, 113, 114, 115])
@pytest.mark.parametrize("unit", [1, 0.3])
def test_differences_of_columns_across_blocks(backend, length, unit):
    rows = random_profile(length, length, -128, 127) * unit
    cells = ((rows[:-2, :, None] - rows[2:, None]) / 2) ** 2
    assert_close(EDP()(rows, backend=backend), cells.mean(axis=(0, 1)))
    groups = ["FWY", "LM", "IV", "AST", "NH", "QED", "RK", "C", "G", "P"]
    means = np.transpose([rows[:, list(map(PROFILE_COLUMNS.index, g))].mean(1) for g in groups])
    cells = (means[:-1, :, None] - means[1:, None]) ** 2 / 2
    assert_close(RPSSM()(rows, backend=backend), [*cells.mean(axis=0).flat, *means.var(axis=0)])
