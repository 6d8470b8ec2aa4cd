import inspect
import pickle
from dataclasses import FrozenInstanceError, dataclass, field
from functools import cached_property

import pytest

from protlag import ParameterError, PseAAC, SequenceDescriptor


class Weighted(SequenceDescriptor):
    weights: list = field(default_factory=lambda: [1, 2])

    def labels(self):
        return list(map(str, self.weights))


def test_a_parameter_can_have_a_default_factory():
    assert (Weighted().weights, Weighted([3]).weights) == ([1, 2], [3])
    assert Weighted().weights is not Weighted().weights


@dataclass(frozen=True)
class Decorated(PseAAC):
    tags: tuple = field(default_factory=tuple)

    def __post_init__(self):
        object.__setattr__(self, "half", self.lag // 2)

    @cached_property
    def double(self):
        return 2 * self.lag


def test_a_subclass_behaves_as_any_dataclass():
    descriptor = Decorated(lag=6)
    assert (descriptor.half, descriptor.double, descriptor.tags) == (3, 12, ())
    assert descriptor == Decorated(lag=6) == pickle.loads(pickle.dumps(descriptor))
    assert pickle.dumps(descriptor) == pickle.dumps(Decorated(lag=6))
    assert list(inspect.signature(Decorated).parameters) == ["lag", "weight", "properties", "tags"]
    with pytest.raises(FrozenInstanceError):
        descriptor.lag = 2
    with pytest.raises(ParameterError, match="lag must be"):
        Decorated(lag=-1)


def test_pickles_name_public_paths():
    assert b"descriptors" not in pickle.dumps(PseAAC())
