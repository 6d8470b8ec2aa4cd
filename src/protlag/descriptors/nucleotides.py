"""Descriptors of DNA and RNA that rest on counts of bases."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ..batches import Sequences
from ..core.descriptor import SequenceDescriptor
from ..core.labels import Labels
from ..core.parameters import integer, one_of, true_or_false
from ..kernels import Floats, Job
from ..tables import ALPHABETS, DNA, Alphabet, raw_scales
from .composition import word_labels
from .positional import ByPosition


class OfBases(SequenceDescriptor):
    """A subclass declares `alphabet`, which only chooses between T and U in column names."""

    if TYPE_CHECKING:

        @property
        def alphabet(self) -> str: ...

    checks = {"alphabet": one_of("dna", "rna")}

    @property
    def symbols(self) -> Alphabet:
        return ALPHABETS[self.alphabet]


class PseEIIP(OfBases):
    """Trinucleotide frequencies, weighted by electron-ion interaction pseudopotentials.

    f_xyz (EIIP_x + EIIP_y + EIIP_z), with A 0.1260, C 0.1340, G 0.0806 and T 0.1335

    Nair & Sreenadhan (2006) Bioinformation 1:197, for the potentials.

    Parameters
    ----------
    alphabet : {'dna', 'rna'}
        What the sequences are.

    Examples
    --------
    >>> protlag.PseEIIP()("AAAC")[:3].round(3)  # AAA, AAC and AAG
    array([0.189, 0.193, 0.   ])
    """

    name = "pseeiip"
    alphabet: str = "dna"

    min_length = 3

    def labels(self) -> Labels:
        return word_labels(self.symbols, 3)

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        coding, each = self.symbols.coding(3), np.eye(64, dtype=np.uint8)
        job.kernels.few_word_counts(job, batch.letters, coding, each, True, out, _potentials())


@cache
def _potentials() -> Floats:
    (each,) = raw_scales(("eiip",), DNA)
    return np.add.outer(np.add.outer(each, each), each).ravel()


class ZCurve(OfBases):
    """The Z-curve: purines against pyrimidines, amino against keto, and weak against strong bonds.

    x = A + G - C - T, y = A + C - G - T and z = A + T - C - G, each over L - k + 1
    A, C, G and T count the four words that extend one prefix of k - 1 bases.

    Gao & Zhang (2004) Bioinformatics 20:673.

    Parameters
    ----------
    k : {1, 2, 3}
        The bases in a word.
    phased : bool
        Count apart the words that start at each of the three positions of a codon.
    alphabet : {'dna', 'rna'}
        What the sequences are.

    Examples
    --------
    >>> protlag.ZCurve(k=1)("AAGT")
    array([0.5, 0. , 0.5])
    >>> protlag.ZCurve(k=2, phased=True).columns[:4]
    ['z_curve.A.phase1.x', 'z_curve.A.phase1.y', 'z_curve.A.phase1.z', 'z_curve.A.phase2.x']
    """

    name = "z-curve"
    k: int = 2
    phased: bool = False
    alphabet: str = "dna"

    checks = {"k": integer(1, 3), "phased": true_or_false}
    cost = 32

    @property
    def min_length(self) -> int:
        return self.k

    def labels(self) -> Labels:
        prefixes = [prefix + "." * bool(prefix) for prefix in self.symbols.words(self.k - 1)]
        phases = ["phase1.", "phase2.", "phase3."] if self.phased else [""]
        return Labels("{}{}{}", prefixes, phases, "xyz")

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        coding = self.symbols.coding(self.k)
        job.kernels.z_curve(job, batch.letters, coding, self.phased, out)


class ANF(OfBases, ByPosition):
    """Accumulated nucleotide frequency: how common each base has been so far.

    (count of the base at i in positions 1 to i) / i
    An unknown base and the positions that a shorter record lacks get 0, and are not counted in i.

    Chen et al. (2017) Bioinformatics 33:3518.

    Parameters
    ----------
    length : int
        The positions of a row. A longer record is refused: `Region` keeps one of its ends.
    align : {'start', 'end', 'center'}
        The part of a shorter record that lies at the same part of the row.
    alphabet : {'dna', 'rna'}
        What the sequences are.

    Examples
    --------
    >>> protlag.ANF(length=5)("ACAA").round(2)
    array([1.  , 0.5 , 0.67, 0.75, 0.  ])
    """

    name = "anf"
    length: int = 21
    align: str = "start"
    alphabet: str = "dna"

    channels = ("share",)
    span = 1

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        coding = self.symbols.coding()
        job.kernels.running_shares(job, batch.letters, coding, self.shifts(batch), out)
