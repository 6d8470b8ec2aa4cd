"""The letters that count, in column order. All others are masked."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ..kernels import Coding

PROFILE_COLUMNS = "ARNDCQEGHILKMFPSTWYV"


class Alphabet(NamedTuple):
    name: str
    kind: str  # "protein" or "nucleotide"
    spellings: tuple[
        str, ...
    ]  # for each class, the letter that names it and any that mean the same

    @property
    def letters(self) -> str:
        return "".join(spelling[0] for spelling in self.spellings)

    def words(self, size: int) -> list[str]:
        return ["".join(word) for word in product(self.letters, repeat=size)]

    def coding(self, word: int = 1) -> Coding:
        return group_coding(self.spellings, word)


@lru_cache(maxsize=256)
def group_coding(groups: Sequence[str], word: int = 1) -> Coding:
    """Code each letter as the number of its group. A string is one group for each letter."""
    classes = bytearray([len(groups)] * 32)
    for code, group in enumerate(groups):
        for letter in group:
            classes[ord(letter) & 31] = code
    return Coding(bytes(classes), len(groups), word)


PROTEIN = Alphabet("protein", "protein", tuple("ACDEFGHIKLMNPQRSTVWY"))
DNA = Alphabet("dna", "nucleotide", ("A", "C", "G", "TU"))
RNA = Alphabet("rna", "nucleotide", ("A", "C", "G", "UT"))
ALPHABETS = {alphabet.name: alphabet for alphabet in (PROTEIN, DNA, RNA)}

_THREE_LETTERS = "ALA CYS ASP GLU PHE GLY HIS ILE LYS LEU MET ASN PRO GLN ARG SER THR VAL TRP TYR"
ONE_LETTER = dict(zip(_THREE_LETTERS.split(), PROTEIN.letters, strict=True))
