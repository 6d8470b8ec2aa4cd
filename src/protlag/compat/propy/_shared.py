"""What propy3's modules have in common."""

from collections.abc import Callable, Mapping
from typing import Any

from ...core.options import Options
from ...errors import InputError, ParameterError
from ...kernels import Floats
from ...tables import PROTEIN, read_numbers
from ..calls import STRICT, row_of
from ..families.base import E_BEFORE_Q, Convention
from ..families.ties import standardized

Values = dict[str, float]


class SequenceError(InputError, KeyError, ZeroDivisionError):
    """A clear error that the handlers written for propy3's crashes still catch."""


def values_of(descriptor: Convention, sequence: str, options: Options = STRICT) -> Floats:
    try:
        return row_of(descriptor, sequence, options)[0]
    except InputError as error:
        raise SequenceError(error.cause) from None


def as_dict(descriptor: Convention, sequence: str, options: Options = STRICT) -> Values:
    return dict(zip(descriptor.keys, values_of(descriptor, sequence, options).tolist()))  # noqa: B905


def scale_dict(name: str) -> Values:
    values = read_numbers("protein_scales")[name]
    return {letter: values[PROTEIN.letters.index(letter)] for letter in E_BEFORE_Q}


def required(given: Any, name: str) -> Any:
    if given is None or not len(given):
        raise ParameterError(f"{name} must be given")
    return given


def add_function(namespace: dict[str, Any], name: str, function: Callable[..., Any]) -> None:
    """Give a module one of a series of functions that differ in a property's name."""
    function.__name__ = function.__qualname__ = name
    namespace[name] = function
    namespace["__all__"].append(name)


def NormalizeEachAAP(AAP: Mapping[str, float]) -> Values:
    """The property with mean 0 and population deviation 1."""
    if len(AAP) != 20 or len(set(AAP.values())) == 1:
        raise ParameterError("a property needs 20 values that are not all the same")
    return standardized(AAP)
