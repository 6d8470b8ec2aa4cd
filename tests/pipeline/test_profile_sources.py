"""A recipe or a fitted Encoder is held to the source of its profiles."""

import pickle

import numpy as np
import pytest
from support.input_files import EXAMPLES, SAMPLES
from support.runs import no_warnings

import protlag
from protlag import PSSMDT, DataWarning, InputError, read_features, read_profiles
from protlag.cli import main

pytestmark = no_warnings

each_other = pytest.mark.parametrize(
    ("other", "message"),
    [
        (SAMPLES / "three.tsv", r"another source \(mmseqs\).*\(psiblast\)"),
        (SAMPLES / "pam30.pssm", r"another search matrix.*\(0.294\).*\(0.267\)"),
    ],
    ids=["mmseqs", "pam30"],
)


@pytest.fixture(autouse=True)
def _trained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    protlag.encode_file(EXAMPLES / "pssm", "train.npy")


@each_other
def test_a_recipe_in_python(other, message):
    for run in (
        lambda **options: protlag.encode(read_profiles(other), **options),
        lambda **options: np.vstack(list(protlag.encode_batches(other, **options))),
    ):
        with pytest.raises(InputError, match=f"{message}.*allow_other_source"):
            run(recipe="train.npy")
        with pytest.warns(DataWarning, match="from another"):
            found = run(recipe="train.npy", allow_other_source=True)
        np.testing.assert_array_equal(found, PSSMDT()(read_profiles(other)))


@each_other
def test_a_recipe_on_the_command_line(other, message):
    command = ["encode", str(other), "--recipe", "train.npy", "-o", "new.npy"]
    assert main(command) == 1
    assert main([*command, "--allow-other-source"]) == 0
    np.testing.assert_array_equal(read_features("new.npy"), PSSMDT()(read_profiles(other)))


@each_other
def test_a_recipe_in_dask(other, message):
    pytest.importorskip("dask.dataframe")
    with pytest.raises(InputError, match=message):
        protlag.dask.encode(other, recipe="train.npy").compute()
    found = protlag.dask.encode(other, recipe="train.npy", allow_other_source=True).compute()
    np.testing.assert_array_equal(found, PSSMDT()(read_profiles(other)))


@each_other
def test_a_fitted_encoder(other, message):
    pytest.importorskip("sklearn")
    encoder = protlag.sklearn.Encoder("pssm-dt").fit(read_profiles(EXAMPLES / "pssm"))
    encoder, profiles = pickle.loads(pickle.dumps(encoder)), read_profiles(other)
    with pytest.raises(InputError, match=message):
        encoder.transform(profiles)
    found = encoder.set_params(allow_other_source=True).transform(profiles)
    np.testing.assert_array_equal(found, PSSMDT()(profiles))
    refitted = encoder.set_params(allow_other_source=False).fit_transform(profiles)
    np.testing.assert_array_equal(refitted, found)


def test_merged_shards_know_the_matrices_of_all():
    inputs = [EXAMPLES / "pssm" / "P47295.pssm", SAMPLES / "pam30.pssm"]
    for number in (1, 2):
        protlag.encode_file(inputs, f"{number}.npy", shard=(number, 2))
    protlag.merge(["1.npy", "2.npy"], "both.npy")
    assert protlag.read_recipe("both.npy")["input"]["gapped_lambdas"] == [0.267, 0.294]


def test_what_is_no_other_source():
    new = {"new": "MKVLAGHWRTYPE"}
    filled = read_profiles(EXAMPLES / "pssm", sequences=new, missing="blosum62")
    for profiles in (filled, read_profiles(SAMPLES / "fragment.asn.gz"), list(filled)):
        found = protlag.encode(profiles, recipe="train.npy")
        np.testing.assert_array_equal(found, PSSMDT()(profiles))


def test_descriptors_of_sequences_do_not_mind_the_source():
    protlag.encode_file(EXAMPLES / "pssm", "aac.npy", "aac")
    other = read_profiles(SAMPLES / "pam30.pssm")
    np.testing.assert_array_equal(protlag.encode(other, recipe="aac.npy"), protlag.AAC()(other))
