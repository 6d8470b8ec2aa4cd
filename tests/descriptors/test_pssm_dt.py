import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import formulas, generate
from support.generate import random_profile
from support.recorded import assert_close, profile_cases, recorded

from protlag import PSSMDDT, PSSMDT, PSSMSDT

pytestmark = pytest.mark.filterwarnings("ignore::protlag.DataWarning")

PARTS = {PSSMDT: lambda a, b: True, PSSMSDT: int.__eq__, PSSMDDT: int.__ne__}


@pytest.mark.parametrize("normalize", [None, "sigmoid", "minmax", "zscore"])
@given(generate.profiles(), st.integers(1, 7), st.sampled_from(list(PARTS)))
def test_equals_the_formula(backend, normalize, profiles, lag, descriptor):
    rows = [formulas.normalized(profile.tolist(), normalize) for profile in profiles]
    expected = [formulas.lagged_cells(r, range(1, lag + 1), keep=PARTS[descriptor]) for r in rows]
    assert_close(descriptor(lag, normalize)(profiles, backend=backend), expected)


@pytest.mark.parametrize("length", [127, 128, 129, 217, 512, 513, 1024, 1030, 2500])
@pytest.mark.parametrize("scores", [(-10, 12), (-25, 25), (-128, 127), (-30000, 30000)])
@pytest.mark.parametrize("lag", [1, 40])
def test_whole_scores_are_exact_across_blocks(backend, length, scores, lag):
    profile = random_profile(length, length, *scores)
    exact = np.array([profile[:-g].T @ profile[g:] / (length - g) for g in range(1, lag + 1)])
    assert_close(PSSMDT(lag)(profile, backend=backend), exact.ravel(), 0)
    assert_close(PSSMSDT(lag)(profile, backend=backend), exact.diagonal(0, 1, 2).ravel(), 0)


@pytest.mark.parametrize(("low", "high"), [(-128, 127), (-128, -128), (-25, 26), (-32768, 32767)])
def test_a_million_extreme_values_do_not_overflow(backend, low, high):
    row = np.array([low, high] * 10, np.int16)
    found = PSSMDT(2)(np.broadcast_to(row, (1_000_000, 20)), backend=backend)
    assert_close(found, np.tile(np.outer(row, row.astype(int)).ravel(), 2), 0)


def test_the_type_and_layout_of_an_array_do_not_matter(backend):
    profile = random_profile(90, low=0)
    types = ["i1", "u1", "i2", "u2", "i4", "u8", ">i4", "f2", "f4", "f8", "g", object]
    strided = np.repeat(np.repeat(profile, 2, axis=0), 3, axis=1)[::2, ::3]
    forms = [*map(profile.astype, types), np.asfortranarray(profile), strided, profile.tolist()]
    for normalize in (None, "sigmoid"):
        descriptor = PSSMDT(3, normalize)
        expected = descriptor(profile, backend=backend)
        beside_floats = descriptor([*forms, profile / 7], backend=backend)[:-1]
        for found in (*beside_floats, *(descriptor(form, backend=backend) for form in forms)):
            assert_close(found, expected, 0)


def test_missing_lags_are_nan_or_zero(backend):
    profile = random_profile(3)
    for short, missing in [("nan", np.nan), ("zero", 0)]:
        expected = formulas.lagged_cells(profile.tolist(), range(1, 6), missing=missing)
        assert_close(PSSMDT()(profile, backend=backend, short=short), expected)


def test_a_constant_row_standardises_to_zeros_and_a_constant_profile_to_nan(backend):
    profile = random_profile(9) / 10
    profile[4] = 0.1
    expected = formulas.lagged_cells(formulas.normalized(profile.tolist(), "zscore"), [1])
    assert_close(PSSMDT(1, "zscore")(profile, backend=backend), expected)
    for normalize in ("zscore", "minmax"):
        assert np.isnan(PSSMDT(1, normalize)(np.full((9, 20), 0.1), backend=backend)).all()


@pytest.mark.parametrize("case", profile_cases("bioseq_blm", "generate_ksb_pssm"))
def test_equals_bioseq_blm_exactly(backend, case):
    assert PSSMDT(**case["params"])(case["scores"], backend=backend).tolist() == case["values"]


@pytest.mark.parametrize("case", profile_cases("protr", "extractPSSMAcc"))
def test_the_sigmoid_equals_protr(backend, case):
    descriptor = PSSMDT(**case["params"], normalize="sigmoid")
    found = dict(zip(descriptor.columns, descriptor(case["scores"], backend=backend), strict=True))
    names = recorded("profile", "protr")["names_acc_lag5"]
    names = [name if name.count(".") == 2 else f"{name[0]}.{name}" for name in names]
    columns = [f"pssm_dt.{name}" for name in names if f"pssm_dt.{name}" in found]
    assert_close([found[column] for column in columns], case["values"])


def test_columns():
    assert PSSMDT().columns[400 * 2 + 20 * 3 + 1] == "pssm_dt.D.R.lag3"
    assert PSSMSDT().columns[21] == "pssm_sdt.R.R.lag2"
    assert PSSMDDT().columns[19:21] == ["pssm_ddt.R.A.lag1", "pssm_ddt.R.N.lag1"]
