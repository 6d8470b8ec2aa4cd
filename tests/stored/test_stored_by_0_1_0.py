"""What protlag 0.1.0 stored, through write.py, still gives the numbers that it gave."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from support.runs import no_warnings

import protlag
from protlag import read_features, read_recipe
from protlag.cli import main

pytestmark = no_warnings

STORED = Path(__file__).parent / "0.1.0"
PROFILE = Path(__file__).parents[1] / "recorded" / "profile" / "pssm" / "P84927.pssm"
NUMBERS = json.loads((STORED / "numbers.json").read_text())
ENCODERS = [name for name in NUMBERS if name.startswith("encoder")]
DESCRIPTORS = [name for name in NUMBERS if name.endswith(".pickle") and name not in ENCODERS]
COMMANDS = {
    "proteins.libsvm": ["encode", "proteins.fasta", "--annotations", "terms.tsv"],
    "genes.csv": ["encode", "genes.fasta"],
    "shards": ["encode", "genes.fasta"],
    "profile.csv": ["encode", str(PROFILE)],
    "windows.csv": ["windows", "proteins.fasta", "--size", "7", "--residues", "KL"],
    "mutants.csv": ["mutants", "proteins.fasta", "--substitutions", "WT"],
}


@pytest.fixture(autouse=True)
def _in_the_folder(monkeypatch):
    monkeypatch.chdir(STORED)


def assert_as_stored(name, columns, values):
    assert list(columns) == NUMBERS[name]["columns"]
    np.testing.assert_allclose(values, NUMBERS[name]["values"], rtol=1e-12, atol=1e-14)


@pytest.mark.parametrize("name", COMMANDS)
def test_outputs_open(name):
    features = read_features(name)
    assert (features.ids, features.columns) == (NUMBERS[name]["ids"], NUMBERS[name]["columns"])
    np.testing.assert_array_equal(features, NUMBERS[name]["values"])


@pytest.mark.parametrize("name", COMMANDS)
def test_recipes_and_those_made_from_them(name, tmp_path):
    recipe = name
    for output in (str(tmp_path / "first.npy"), str(tmp_path / "second.npy")):
        assert main([*COMMANDS[name], "--recipe", recipe, "-o", output]) == 0
        features, recipe = read_features(output), output
        assert_as_stored(name, features.columns, features)
        assert read_recipe(output)["recipe_version"] == 1


def test_shards_merge_into_a_recipe_of_the_same_numbers(tmp_path):
    protlag.merge("shards", path := tmp_path / "whole.csv")
    again = protlag.encode(protlag.read_sequences("genes.fasta"), recipe=path)
    for features in (read_features(path), again):
        assert_as_stored("shards", features.columns, features)


def test_new_shards_of_mended_scales_do_not_join_old_ones(tmp_path):
    specs = ["pseknc:k=1,word=3", "moran:lag=2,alphabet=rna", "geary:lag=1,alphabet=dna"]
    protlag.encode_file("genes.fasta", new := tmp_path / "2.npy", specs, shard=(2, 2))
    with pytest.raises(protlag.InputError, match="not from the same run"):
        protlag.merge(["shards/1.npy", new], tmp_path / "whole.csv")


@pytest.mark.parametrize("name", DESCRIPTORS)
def test_pickled_descriptors(name):
    descriptor = pickle.loads(Path(name).read_bytes())
    for copy in (descriptor, descriptor.replace(), pickle.loads(pickle.dumps(descriptor))):
        assert_as_stored(name, copy.columns, copy(NUMBERS[name]["input"]))


@pytest.mark.parametrize("name", ENCODERS)
def test_pickled_encoders(name):
    sklearn, pipeline = pytest.importorskip("sklearn"), pytest.importorskip("sklearn.pipeline")
    encoder, records = pickle.loads(Path(name).read_bytes()), NUMBERS[name]["input"]
    assert encoder.get_params()["fill"] is None
    for model in (
        encoder,
        pickle.loads(pickle.dumps(encoder)),
        pipeline.make_pipeline(sklearn.clone(encoder)).fit(records),
    ):
        assert_as_stored(name, model.get_feature_names_out(), model.transform(records))


@pytest.mark.parametrize(
    ("name", "descriptor"),
    [
        ("dnase_i.pickle", protlag.PseKNC(1, word=3)),
        ("roll.pickle", protlag.Moran(2, ["rise", "roll"], "rna")),
    ],
)
def test_new_pickles_and_recipes_keep_the_mended_scales(name, descriptor, tmp_path):
    records = NUMBERS[name]["input"]
    mended = descriptor(records)
    assert not np.allclose(mended, NUMBERS[name]["values"])
    assert pickle.loads(pickle.dumps(descriptor)) == descriptor
    protlag.encode_file("genes.fasta", path := tmp_path / "new.npy", descriptor)
    assert read_recipe(path)["recipe_version"] == 2
    np.testing.assert_array_equal(protlag.encode(records, recipe=path), mended)
