import numpy as np
import pytest
from support.generate import random_profile
from support.runs import no_warnings

import protlag

pandas = pytest.importorskip("pandas")
pytestmark = no_warnings

PEPTIDES, ALANINE = ["AAKV", "A", "MKVLA"], [0.5, 1, 0.2]
each_index = pytest.mark.parametrize(
    "index",
    [
        pandas.RangeIndex(3),
        pandas.Index([30, 10, 20], name="row"),
        pandas.Index(["c", "a", "b"]),
        pandas.Index([0.5, 2.0, 1.0]),
        pandas.date_range("2020-01-01", periods=3),
        pandas.CategoricalIndex(["x", "y", "z"]),
        pandas.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)], names=["set", "n"]),
    ],
    ids=lambda index: f"{type(index).__name__}-{index.dtype}",
)


@each_index
def test_features_join_the_frame_that_they_came_from(index):
    frame = pandas.DataFrame({"id": ["p", "q", "r"], "sequence": PEPTIDES}, index)
    for data in (frame, frame[["sequence"]], frame["sequence"]):
        features = protlag.encode(data, "aac").to_pandas()
        pandas.testing.assert_index_equal(features.index, index)
        assert frame.join(features)["aac.A"].tolist() == ALANINE
        skipped = protlag.encode(data, "aac", "kmer:k=2", short="skip").to_pandas()
        np.testing.assert_array_equal(frame.join(skipped)["aac.A"], [0.5, np.nan, 0.2])
    assert protlag.encode(frame, "aac").ids == ["p", "q", "r"]


@each_index
def test_an_encoder_keeps_the_index(index):
    pytest.importorskip("sklearn")
    encoder = protlag.sklearn.Encoder("aac").set_output(transform="pandas")
    frame = pandas.DataFrame({"id": ["p", "q", "r"], "sequence": PEPTIDES}, index)
    for data in (frame, frame["sequence"]):
        assert frame.join(encoder.fit_transform(data))["aac.A"].tolist() == ALANINE


def test_the_index_of_one_profile_is_not_that_of_its_row():
    pytest.importorskip("sklearn")
    profile = pandas.DataFrame(random_profile(30), columns=list("ARNDCQEGHILKMFPSTWYV"))
    encoder = protlag.sklearn.Encoder("aac-pssm").set_output(transform="pandas")
    for frame in (protlag.encode(profile, "aac-pssm").to_pandas(), encoder.transform(profile)):
        np.testing.assert_allclose(frame, [profile.mean()], rtol=1e-12)
