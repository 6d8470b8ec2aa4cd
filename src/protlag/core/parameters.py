"""Checks on parameters. Each takes a name and a value, and returns the value to keep."""

import math
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from ..errors import ParameterError
from ..limits import MAX_LAG
from ..tables import ALPHABETS

Check = Callable[[str, Any], Any]


def check_int(name: str, value: object, least: int, most: int = MAX_LAG) -> int:
    if (
        isinstance(value, int | np.integer)
        and not isinstance(value, bool)
        and least <= value <= most
    ):
        return int(value)
    raise ParameterError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")


def integer(least: int, most: int = MAX_LAG) -> Check:
    return partial(check_int, least=least, most=most)


def not_negative(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise ParameterError(f"{name} must be a number that is not negative, not {value!r}")
    return float(value)


def one_of(*choices: Any) -> Check:
    def check(name: str, value: Any) -> Any:
        if isinstance(value, np.ndarray) or value not in choices:
            listed = ", ".join(map(repr, choices))
            raise ParameterError(f"{name} must be one of {listed}, not {value!r}")
        return choices[choices.index(value)]

    return check


true_or_false = one_of(True, False)
alphabet_name = one_of(*ALPHABETS)
