import numpy as np
import pytest
from support.generate import random_profile
from support.runs import EXAMPLES, write_fasta

import protlag


@pytest.mark.parametrize("factor", [1, 0.37])
@pytest.mark.parametrize("hold", [lambda x: x, lambda x: [x], lambda x: x[None], lambda x: [x, x]])
def test_changing_an_array_leaves_its_batch(factor, hold):
    array = random_profile(9) * factor
    expected, batch = array.tolist(), protlag.as_profiles(hold(array))
    array[:] = 0
    assert batch[0].tolist() == expected


class Refilling:
    def __iter__(self):
        buffer = np.empty((9, 20))
        for seed in range(3):
            buffer[:] = random_profile(9, seed)
            yield buffer


@pytest.mark.parametrize("make", [Refilling, lambda: iter(Refilling())])
def test_a_generator_may_reuse_its_buffer(make):
    expected = np.array([random_profile(9, seed) for seed in range(3)])
    np.testing.assert_array_equal(list(protlag.as_profiles(make())), expected)
    np.testing.assert_allclose(protlag.AACPSSM()(make()), expected.mean(axis=1), rtol=1e-12)


def test_features_and_slices_cannot_relabel_a_batch(tmp_path):
    path = write_fasta(tmp_path / "in.fasta", {"b|1": "MKV", "a|0": "MKL"})
    batch = protlag.read_sequences(path, label="header")
    features = protlag.encode(batch, "aac")
    features.ids.sort()
    features.labels.sort()
    with pytest.raises(ValueError, match="read-only"):
        batch[:2].labels.sort()
    assert (batch.ids, batch.labels.tolist()) == (["b", "a"], ["1", "0"])


def test_the_fields_of_a_batch_are_read_only():
    profiles = protlag.read_profiles(EXAMPLES / "pssm")
    with pytest.raises(TypeError):
        profiles.sequences.fields["label"] = np.arange(8)
