"""Composition, transition and distribution.

CalculateComposition, CalculateTransition and CalculateDistribution take the user's own classes,
and each has a variant for each property, such as CalculateTransitionCharge.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache

from ...batches import as_sequences
from ...errors import InputError
from ...tables import read_rows
from ..calls import ANY_LETTER, made
from ..conventions.propy import PARTITIONS, propy
from ._shared import SequenceError, Values, add_function, as_dict

__all__ = [
    "CalculateC",
    "CalculateCTD",
    "CalculateComposition",
    "CalculateD",
    "CalculateDistribution",
    "CalculateT",
    "CalculateTransition",
    "StringtoNum",
]

Classes = Mapping[str, str]


def CalculateCTD(ProteinSequence: str) -> Values:
    return as_dict(made(propy.ctd), ProteinSequence, ANY_LETTER)


def CalculateC(ProteinSequence: str) -> Values:
    return as_dict(made(propy.ctd, parts="C"), ProteinSequence, ANY_LETTER)


def CalculateT(ProteinSequence: str) -> Values:
    return as_dict(made(propy.ctd, parts="T"), ProteinSequence, ANY_LETTER)


def CalculateD(ProteinSequence: str) -> Values:
    return as_dict(made(propy.ctd, parts="D"), ProteinSequence, ANY_LETTER)


# The classes below may hold any letters, and one property is less work than a kernel's call.


@lru_cache(maxsize=64)
def _digits(groups: tuple[tuple[str, str], ...]) -> dict[int, str]:
    """A letter that is in two classes belongs to the first."""
    return {ord(letter): digit for digit, group in reversed(groups) for letter in group}


def StringtoNum(ProteinSequence: str, AAProperty: Classes) -> str:
    """The sequence with each letter replaced by the key of its class."""
    groups = tuple(zip(AAProperty, map("".join, AAProperty.values()), strict=True))
    return ProteinSequence.translate(_digits(groups))


def _classified(sequence: str, classes: Classes) -> str:
    if not (type(sequence) is str and sequence.isalpha() and sequence.isupper()):
        try:
            sequence = as_sequences([sequence])[0]
        except InputError as error:
            raise SequenceError(error.cause) from None
    if not sequence:
        raise SequenceError("the sequence is empty")
    return StringtoNum(sequence, classes)


def CalculateComposition(ProteinSequence: str, AAProperty: Classes, AAPName: str) -> Values:
    digits = _classified(ProteinSequence, AAProperty)
    return {f"{AAPName}C{digit}": round(digits.count(digit) / len(digits), 3) for digit in "123"}


def CalculateTransition(ProteinSequence: str, AAProperty: Classes, AAPName: str) -> Values:
    digits = _classified(ProteinSequence, AAProperty)
    count, pairs = digits.count, max(len(digits) - 1, 1)
    return {
        f"{AAPName}T{pair}": round((count(pair) + count(pair[::-1])) / pairs, 3)
        for pair in ("12", "13", "23")
    }


def CalculateDistribution(ProteinSequence: str, AAProperty: Classes, AAPName: str) -> Values:
    # Spelt in residues of the three classes of one partition, any classes can use the kernel.
    digits = _classified(ProteinSequence, AAProperty)
    stand_ins = digits.encode().translate(_BY_CHARGE).decode()
    values = as_dict(made(propy.ctd, parts="D", properties="_Charge"), stand_ins, ANY_LETTER)
    return {AAPName + key.removeprefix("_Charge"): value for key, value in values.items()}


def _fixed(general: Callable[[str, Classes, str], Values], name: str) -> Callable[[str], Values]:
    classes = globals()[name]

    def function(ProteinSequence: str) -> Values:
        return general(ProteinSequence, classes, name)

    return function


_BY_CHARGE = b"X" * ord("1") + b"KAD" + b"X" * (255 - ord("3"))
for _name, _partition in PARTITIONS.items():
    globals()[_name] = dict(zip("123", read_rows("ctd_groups")[_partition], strict=True))
    for _general in (CalculateComposition, CalculateTransition, CalculateDistribution):
        add_function(globals(), _general.__name__ + _name[1:], _fixed(_general, _name))
