"""What holds for all descriptors alike."""

import copy
import inspect
import pickle

import numpy as np
import pytest
from support.every import DESCRIPTORS, records_for
from support.recorded import assert_close

import protlag
from protlag.core import encoding

pytestmark = [
    pytest.mark.filterwarnings("ignore::protlag.DataWarning"),
    pytest.mark.parametrize("descriptor", DESCRIPTORS, ids=lambda descriptor: descriptor.name),
]

LENGTHS = [300, 0, 1, 2, 3, 5, 19, 31, 64, 65, 700, 129, 51, 1100]


def test_its_class_takes_its_parameters_and_no_others(descriptor):
    cls, parameters = type(descriptor), descriptor.parameters
    assert list(inspect.signature(cls).parameters) == list(parameters)
    assert "data" in inspect.signature(descriptor).parameters
    taken = inspect.signature(cls).parameters
    named = {k: v for k, v in parameters.items() if taken[k].kind == taken[k].KEYWORD_ONLY}
    assert cls(*(v for k, v in parameters.items() if k not in named), **named) == descriptor
    with pytest.raises(TypeError, match="lamda"):
        cls(**parameters, lamda=3)


def test_it_is_a_frozen_value(descriptor):
    with pytest.raises(AttributeError, match="frozen"):
        descriptor.lag = 3
    for twin in (
        pickle.loads(pickle.dumps(descriptor)),
        copy.deepcopy(descriptor),
        descriptor.replace(),
    ):
        assert twin == descriptor
        assert hash(twin) == hash(descriptor)
    descriptor(records_for(descriptor, [60]))
    assert pickle.dumps(descriptor) == pickle.dumps(descriptor.replace())
    with pytest.raises(AttributeError):
        descriptor.lag = 1


def test_columns_are_distinct_and_as_many_as_values(descriptor):
    assert len(set(descriptor.columns)) == descriptor.width
    for lengths in ([], [60, 70]):
        assert descriptor(records_for(descriptor, lengths)).shape == (
            len(lengths),
            descriptor.width,
        )


def test_the_bits_do_not_depend_on_threads_slabs_or_order(backend, descriptor, monkeypatch):
    batch = records_for(descriptor, LENGTHS)
    expected = descriptor(batch, backend=backend, threads=1)
    monkeypatch.setattr(encoding, "THREADED_WORK", 0)
    assert_close(descriptor(batch, backend=backend, threads=3), expected, 0)
    assert_close(descriptor(batch[::-1], backend=backend)[::-1], expected, 0)
    monkeypatch.setattr(encoding, "SLAB_POSITIONS", 1)
    assert_close(descriptor(batch, backend=backend), expected, 0)


@pytest.mark.parametrize("short", ["nan", "zero"])
def test_backends_agree_on_values_and_warnings(backend, descriptor, short):
    batch, results = records_for(descriptor, LENGTHS), []
    for name in (backend, "numpy"):
        with pytest.warns(protlag.DataWarning) as caught:
            values = descriptor(batch, backend=name, short=short)
        results.append((values, [str(warning.message) for warning in caught]))
    assert_close(results[0][0], results[1][0])
    assert results[0][1] == results[1][1]


def test_min_length_is_where_short_ends(backend, descriptor):
    if descriptor.min_length == 0:
        assert not descriptor(records_for(descriptor, [0]), backend=backend, short="error").any()
        return
    batch = records_for(descriptor, [descriptor.min_length, descriptor.min_length - 1])
    batch.letters[:] = ord("A")
    descriptor(batch[:1], backend=backend, short="error")
    with pytest.raises(protlag.InputError, match="record '1': too short"):
        descriptor(batch, backend=backend, short="error")
    assert np.isnan(descriptor(batch[1:], backend=backend)).any()


def test_float32_is_float64_rounded_and_out_is_filled(descriptor):
    batch = records_for(descriptor, LENGTHS)
    expected = descriptor(batch)
    assert_close(descriptor(batch, dtype="float32"), expected.astype(np.float32), 0)
    out = np.full(expected.shape, 7.0, order="F")
    assert descriptor(batch, out=out) is out
    assert_close(out, expected, 0)


def test_it_combines_with_others(backend, descriptor):
    batch = records_for(descriptor, LENGTHS)
    other = protlag.Kmer(1, descriptor.symbols.name if descriptor.symbols else "protein")
    found = protlag.encode(batch, other, descriptor, other, backend=backend, unknown="drop").values
    parts = [d(batch, backend=backend, unknown="drop") for d in (other, descriptor, other)]
    assert_close(found, np.hstack(parts), 0)
