import numpy as np
import pytest

pytest.importorskip("sklearn")

from sklearn import linear_model, preprocessing, svm
from sklearn.cross_decomposition import PLSRegression
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from support.recorded import EXAMPLES

import protlag
from protlag.sklearn import Encoder

PROFILES = protlag.windows(protlag.read_profiles(EXAMPLES / "pssm"), 80, step=50)
TWO, THREE = np.arange(len(PROFILES)) % 2, np.resize(["a", "b", "c"], len(PROFILES))


def fitted(*steps, y=TWO):
    return make_pipeline(Encoder(["pssm-sdt:lag=1", "pseaac:lag=2"]), *steps).fit(PROFILES, y)


def assert_adds_up(model, scores, **target):
    totals = [shares.sum() for shares in protlag.explain(model, PROFILES, **target)]
    np.testing.assert_allclose(totals, scores, rtol=0, atol=1e-11)


@pytest.mark.parametrize(
    "steps",
    [
        ["passthrough"],
        [preprocessing.StandardScaler()],
        [preprocessing.StandardScaler(with_mean=False), SelectKBest(k=7)],
        [make_pipeline(preprocessing.MinMaxScaler((-1, 3)), preprocessing.MaxAbsScaler())],
        [preprocessing.RobustScaler(), preprocessing.StandardScaler(with_std=False)],
        [preprocessing.RobustScaler(with_centering=False, with_scaling=False)],
    ],
)
def test_shares_add_up_through_each_step(steps):
    model = fitted(*steps, linear_model.RidgeClassifier())
    assert_adds_up(model, model.decision_function(PROFILES))


@pytest.mark.parametrize(
    "last",
    [
        linear_model.LogisticRegression(),
        svm.LinearSVC(fit_intercept=False),
        svm.SVC(kernel="linear"),
        LinearDiscriminantAnalysis(),
        GridSearchCV(linear_model.RidgeClassifier(), {"alpha": [1, 9]}, cv=2),
    ],
)
def test_two_classes(last):
    model = fitted(preprocessing.StandardScaler(), last)
    assert_adds_up(model, model.decision_function(PROFILES))
    assert_adds_up(model, -model.decision_function(PROFILES), target=0)


def test_more_classes_and_regression():
    model = fitted(linear_model.RidgeClassifier(), y=THREE)
    assert_adds_up(model, model.decision_function(PROFILES)[:, 1], target="b")
    with pytest.raises(protlag.ParameterError, match="one of 'a', 'b', 'c'"):
        protlag.explain(model, PROFILES)
    model = fitted(linear_model.Ridge())
    assert_adds_up(model, model.predict(PROFILES))
    model = fitted(linear_model.Ridge(), y=np.column_stack((TWO, 3 - TWO)))
    assert_adds_up(model, model.predict(PROFILES)[:, 1], target=1)


def test_sparse_features_with_a_fill():
    model = make_pipeline(Encoder("kmer", sparse=True, fill=0), svm.SVR(kernel="linear"))
    peptides = ["MKVL", "MKKA", "W"]
    with pytest.warns(protlag.DataWarning):
        shares = protlag.explain(model.fit(peptides, [1, 2, 4]), peptides)
    with pytest.warns(protlag.DataWarning):
        np.testing.assert_allclose(list(map(sum, shares)), model.predict(peptides))


def test_the_intercept_is_shared_equally():
    model = make_pipeline(Encoder("aac"), linear_model.Ridge()).fit(["AAC", "CCD"], [5, 7])
    expected = (model[-1].coef_[:3] + model[-1].intercept_) / 3
    np.testing.assert_allclose(protlag.explain(model, "ACD"), expected)


def test_profiles_of_another_source_are_refused():
    other = protlag.read_profiles(EXAMPLES.parent / "tests/io/samples/A.hhm")
    model = fitted(linear_model.Ridge())
    with pytest.raises(protlag.InputError, match="allow_other_source"):
        protlag.explain(model, other)
    with pytest.warns(protlag.DataWarning):
        assert len(protlag.explain(model, other, allow_other_source=True)) == 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: fitted(svm.SVC()), "this SVC is not a linear model"),
        (lambda: fitted(PLSRegression()), "this PLSRegression is not a linear model"),
        (lambda: fitted(svm.SVC(kernel="linear"), y=THREE), "use LinearSVC"),
        (lambda: fitted(preprocessing.Normalizer(), svm.SVR(kernel="linear")), "step Normalizer"),
        (lambda: fitted(preprocessing.MinMaxScaler(clip=True), linear_model.Ridge()), "clip=True"),
        (lambda: fitted(SimpleImputer(), linear_model.Ridge()), "give the Encoder fill="),
        (lambda: make_pipeline(Encoder(), linear_model.Ridge()), "Ridge is not fitted"),
        (lambda: fitted(linear_model.Ridge())[-1], "is only Ridge"),
    ],
)
def test_other_models_are_refused(make, message):
    model = make()
    with pytest.raises(protlag.ParameterError, match=message):
        protlag.explain(model, PROFILES)
