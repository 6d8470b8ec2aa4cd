"""Reduced alphabets: named partitions of the residues, or the user's own."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from ..errors import ParameterError
from ..kernels import Coding
from .alphabets import PROTEIN, Alphabet, group_coding
from .files import read_rows
from .values import unwrap

Groups = str | Sequence[str] | None  # a scheme's name, the groups, or each letter by itself


def named_groups() -> dict[str, tuple[str, ...]]:
    """The groups of each built-in scheme, in column order."""
    return {name: tuple(groups.split()) for name, (groups,) in read_rows("groups").items()}


def as_groups(given: object, alphabet: Alphabet = PROTEIN) -> Groups:
    """Check `groups` in any form that users give it."""
    given = unwrap(given)
    if given is None:
        return None
    if isinstance(given, str) and "+" not in given:
        return _scheme_name(given, alphabet)
    if isinstance(given, str | Mapping):
        given = given.split("+") if isinstance(given, str) else list(given.values())
    if not isinstance(given, Sequence) or not all(isinstance(group, str) for group in given):
        raise ParameterError(
            f"groups takes a name or a list of strings, such as ['AG', 'CT'], not {given!r}"
        )
    groups = tuple(group.strip().upper() for group in given)
    _check_partition(groups, alphabet)
    return groups


def _scheme_name(given: str, alphabet: Alphabet) -> str:
    names, name = read_rows("groups"), given.lower()
    if alphabet != PROTEIN:
        cause = f"groups={given!r} names no groups of {alphabet.name}"
        raise ParameterError(f"{cause}: give your own, as in AG+C{alphabet.letters[-1]}")
    if name in names:
        return name
    family = name.partition("-")[0] + "-"
    if sizes := [known.removeprefix(family) for known in names if known.startswith(family)]:
        raise ParameterError(f"groups={given!r}: {family}SIZE has the sizes {', '.join(sizes)}")
    raise ParameterError(
        f"no groups are called {given!r}: give chemical5, exchange6, cp13, cp14, cp19, "
        "psekraacTYPE-SIZE (such as psekraac1-5), or your own, as in GAVLMI+FYW+KRH+DE+STCPNQ"
    )


def _check_partition(groups: tuple[str, ...], alphabet: Alphabet) -> None:
    meanings = {letter: spelling[0] for spelling in alphabet.spellings for letter in spelling}
    if "" in groups:
        raise ParameterError("groups holds an empty group")
    if strays := [letter for letter in "".join(groups) if letter not in meanings]:
        raise ParameterError(f"groups holds {strays[0]!r}, which is not one of {alphabet.letters}")
    uses = Counter(letter for group in groups for letter in {meanings[one] for one in group})
    if repeated := [letter for letter in alphabet.letters if uses[letter] > 1]:
        raise ParameterError(f"groups holds {', '.join(repeated)} in more than one group")
    if absent := "".join(letter for letter in alphabet.letters if not uses[letter]):
        raise ParameterError(
            f"groups leaves out {absent}: every letter needs a group, "
            f"as in {'+'.join((*groups, absent))}"
        )
    if len(groups) < 2:
        raise ParameterError("groups needs at least two groups")


@lru_cache(maxsize=256)
def group_members(groups: Groups, alphabet: Alphabet = PROTEIN) -> tuple[str, ...]:
    """The letters of each of the checked `groups`, which also name it in columns."""
    if isinstance(groups, str):
        return named_groups()[groups]
    return tuple(groups or alphabet.letters)


@lru_cache(maxsize=256)
def grouped_coding(groups: Groups, alphabet: Alphabet = PROTEIN) -> Coding:
    """Code each letter, however it is spelt, as the number of its group."""
    spellings = {letter: spelling for spelling in alphabet.spellings for letter in spelling}
    members = group_members(groups, alphabet)
    return group_coding(tuple("".join(spellings[letter] for letter in one) for one in members))
