"""What propy3's modules have in common."""

from collections.abc import Callable, Mapping
from typing import Any

from ...errors import InputError
from ...kernels import Floats
from ...tables import PROTEIN, Scale, read_numbers
from ..calls import as_scale, replacing, row_of
from ..families.base import Q_BEFORE_E, RESIDUES, Convention
from ..families.ties import standardized
from ..routing import require

Values = dict[str, float]

# What the suffix of a function's name chooses: everything, the residues or the lag terms
PARTS = {"": slice(None), "1": slice(20), "2": slice(20, None)}
_OTHERS_AS_X = replacing(RESIDUES, b"X")


class SequenceError(InputError, KeyError, ZeroDivisionError):
    """A clear error that the handlers written for propy3's crashes still catch."""


def values_of(descriptor: Convention, sequence: str, any_letter: bool = False) -> Floats:
    """With `any_letter`, whatever is not a residue in upper case counts only in the length."""
    try:
        if any_letter:
            masked = sequence.encode("ascii", "replace").translate(_OTHERS_AS_X)
            return row_of(descriptor, masked.decode(), RESIDUES + b"X")[0]
        return row_of(descriptor, sequence)[0]
    except InputError as error:
        raise SequenceError(error.cause) from None


def as_dict(
    descriptor: Convention, sequence: str, any_letter: bool = False, part: slice = PARTS[""]
) -> Values:
    values = values_of(descriptor, sequence, any_letter)[part].tolist()
    return dict(zip(descriptor.keys[part], values, strict=True))


def frozen_scales(given: Any) -> tuple[Scale, ...]:
    require(type(given) in (list, tuple) and given, "AAP is not a list of properties")
    return tuple([as_scale(item, f"scale{number}") for number, item in enumerate(given, 1)])


def scale_dict(name: str) -> Values:
    """One of propy3's tables. Those of pK and pI repeat Arg's value for Asn."""
    values = dict(zip(PROTEIN.letters, read_numbers("protein_scales")[name], strict=True))
    if name in ("pK1", "pK2", "pI"):
        return values | {"N": values["R"]}
    return {letter: values[letter] for letter in Q_BEFORE_E}


def add_function(namespace: dict[str, Any], name: str, function: Callable[..., Any]) -> None:
    """Give a module one of a series of functions that differ in a property's name."""
    namespace[name] = function
    namespace["__all__"].append(name)


def NormalizeEachAAP(AAP: Mapping[str, float]) -> Values:
    """The property with mean 0 and population deviation 1."""
    require(len(set(as_scale(AAP).values)) > 1, "a property does not vary")
    return standardized(AAP)
