"""Profiles as the residues that they rank first."""

from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.generate import RESIDUES, profiles
from support.recorded import EXAMPLES, RECORDED, assert_close, profile_columns, recorded
from support.runs import assert_same, no_warnings

import protlag
from protlag import AAC, CKSAAP, PDT, InputError, ParameterError, TopNGram, TopResidues

pytestmark = no_warnings

ORDER = "ARNDCQEGHILKMFPSTWYV"
CASES = {case["name"]: case for case in recorded("profile", "bioseq_blm-top-n-gram")["cases"]}


def plain_ranking(*rows):
    """By the first row that prefers any residue."""
    for row in rows:
        if len(set(row)) > 1:
            return "".join(sorted(ORDER, key=lambda letter: -row[ORDER.index(letter)]))
    return "X" * 20


@given(profiles(), st.integers(1, 3))
def test_scores_against_plain_loops(backend, matrices, n):
    rankings = [[plain_ranking(row) for row in matrix.tolist()] for matrix in matrices]
    expected = []
    for ranking in rankings:
        words = Counter(tuple(word[:n]) for word in ranking if "X" not in word)
        total = words.total() or np.nan
        expected.append([words[word] / total for word in product(RESIDUES, repeat=n)])
    assert_close(TopNGram(n, "scores")(matrices, backend=backend), expected, 0)
    texts = ["".join(word[n - 1] for word in ranking) for ranking in rankings]
    assert list(protlag.top_residues(matrices, n, "scores")) == texts
    found = TopResidues(CKSAAP(2), n, "scores")(matrices, backend=backend)
    assert_close(found, CKSAAP(2)(texts, alphabet="protein"), 0)


def test_scores_decide_where_percentages_do_not(backend):
    scores, percentages = np.zeros((2, 3, 20), np.int8)
    scores[:2, ORDER.index("W")], scores[2], percentages[0, ORDER.index("K")] = 5, -1, 100
    batch = replace(protlag.as_profiles(scores), percentages=percentages)
    assert protlag.top_residues(batch)[0] == "KWX"
    found = protlag.encode(batch, TopNGram(1), backend=backend)
    assert (found["top_n_gram.K"], found["top_n_gram.W"]) == (0.5, 0.5)


@pytest.mark.parametrize("index", [0, 1])
def test_recorded_words_and_distance_transformation(index):
    """The tool reads a row of zeros as A and R, where protlag turns to the scores."""
    name = CASES["DT"]["ids"][index] + ".pssm"
    batch = protlag.read_profiles(RECORDED / "profile" / "pssm" / name)
    _, scores, percentages = profile_columns(name)
    expected = [
        word if row.any() else plain_ranking(own.tolist())[:2]
        for word, row, own in zip(
            CASES["top-2-gram.words"]["values"][index], percentages, scores, strict=True
        )
    ]
    first, second = (protlag.top_residues(batch, rank)[0] for rank in (1, 2))
    assert list(map(str.__add__, first, second)) == expected
    grams = TopNGram(counts=True)
    assert grams(batch)[0].tolist() == [expected.count(word) for word in grams.labels()]
    batch.percentages[~percentages.any(axis=1), 0] = 100
    dt = [TopResidues(AAC(counts=True)), TopResidues(CKSAAP(3, counts=True))]
    assert protlag.encode(batch, dt)[0].tolist() == CASES["DT"]["values"][index]


def test_padding_is_left_out():
    batch = protlag.read_profiles(EXAMPLES / "pssm")[:1]
    window = protlag.windows(batch, 9, sites=[(batch.ids[0], 2)], pad=True)
    assert protlag.top_residues(window)[0] == "XXX" + protlag.top_residues(batch)[0][:6]


def test_files_recipes_and_models(tmp_path):
    specs = ["top-n-gram:n=1", "pdt-profile:lag=2,properties=mass,rank=2"]
    descriptors = [TopNGram(1), TopResidues(PDT(2, "mass"), 2)]
    protlag.encode_file(EXAMPLES / "pssm", path := tmp_path / "out.csv", specs)
    batch = protlag.read_profiles(EXAMPLES / "pssm")
    expected = protlag.encode(batch, descriptors)
    assert_same(protlag.read_features(path), expected)
    assert_same(protlag.encode(batch, recipe=path), expected)
    pytest.importorskip("sklearn")
    assert_close(protlag.sklearn.Encoder(descriptors).fit_transform(batch), expected, 0)


def test_what_does_not_fit():
    with pytest.raises(InputError, match=r"record 'a': .* no percentages.*by='scores'"):
        TopNGram()({"a": np.eye(20)})
    for inner in (protlag.PSSMDT(), protlag.ZCurve()):
        with pytest.raises(ParameterError, match="top residues are a protein sequence"):
            TopResidues(inner)
    with pytest.raises(ParameterError, match="rank must be a whole number from 1 to 20"):
        protlag.top_residues(np.eye(20), 21)
