"""AAC, Kmer and CKSAAP have gained parameters since 0.1.0 stored them, through write_counts.py."""

import pickle
from pathlib import Path

import pytest
from support.runs import assert_same, no_warnings

import protlag

HERE = Path(__file__).parent


@no_warnings
@pytest.mark.parametrize("name", ["proteins", "genes"])
def test_pickles_and_recipes_give_the_same_values_and_columns(name):
    output = HERE / "0.1.0-counts" / f"{name}.csv.gz"
    records = protlag.read_sequences(HERE / "0.1.0" / f"{name}.fasta")
    descriptors = pickle.loads(output.with_name(f"{name}.pickle").read_bytes())
    copies = [descriptor.replace() for descriptor in descriptors]
    assert descriptors == copies
    for found in (
        protlag.encode(records, descriptors),
        protlag.encode(records, copies),
        protlag.encode(records, recipe=output),
    ):
        assert_same(found, protlag.read_features(output))
