from pathlib import Path

import numpy as np
import pytest
from support.runs import EXAMPLES, assert_same, no_warnings, write_fasta

import protlag
from protlag import InputError, encode, mutants, read_features, windows
from protlag.cli import main

pytestmark = no_warnings

PROTEINS = {"p": "MKSTAYSKLLEK", "q": "KSGELWRK"}
CENTRED, SLIDING = "windows --size 5 --residues KS", "windows --size 5 --step 2 --tail --no-pad"
LISTED = "windows --size 5 --sites 2"


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_fasta(tmp_path / "in.fasta", PROTEINS)


def train(command, source="in.fasta", descriptor="aac"):
    assert main([*command.split(), source, "-d", descriptor, "-o", "train.npy"]) == 0


def replay(command, source="in.fasta"):
    return main([*command.split(), source, "--recipe", "train.npy", "-o", "new.npy"])


@pytest.mark.parametrize(
    ("first", "second", "records"),
    [
        (CENTRED, "windows", windows(PROTEINS, 5, residues="KS")),
        (CENTRED, "windows --size 5 --residues sk --pad", windows(PROTEINS, 5, residues="KS")),
        (CENTRED, "windows --sites 8", windows(PROTEINS, 5, sites=[8])),
        (SLIDING, "windows", windows(PROTEINS, 5, 2, tail=True, pad=False)),
        (LISTED, "windows --sites 3", windows(PROTEINS, 5, sites=[3])),
        (LISTED, "windows --residues K", windows(PROTEINS, 5, residues="K")),
        ("mutants --substitutions WT", "mutants", mutants(PROTEINS)),
        ("encode", "windows --size 3", windows(PROTEINS, 3)),
    ],
)
def test_the_recipe_is_followed(first, second, records):
    train(first)
    assert replay(second) == 0
    assert_same(read_features("new.npy"), encode(records, "aac"))
    assert_same(encode(records, recipe="train.npy"), encode(records, "aac"))


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (CENTRED, "windows --size 7", "size=5, not 7"),
        (CENTRED, "windows --no-pad", "pad=True, not False"),
        (CENTRED, "windows --residues Y", "residues=KS, not Y"),
        (SLIDING, "windows --step 1", "step=2, not 1"),
        ("windows --size 5", "windows --sites 2", "leave out --sites"),
        (LISTED, "windows", "with --sites"),
        (CENTRED, "mutants", "are windows, not mutants"),
        ("mutants", "windows --size 5", "are mutants, not windows"),
        (CENTRED, "encode", "record 'p': the recipe's rows are windows of 5"),
        ("encode", "windows", "give --size"),
    ],
)
def test_anything_else_is_refused(first, second, message, capsys):
    train(first)
    assert replay(second) != 0
    assert message in capsys.readouterr().err
    assert not Path("new.npy").exists()


@pytest.mark.parametrize(
    ("command", "records"),
    [
        (CENTRED, PROTEINS),
        (CENTRED, windows(PROTEINS, 7)),
        (CENTRED, windows(PROTEINS, 5, residues="K", pad=False)),
        (CENTRED, mutants(PROTEINS)),
        (SLIDING, windows(PROTEINS, 5, residues="K")),
        (SLIDING, windows(PROTEINS, 3)),
        ("mutants", windows(PROTEINS, 5)),
    ],
)
def test_other_records_in_memory_are_refused(command, records):
    train(command)
    with pytest.raises(InputError, match="the recipe's rows are"):
        encode(records, recipe="train.npy")


def test_a_recipe_of_mutants_suits_any_whole_sequence():
    train("mutants")
    written_out = encode(list(mutants(PROTEINS)), recipe="train.npy")
    np.testing.assert_allclose(written_out, read_features("train.npy"), rtol=1e-12)


def test_windows_that_are_already_cut(tmp_path):
    train(CENTRED)
    write_fasta(tmp_path / "cut.fasta", cut := {"a": "XXKSG", "b": "AYSKL"})
    assert replay("encode", "cut.fasta") == 0
    assert_same(read_features("new.npy"), encode(cut, "aac"))


def test_clipped_windows_of_profiles():
    train("windows --size 21 --residues MK", str(EXAMPLES / "pssm"), "aac-pssm")
    cut = windows(protlag.read_profiles(EXAMPLES / "pssm"), 21, residues="MK")
    assert cut.lengths.min() < 21
    np.testing.assert_array_equal(encode(cut, recipe="train.npy"), read_features("train.npy"))
