"""Composition, transition and distribution.

CalculateComposition, CalculateTransition and CalculateDistribution take the user's own classes,
and each has a variant for each property, such as CalculateTransitionCharge.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache

from ...errors import InputError
from ...tables import read_rows
from ..calls import ANY_LETTER, as_proteins, made
from ..conventions.propy import CTD_COLUMNS, PARTITIONS, propy
from ._shared import SequenceError, Values, add_function, as_dict, values_of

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


# The user's classes may hold any letters, and one property is less work than a kernel's call.


def StringtoNum(ProteinSequence: str, AAProperty: Classes) -> str:
    """The sequence with each letter replaced by the key of the first class that holds it."""
    return ProteinSequence.translate(_partition(AAProperty, "").digits)


class _Partition:
    def __init__(self, name: str, *classes: tuple[str, str]) -> None:
        self.digits = {ord(letter): key for key, group in classes[::-1] for letter in group}
        capitals = {code: ord(self.digits.get(code, "X")[0]) for code in range(65, 91)}
        self.table = bytes(capitals.get(code, 0) for code in range(256))
        self.keys = {
            part: [template.format(name=name) for template in templates]
            for part, templates in CTD_COLUMNS.items()
        }

    def classify(self, sequence: str) -> bytes:
        """Each letter's class as a digit. A byte of 0 shows that the text needs cleaning."""
        digits = sequence.encode().translate(self.table) if type(sequence) is str else b""
        if digits and 0 not in digits:
            return digits
        try:
            digits = as_proteins([sequence]).letters.tobytes().translate(self.table)
        except InputError as error:
            raise SequenceError(error.cause) from None
        if not digits:
            raise SequenceError("the sequence is empty")
        return digits

    def composition(self, sequence: str) -> Values:
        digits = self.classify(sequence)
        first, second, third = self.keys["C"]
        count, length = digits.count, len(digits)
        return {
            first: round(count(b"1") / length, 3),
            second: round(count(b"2") / length, 3),
            third: round(count(b"3") / length, 3),
        }

    def transition(self, sequence: str) -> Values:
        digits = self.classify(sequence)
        first, second, third = self.keys["T"]
        count, pairs = digits.count, len(digits) - 1 or 1
        return {
            first: round((count(b"12") + count(b"21")) / pairs, 3),
            second: round((count(b"13") + count(b"31")) / pairs, 3),
            third: round((count(b"23") + count(b"32")) / pairs, 3),
        }

    def distribution(self, sequence: str) -> Values:
        # Spelt in residues of the three classes of charge, any classes can use the kernel.
        stand_ins = self.classify(sequence).translate(_BY_CHARGE).decode()
        values = values_of(_DISTRIBUTION, stand_ins, ANY_LETTER)
        return dict(zip(self.keys["D"], values.tolist(), strict=True))


_remembered = lru_cache(maxsize=64)(_Partition)


def _partition(classes: Classes, name: str) -> _Partition:
    try:
        return _remembered(name, *classes.items())
    except TypeError:  # classes given as lists
        return _Partition(name, *classes.items())


def CalculateComposition(ProteinSequence: str, AAProperty: Classes, AAPName: str) -> Values:
    return _partition(AAProperty, AAPName).composition(ProteinSequence)


def CalculateTransition(ProteinSequence: str, AAProperty: Classes, AAPName: str) -> Values:
    return _partition(AAProperty, AAPName).transition(ProteinSequence)


def CalculateDistribution(ProteinSequence: str, AAProperty: Classes, AAPName: str) -> Values:
    return _partition(AAProperty, AAPName).distribution(ProteinSequence)


def _fixed(method: Callable[[str], Values]) -> Callable[[str], Values]:
    def function(ProteinSequence: str) -> Values:
        return method(ProteinSequence)

    return function


_BY_CHARGE = b"X" * ord("1") + b"KAD" + b"X" * (255 - ord("3"))
_DISTRIBUTION = propy.ctd(parts="D", properties="_Charge")
for _name, _ours in PARTITIONS.items():
    globals()[_name] = dict(zip("123", read_rows("ctd_groups")[_ours], strict=True))
    for _part in ("Composition", "Transition", "Distribution"):
        _method = getattr(_partition(globals()[_name], _name), _part.lower())
        add_function(globals(), f"Calculate{_part}{_name[1:]}", _fixed(_method))
