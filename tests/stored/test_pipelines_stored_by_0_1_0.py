"""What protlag 0.1.0 stored, through write_pipelines.py, still gives the numbers that it gave."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from support.runs import no_warnings

import protlag

pytestmark = no_warnings

STORED = Path(__file__).parent / "0.1.0-pipelines"
NUMBERS = json.loads((STORED / "numbers.json").read_text())


@pytest.mark.filterwarnings("ignore:Trying to unpickle")
@pytest.mark.parametrize("name", NUMBERS)
def test_fitted_pipelines(name):
    pytest.importorskip("sklearn")
    model = pickle.loads((STORED / f"{name}.pickle").read_bytes())
    for copy in (model, pickle.loads(pickle.dumps(model))):
        values = np.nan_to_num(copy.transform(NUMBERS[name]["data"]), nan=-9)
        np.testing.assert_allclose(values, NUMBERS[name]["values"], rtol=1e-12, atol=1e-14)


def test_a_recipe_takes_off_padding_as_it_did(tmp_path):
    recipe, fasta = STORED / "padded.npy", STORED / "padded.fasta"
    stored = protlag.read_features(recipe)
    protlag.encode_file(fasta, tmp_path / "again.npy", recipe=recipe)
    records = protlag.read_sequences(fasta)
    for features in (
        protlag.read_features(tmp_path / "again.npy"),
        protlag.encode(records, recipe=tmp_path / "again.npy"),
        protlag.CTD()(NUMBERS["padded"]["data"], padding="drop"),
    ):
        np.testing.assert_allclose(features, stored, rtol=1e-12)
    assert not np.allclose(protlag.CTD()(records), stored)


def test_new_pickles_name_public_paths():
    assert pickle.dumps(protlag.windows, 0).startswith(b"cprotlag\nwindows\n")
