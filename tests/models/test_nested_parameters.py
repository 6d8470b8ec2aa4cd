"""The parameters of a descriptor within another, as scikit-learn sees them."""

import pytest
from support.generate import random_sequence

from protlag import AAC, Kmer, ParameterError, PseAAC, Region, Split

pytest.importorskip("sklearn")

from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from protlag.sklearn import Encoder


def test_every_level_is_listed_and_can_be_set():
    encoder = Encoder([AAC(), Region(Split(PseAAC(lag=2), 2), first=30)])
    key = "descriptor__region__descriptor__descriptor__lag"
    assert encoder.get_params()[key] == 2
    assert clone(encoder).set_params(**encoder.get_params()).descriptor == encoder.descriptor
    encoder.set_params(**{key: 20, "descriptor__region__first": 50})  # only together do they fit
    assert encoder.descriptor == [AAC(), Region(Split(PseAAC(lag=20), 2), first=50)]


def test_the_inner_descriptor_is_replaced_before_its_parameters():
    encoder = Encoder("aac:last=9")
    encoder.set_params(descriptor__descriptor__k=3, descriptor__descriptor="kmer")
    assert encoder.descriptor == Region(Kmer(3), last=9)
    with pytest.raises(ParameterError, match=r"no parameter 'descriptor__k'.*__descriptor__k\b"):
        encoder.set_params(descriptor__k=1)


def test_a_search_finds_that_order_matters():
    texts = [start + random_sequence(20, n) for n in range(6) for start in ("KW", "WK")]
    model = make_pipeline(Encoder(Region(Kmer(1), first=2)), DecisionTreeClassifier())
    grid = {"encoder__descriptor__descriptor__k": [1, 2]}
    search = GridSearchCV(model, grid, cv=2).fit(texts, [0, 1] * 6)
    assert search.cv_results_["mean_test_score"].tolist() == [0.5, 1]
