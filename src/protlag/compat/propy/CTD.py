"""Composition, transition and distribution.

CalculateComposition, CalculateTransition and CalculateDistribution take the user's own classes,
and each has a variant for each property, such as CalculateTransitionCharge.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache

from ...tables import read_rows
from ..calls import made
from ..conventions.propy import CTD_COLUMNS, PARTITIONS, propy
from ..modules import stand_in_for_tool
from ..routing import require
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

_DIGITS = frozenset("123")
_DISTRIBUTION_KEYS = propy.ctd(parts="D").keys


def _all_properties(sequence: str, parts: str) -> Values:
    require(sequence.isalpha() or _DIGITS.isdisjoint(sequence), "the sequence holds digits")
    if len(sequence) < 2 and "T" in parts:
        raise SequenceError("too short: transitions need 2 letters")
    values = as_dict(made(propy.ctd, parts=parts), sequence, any_letter=True)
    return _with_whole_zeros(values, _DISTRIBUTION_KEYS) if "D" in parts else values


def _with_whole_zeros(values: Values, keys: list[str]) -> Values:
    """The distribution of a class with no member is five integers."""
    for start in range(0, len(keys), 5):
        if not values[keys[start + 4]]:
            values.update(dict.fromkeys(keys[start : start + 5], 0))
    return values


def CalculateCTD(ProteinSequence: str) -> Values:
    return _all_properties(ProteinSequence, "CTD")


def CalculateC(ProteinSequence: str) -> Values:
    return _all_properties(ProteinSequence, "C")


def CalculateT(ProteinSequence: str) -> Values:
    return _all_properties(ProteinSequence, "T")


def CalculateD(ProteinSequence: str) -> Values:
    return _all_properties(ProteinSequence, "D")


# The user's classes may hold any letters, and one property is less work than a kernel's call.


def StringtoNum(ProteinSequence: str, AAProperty: Classes) -> str:
    """The sequence with each letter replaced by the key of the first class that holds it."""
    return ProteinSequence.translate(_partition(AAProperty, "").digits)


class _Partition:
    def __init__(self, name: str, *classes: tuple[str, str]) -> None:
        members = [letter for _, group in classes for letter in group]
        are_letters = all(len(letter) == 1 and "A" <= letter <= "z" for letter in members)
        are_three = sorted(key for key, _ in classes) == ["1", "2", "3"]
        require(are_letters and are_three, "the classes are not three sets of letters")
        self.digits = {ord(letter): key for key, group in classes[::-1] for letter in group}
        self.table = bytes(ord(self.digits.get(code, chr(code))) for code in range(256))
        self.keys = {
            part: [template.format(name=name) for template in templates]
            for part, templates in CTD_COLUMNS.items()
        }

    def classify(self, sequence: str, shortest: int = 1) -> bytes:
        """Each letter's class as a digit. Anything else stays as it is."""
        if len(sequence) < shortest:
            raise SequenceError(f"too short: this needs {shortest} letters")
        return sequence.encode("ascii", "replace").translate(self.table)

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
        digits = self.classify(sequence, 2)
        first, second, third = self.keys["T"]
        count, pairs = digits.count, len(digits) - 1
        return {
            first: round((count(b"12") + count(b"21")) / pairs, 3),
            second: round((count(b"13") + count(b"31")) / pairs, 3),
            third: round((count(b"23") + count(b"32")) / pairs, 3),
        }

    def distribution(self, sequence: str) -> Values:
        # Spelt in residues of the three classes of charge, any classes can use the kernel.
        stand_ins = self.classify(sequence).translate(_BY_CHARGE).decode()
        values = values_of(_DISTRIBUTION, stand_ins, any_letter=True)
        keys = self.keys["D"]
        return _with_whole_zeros(dict(zip(keys, values.tolist(), strict=True)), keys)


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


stand_in_for_tool(globals())
