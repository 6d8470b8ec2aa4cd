import pickle

import numpy as np
import pytest
from support.generate import random_profile
from support.runs import EXAMPLES, assert_same, no_warnings, some_proteins

import protlag
from protlag import AAC, PSSMDT, DataWarning, Kmer, ParameterError, PseAAC

pytestmark = no_warnings


@pytest.fixture
def features():
    return protlag.encode({"a": "AACD", "b": "CCCC", "c": "ADDD", "d": "WWWA"}, AAC())


def test_descriptors_stand_side_by_side():
    proteins = some_proteins()
    found = protlag.encode(proteins, PseAAC(lag=4), [AAC(), "kmer:k=2"])
    parts = PseAAC(lag=4), AAC(), Kmer(k=2)
    assert found.ids == list(proteins)
    assert found.columns == [name for part in parts for name in part.columns]
    np.testing.assert_array_equal(found.values, np.hstack([part(proteins) for part in parts]))


def test_each_kind_has_a_default_and_the_kinds_combine():
    profiles = protlag.read_profiles(EXAMPLES / "pssm")
    assert protlag.encode("ACD" * 20).columns == PseAAC().columns
    assert protlag.encode(profiles).columns == PSSMDT().columns
    expected = np.hstack([AAC()(list(profiles.sequences)), PSSMDT()(profiles)])
    np.testing.assert_array_equal(protlag.encode(profiles, AAC(), PSSMDT()), expected)


def test_arrays_are_numbered():
    assert protlag.encode([random_profile(9)] * 2, PSSMDT()).ids == ["0", "1"]


def test_only_columns_that_would_repeat_are_numbered():
    found = protlag.encode("ACDEF", PseAAC(lag=1), Kmer(k=1), Kmer(k=2), PseAAC(lag=2), Kmer(k=1))
    prefixes = [name.split(".")[0] for name in found.columns]
    assert prefixes == ["pseaac"] * 21 + ["kmer"] * 420 + ["pseaac_2"] * 22 + ["kmer_3"] * 20
    assert len(set(found.columns)) == len(prefixes)


def test_skipping_drops_the_short_rows_and_says_so():
    proteins = some_proteins()
    kept = {name: protein for name, protein in proteins.items() if len(protein) > 30}
    with pytest.warns(DataWarning, match="6 records too short, and skipped: p3"):
        found = protlag.encode(proteins, AAC(), PseAAC(), short="skip")
    assert_same(found, protlag.encode(kept, AAC(), PseAAC()))


@pytest.mark.parametrize(
    ("descriptors", "options", "message"),
    [
        ([PseAAC], {}, r"write PseAAC\(\)"),
        ([Kmer(k=5), Kmer(k=5)], {}, "6,400,000 columns"),
        ([], {"treads": 2}, "no option 'treads'"),
        ([], {"annotations": {"a": "x"}}, "goes with a recipe"),
    ],
)
def test_mistakes_are_named(descriptors, options, message):
    with pytest.raises(ParameterError, match=message):
        protlag.encode(["ACD"], *descriptors, **options)


def test_features_work_as_an_array(features):
    values = features.values.copy()
    assert np.asarray(features) is features.values
    assert not np.shares_memory(np.array(features), features.values)
    assert (len(features), features.shape, features.ndim) == (4, (4, 20), 2)
    for use in (
        lambda x: x[1:, ::2],
        lambda x: x @ x.T,
        lambda x: 0.75 in x,
        lambda x: (1 - x) / (x + 1) > 0.5,
        lambda x: np.log1p(x).astype("float32"),
        lambda x: x.mean(axis=0) + np.std(x, axis=0),
        lambda x: np.concatenate([x, x]),
        lambda x: np.array(list(x)),
    ):
        np.testing.assert_array_equal(use(features), use(values), strict=True)
    assert features["aac.A"].tolist() == [0.5, 0, 0.25, 0.25]
    features *= 2
    assert features.ids == ["a", "b", "c", "d"]
    np.testing.assert_array_equal(features.values, 2 * values)
    assert_same(pickle.loads(pickle.dumps(features)), features)


def test_scikit_learn_takes_features(features):
    pytest.importorskip("sklearn")
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import cross_val_predict

    found, expected = (
        cross_val_predict(Ridge(), x, [1, 0, 2, 3], cv=2) for x in (features, features.values)
    )
    np.testing.assert_array_equal(found, expected)


def test_to_pandas(features):
    pytest.importorskip("pandas")
    assert features.to_pandas().loc["c", "aac.D"] == 0.75
    features.labels = np.array(list("wxyz"), object)
    frame = features.to_pandas()
    assert list(frame.columns) == ["label", *features.columns]
    assert frame["label"].to_dict() == {"a": "w", "b": "x", "c": "y", "d": "z"}


def test_to_polars(features):
    pytest.importorskip("polars")
    features.filled = np.array([False, False, True, False])
    frame = features.to_polars()
    assert frame.columns == ["id", "filled", *features.columns]
    assert frame.row(2)[:5] == ("c", True, 0.25, 0, 0.75)
