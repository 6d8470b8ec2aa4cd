import os
import pickle
import warnings

import numpy as np
import pytest

pytest.importorskip("sklearn")
pytest.importorskip("pandas")

import pandas
from joblib import Parallel, cpu_count, delayed
from sklearn import clone
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks
from support.generate import random_sequence
from support.recorded import EXAMPLES

import protlag
from protlag import AAC, PSSMDT, DataWarning, ParameterError, PseAAC
from protlag.kernels import default_threads
from protlag.sklearn import Encoder

PROTEINS = protlag.read_sequences(EXAMPLES / "proteins.fasta")
PROFILES = protlag.read_profiles(EXAMPLES / "pssm")
TEXTS, Y = list(PROTEINS), np.arange(8) % 2


def model(descriptor):
    return make_pipeline(Encoder(descriptor), StandardScaler(), RidgeClassifier())


@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_get_params_invariance",
        "check_estimator_tags_renamed",
        "check_valid_tag_types",
        "check_mixin_order",
        "check_set_params",
    ],
)
@pytest.mark.parametrize("descriptor", [PseAAC(), [AAC(), PSSMDT()]], ids=["one", "list"])
def test_the_checks_that_need_no_data(check, descriptor):
    getattr(estimator_checks, check)("Encoder", Encoder(descriptor))


@pytest.mark.parametrize(("descriptor", "data"), [(PseAAC(5), TEXTS), (PSSMDT(2), PROFILES)])
def test_clones_and_pickles_give_the_descriptors_values(descriptor, data):
    encoder = Encoder(descriptor, dtype=np.float32)
    for copy in (encoder, clone(encoder), pickle.loads(pickle.dumps(encoder.fit(data)))):
        assert np.array_equal(copy.transform(data), descriptor(data, dtype="float32"))
        assert copy.get_feature_names_out().tolist() == descriptor.columns
    assert make_pipeline(encoder).fit(data).transform(data).dtype == np.float32


def test_nested_parameters_replace_the_descriptor():
    assert Encoder("pseaac:lag=3").set_params(descriptor__weight=1).descriptor == PseAAC(3, 1)
    both = Encoder(AAC()).set_params(descriptor__lag=2, descriptor=PSSMDT())
    assert both.get_params()["descriptor__lag"] == 2
    given = [PseAAC(1), AAC(), PseAAC(2)]
    encoder = Encoder(given).set_params(descriptor__pseaac_2__lag=4, descriptor__aac="kmer")
    assert encoder.descriptor == [PseAAC(1), protlag.Kmer(), PseAAC(4)]
    assert given == [PseAAC(1), AAC(), PseAAC(2)]
    features = protlag.encode(TEXTS, encoder.descriptor)
    assert encoder.get_feature_names_out().tolist() == features.columns
    assert np.array_equal(encoder.transform(TEXTS), features)
    with pytest.raises(ParameterError, match=r"no parameter 'descriptor__w'.*descriptor__weight"):
        Encoder().set_params(descriptor__w=1)


@pytest.mark.parametrize(
    ("encoder", "message"),
    [
        (Encoder(short="skip"), "drops rows"),
        (Encoder(PseAAC), r"write PseAAC\(\)"),
        (Encoder([]), "expected a descriptor"),
        (Encoder(unknown=["mask"]), "unknown must be"),
    ],
)
def test_fit_refuses_bad_parameters(encoder, message):
    with pytest.raises(ParameterError, match=message):
        encoder.fit(TEXTS)


@pytest.mark.parametrize(
    ("kind", "data"),
    [(PseAAC, PROTEINS), (PseAAC, TEXTS), (PSSMDT, PROFILES), (PSSMDT, list(PROFILES))],
)
def test_cross_validation_equals_that_of_the_matrix(kind, data):
    arguments = {"cv": 2, "method": "decision_function"}
    expected = cross_val_predict(model(None)[1:], kind(2)(data), Y, **arguments)
    np.testing.assert_allclose(cross_val_predict(model(kind(2)), data, Y, **arguments), expected)


def test_a_parallel_search_scores_each_setting():
    texts = [random_sequence(50, seed) for seed in range(40)]
    y = np.arange(40) % 2
    grid = {"encoder__descriptor__lag": [1, 20], "encoder__descriptor__weight": [0.05, 9]}
    search = GridSearchCV(model(PseAAC()), grid, scoring="roc_auc", cv=2, n_jobs=2)
    results = search.fit(protlag.as_sequences(texts), y).cv_results_
    for setting, score in zip(results["params"], results["mean_test_score"], strict=True):
        values = PseAAC(*setting.values())(texts)
        assert score == cross_val_score(model(None)[1:], values, y, scoring="roc_auc", cv=2).mean()
    assert len(set(results["mean_test_score"])) > 1


@pytest.mark.skipif("OMP_NUM_THREADS" in os.environ, reason="joblib passes the variable on")
def test_workers_share_the_cores():
    threads = Parallel(2)(delayed(default_threads)() for _ in range(2))
    assert sum(threads) <= max(cpu_count(), 2)


@pytest.mark.parametrize("column", ["seq", ["seq"]])
@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_in_a_column_transformer(library, column):
    frame = pytest.importorskip(library).DataFrame({"size": PROTEINS.lengths, "seq": TEXTS})
    both = ColumnTransformer([("e", Encoder(AAC()), column)], remainder="passthrough")
    result = both.set_output(transform=library).fit_transform(frame)
    assert list(result.columns) == [*(f"e__{name}" for name in AAC().columns), "remainder__size"]
    assert np.array_equal(result.to_numpy(), np.column_stack([AAC()(TEXTS), PROTEINS.lengths]))


def test_pandas_output_keeps_the_index_or_the_ids():
    pipeline = model(AAC())[:2].set_output(transform="pandas")
    series = pandas.Series(TEXTS, range(80, 0, -10))
    for data in (series, series.to_frame("peptide")):
        assert pipeline.fit_transform(data).index.equals(series.index)
    frame = clone(pipeline).fit_transform(PROTEINS)
    assert (list(frame.index), list(frame.columns)) == (PROTEINS.ids, AAC().columns)


def test_one_string_is_one_row():
    assert np.array_equal(Encoder(AAC()).transform("MKV"), AAC()(["MKV"]))


def test_a_search_tells_of_an_oddity_once_and_later_calls_tell_again():
    texts = [text + "X" for text in TEXTS]
    for _ in range(2):
        search = GridSearchCV(model(PseAAC()), {"encoder__descriptor__lag": [1, 2, 3]}, cv=2)
        with warnings.catch_warnings(record=True) as heard:
            warnings.simplefilter("always")
            search.fit(texts, Y)
        assert [str(w.message)[:9] for w in heard] == [
            "4 records",
            "8 records",
        ]  # a fold, the refit
        with pytest.warns(DataWarning, match="1 record with unknown letters"):
            search.predict(texts[:1])


def test_features_work_as_x():
    features = protlag.encode(PROTEINS, AAC())
    found, expected = (
        cross_val_predict(RidgeClassifier(), x, Y, cv=2, method="decision_function")
        for x in (features, features.values)
    )
    assert np.array_equal(found, expected)


def test_a_pipeline_finds_an_equal_encoder_in_its_cache():
    joblib = pytest.importorskip("joblib")
    used = Encoder(protlag.AAC())
    used.transform(["MKV"])
    assert joblib.hash(used) == joblib.hash(Encoder(protlag.AAC()))
