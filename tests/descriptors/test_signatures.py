from dataclasses import field

from protlag import SequenceDescriptor


class Weighted(SequenceDescriptor):
    weights: list = field(default_factory=lambda: [1, 2])

    def labels(self):
        return list(map(str, self.weights))


def test_a_parameter_can_have_a_default_factory():
    assert (Weighted().weights, Weighted([3]).weights) == ([1, 2], [3])
    assert Weighted().weights is not Weighted().weights
