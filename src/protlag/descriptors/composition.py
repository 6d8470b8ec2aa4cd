"""How often residues and short words occur."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..batches import Sequences
from ..core.descriptor import SequenceDescriptor
from ..core.labels import Labels, lags
from ..core.parameters import alphabet_name, integer, true_or_false
from ..errors import ParameterError
from ..kernels import Floats, Job
from ..tables import ALPHABETS, PROTEIN, Alphabet, group_coding, read_numbers

RESIDUES = PROTEIN.letters


def word_labels(alphabet: Alphabet, size: int) -> Labels:
    return Labels("{}" * size, *[alphabet.letters] * size)


class AAC(SequenceDescriptor):
    """Amino acid composition.

    f_a = (count of residue a) / L

    Nakashima, Nishikawa & Ooi (1986) J Biochem 99:153.
    """

    name = "aac"

    def labels(self) -> Labels:
        return Labels("{}", RESIDUES)

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        job.kernels.word_counts(job, batch.letters, PROTEIN.coding(), (0,), out)


class Kmer(SequenceDescriptor):
    """Frequencies of overlapping words: dipeptides, tripeptides, or k-mers of DNA and RNA.

    f_w = (count of word w) / (L - k + 1), the last letter varying fastest
    With reverse_complement, a word and its reverse complement share the column of the earlier.

    Bhasin & Raghava (2004) J Biol Chem 279:23262; Noble et al. (2005) Bioinformatics 21:i338.
    """

    name = "kmer"
    k: int = 2
    alphabet: str = "protein"
    reverse_complement: bool = False

    checks = {"k": integer(1, 100), "alphabet": alphabet_name, "reverse_complement": true_or_false}

    def validate(self) -> None:
        if self.reverse_complement and self.symbols == PROTEIN:
            raise ParameterError("reverse_complement needs alphabet 'dna' or 'rna'")

    @property
    def symbols(self) -> Alphabet:
        return ALPHABETS[self.alphabet]

    @property
    def min_length(self) -> int:
        return self.k

    @property
    def cost(self) -> int:
        return 16 * self.k

    @property
    def width(self) -> int:
        words = len(self.symbols.letters) ** self.k
        palindromes = 0 if self.k % 2 else 2**self.k
        return (words + palindromes) // 2 if self.reverse_complement else words

    def labels(self) -> Labels | list[str]:
        words = word_labels(self.symbols, self.k)
        if not self.reverse_complement:
            return words
        is_earlier = _earlier_strand(self.k) == np.arange(words.count)
        return [word for word, kept in zip(words, is_earlier, strict=True) if kept]

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        columns = _strand_columns(self.k) if self.reverse_complement else None
        coding = self.symbols.coding()
        job.kernels.word_counts(job, batch.letters, coding, range(self.k), out, columns=columns)


def _earlier_strand(k: int) -> NDArray[np.int32]:
    """For each word, the earlier of it and its reverse complement."""
    words = np.arange(4**k, dtype=np.int32)
    # Transposing reverses the letters, and in ACGT order the complement of code c is 3 - c.
    return np.minimum(words, words[::-1].reshape((4,) * k).T.ravel())


@lru_cache(maxsize=4)
def _strand_columns(k: int) -> NDArray[np.int32]:
    return np.unique(_earlier_strand(k), return_inverse=True)[1].astype(np.int32)


class CKSAAP(SequenceDescriptor):
    """Composition of k-spaced amino acid pairs. A lag of g has g - 1 residues between the two.

    f(a, b, g) = (count of a at i and b at i + g) / (L - g), lag outermost

    Chen, Kurgan & Ruan (2007) BMC Struct Biol 7:25.
    """

    name = "cksaap"
    lag: int = 6

    checks = {"lag": integer(1)}

    @property
    def cost(self) -> int:
        return 32 * self.lag

    def labels(self) -> Labels:
        return Labels("{1}.{2}.lag{0}", lags(self.lag), RESIDUES, RESIDUES)

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        for lag in lags(self.lag):
            block = out[:, 400 * (lag - 1) : 400 * lag]
            job.kernels.word_counts(job, batch.letters, PROTEIN.coding(), (0, lag), block)


class DDE(SequenceDescriptor):
    """Dipeptide deviation from the mean that the genetic code leads one to expect.

    (f_ab - t) / sqrt(t (1 - t) / (L - 1)), with t = codons(a) codons(b) / 61^2

    Saravanan & Gautham (2015) OMICS 19:648.
    """

    name = "dde"
    min_length = 2

    def labels(self) -> Labels:
        return word_labels(PROTEIN, 2)

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        dipeptide_deviations(batch, out, job, RESIDUES)


def dipeptide_deviations(batch: Sequences, out: Floats, job: Job, order: str) -> None:
    totals = np.empty(len(batch), np.int64)
    job.kernels.word_counts(job, batch.letters, group_coding(order), (0, 1), out, totals=totals)
    job.kernels.standard_scores(job, out, _expected_dipeptides(order), totals)


@lru_cache(maxsize=8)
def _expected_dipeptides(order: str) -> Floats:
    codons = dict(zip(RESIDUES, read_numbers("codons")["codons"], strict=True))
    shares = np.array([codons[letter] for letter in order]) / 61
    return np.outer(shares, shares).ravel()


class ConjointTriad(SequenceDescriptor):
    """Overlapping triples of seven classes: AGV, FILP, MSTY, HNQW, KR, DE and C.

    (count - least count) / greatest count, over the 343 triples

    Shen et al. (2007) PNAS 104:4337.
    """

    name = "conjoint-triad"
    min_length = 3
    classes = ("AGV", "FILP", "MSTY", "HNQW", "KR", "DE", "C")

    def labels(self) -> Labels:
        return Labels("{}.{}.{}", *[self.classes] * 3)

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        coding = group_coding(self.classes)
        job.kernels.word_counts(job, batch.letters, coding, (0, 1, 2), out, relative=False)
        job.kernels.rescale_counts(job, out)
