"""Autocorrelations in the order of operations of propy3 and protpy.

About one peptide in a hundred has one that lies exactly on a rounding tie. The rounding errors
of these very steps then decide its last decimal.
"""

import math
from collections.abc import Iterable, Mapping
from functools import reduce
from operator import add

from ..routing import is_answering


def python_sum(values: Iterable[float]) -> float:
    """Python 3.12 changed how `sum` rounds. Drop-ins follow it, but descriptors do not."""
    return sum(values) if is_answering() else total(values)


def sum_is_compensated() -> bool:
    return bool(python_sum((1e100, 1.0, -1e100)))


def total(values: Iterable[float]) -> float:
    """From left to right, as `sum` did before Python 3.12."""
    return reduce(add, values, 0.0)


def deviation(values: list[float], ddof: int) -> float:
    mean = python_sum(values) / len(values)
    return math.sqrt(python_sum([(value - mean) ** 2 for value in values]) / (len(values) - ddof))


def standardized(scale: Mapping[str, float]) -> dict[str, float]:
    mean, spread = python_sum(scale.values()) / len(scale), deviation(list(scale.values()), 0)
    return {letter: (value - mean) / spread for letter, value in scale.items()}


def mean_product(sequence: str, z: Mapping[str, float], lag: int) -> float:
    pairs = zip(sequence, sequence[lag:], strict=False)
    return total(z[a] * z[b] for a, b in pairs) / (len(sequence) - lag)


def moran(sequence: str, z: Mapping[str, float], lag: int) -> float:
    values, length = [z[letter] for letter in sequence], len(sequence)
    mean = total(sequence.count(letter) * value for letter, value in z.items()) / length
    products = total((x - mean) * (y - mean) for x, y in zip(values, values[lag:], strict=False))
    return products / (length - lag) / deviation(values, 0) ** 2


def geary(sequence: str, z: Mapping[str, float], lag: int, ddof: int) -> float:
    values, length = [z[letter] for letter in sequence], len(sequence)
    squares = total((x - y) ** 2 for x, y in zip(values, values[lag:], strict=False))
    return squares / (2 * (length - lag)) / (deviation(values, ddof) ** 2 * length / (length - 1))
