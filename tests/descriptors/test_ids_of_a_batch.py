import pickle
import random
from operator import delitem, iadd

import pytest

import protlag


@pytest.mark.parametrize(
    "change",
    [
        lambda ids: ids.sort(),
        lambda ids: ids.reverse(),
        lambda ids: ids.pop(),
        lambda ids: iadd(ids, ["d"]),
        lambda ids: delitem(ids, 0),
        lambda ids: random.Random(1).shuffle(ids),
    ],
)
def test_changing_the_ids_relabels_nothing(change):
    batch = protlag.as_sequences({"c": "AAAK", "a": "AKKK", "b": "KKKK"})
    ids, expected = batch.ids, ["c", "a", "b"]
    change(ids)
    change(expected)
    assert ids == expected != ["c", "a", "b"]
    features = protlag.encode(batch, "aac")
    assert batch.ids == features.ids == ["c", "a", "b"]
    assert features["aac.A"].tolist() == [0.75, 0.25, 0]


@pytest.mark.parametrize("data", [["MKV", "MKL"], {"0": "MKV", "1": "MKL"}])
def test_the_list_is_built_once(data):
    batch = protlag.as_sequences(data)
    assert batch.ids is batch.ids
    assert pickle.loads(pickle.dumps(batch)).ids == ["0", "1"]
    assert type(pickle.loads(pickle.dumps(batch.ids))) is list
