"""How often residues and short words occur."""

from dataclasses import KW_ONLY
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..batches import Sequences
from ..core.descriptor import SequenceDescriptor
from ..core.labels import Labels, lags
from ..core.parameters import alphabet_name, integer, true_or_false
from ..core.sparse import with_missing
from ..errors import ParameterError
from ..kernels import Bytes, Coding, Floats, Job
from ..kernels.count_arguments import Entries, Words
from ..tables import ALPHABETS, PROTEIN, Alphabet, group_coding, read_numbers
from ..tables.groups import Groups, as_groups, group_members, grouped_coding

RESIDUES = PROTEIN.letters
FEW_GROUPS = 6  # whose pairs are faster to count by bits, one kind of pair at a time
FEW_WORDS = 128  # whose counts fit in a vector or two of bytes


def word_labels(alphabet: Alphabet, size: int) -> Labels:
    return Labels("{}" * size, *[alphabet.letters] * size)


class Grouped(SequenceDescriptor):
    """The base of descriptors that count letters, or groups of them.

    A subclass declares `groups`, and perhaps `alphabet`, in the order that suits it.
    """

    if TYPE_CHECKING:  # as a field, it would come first among a subclass's parameters

        @property
        def groups(self) -> Groups: ...

    def validate(self) -> None:
        self._keep("groups", as_groups(self.groups, self.symbols))

    @property
    def symbols(self) -> Alphabet:
        return ALPHABETS[getattr(self, "alphabet", "protein")]

    @cached_property
    def members(self) -> tuple[str, ...]:
        """The letters of each group."""
        return group_members(self.groups, self.symbols)

    @cached_property
    def coding(self) -> Coding:
        return grouped_coding(self.groups, self.symbols)

    def word_labels(self, size: int) -> Labels:
        separator = "." if self.groups else ""
        return Labels(separator.join(["{}"] * size), *[self.members] * size)


class AAC(Grouped):
    """Amino acid composition.

    f_a = (count of residue a) / L

    Nakashima, Nishikawa & Ooi (1986) J Biochem 99:153.

    Parameters
    ----------
    groups : str or list of str, optional
        Count groups of letters in place of letters: a scheme's name, such as "chemical5", or
        strings that hold every letter once, such as ["GAVLMI", "FYW", "KRH", "DE", "STCPNQ"].
    counts : bool, default False
        Give the counts themselves, undivided.

    Examples
    --------
    >>> protlag.AAC(groups="chemical5")("MKKDW").tolist()
    [0.2, 0.2, 0.4, 0.2, 0.0]
    """

    name = "aac"
    _: KW_ONLY
    groups: Groups = None
    counts: bool = False

    checks = {"counts": true_or_false}
    only_sums = whole_sums = True

    def labels(self) -> Labels:
        return self.word_labels(1)

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        _count_words(batch, Words(self.coding, 1), not self.counts, out, job)


class Kmer(Grouped):
    """Frequencies of overlapping words: dipeptides, tripeptides, or k-mers of DNA and RNA.

    f_w = (count of word w) / (L - k + 1), the last letter varying fastest
    With reverse_complement, a word and its reverse complement share the column of the earlier.
    With mismatches = m, a window counts for every word from which it differs in at most m places.

    Bhasin & Raghava (2004) J Biol Chem 279:23262; Noble et al. (2005) Bioinformatics 21:i338;
    Leslie et al. (2004) Bioinformatics 20:467.

    Parameters
    ----------
    k : int, default 2
        The letters in a word.
    alphabet : {"protein", "dna", "rna"}, default "protein"
        The letters that count.
    reverse_complement : bool, default False
        Count both strands of DNA or RNA as one.
    groups : str or list of str, optional
        Count groups of letters in place of letters: a scheme's name, such as "chemical5", or
        strings that hold every letter once, such as ["GAVLMI", "FYW", "KRH", "DE", "STCPNQ"].
    counts : bool, default False
        Give the counts themselves, undivided.
    mismatches : int, default 0
        The most places in which a window may differ from a word. It is less than `k`.

    Examples
    --------
    >>> kmer = protlag.Kmer(k=2, alphabet="dna", groups=["AG", "CT"], counts=True)
    >>> dict(zip(kmer.columns, kmer("AAGCT").tolist()))
    {'kmer.AG.AG': 2.0, 'kmer.AG.CT': 1.0, 'kmer.CT.AG': 0.0, 'kmer.CT.CT': 1.0}
    """

    name = "kmer"
    k: int = 2
    alphabet: str = "protein"
    reverse_complement: bool = False
    _: KW_ONLY
    groups: Groups = None
    counts: bool = False
    mismatches: int = 0

    checks = {
        "k": integer(1, 100),
        "alphabet": alphabet_name,
        "reverse_complement": true_or_false,
        "counts": true_or_false,
        "mismatches": integer(0, 100),
    }
    whole_sums = True

    def validate(self) -> None:
        super().validate()
        if self.reverse_complement and self.symbols == PROTEIN:
            raise ParameterError("reverse_complement needs alphabet 'dna' or 'rna'")
        if self.reverse_complement and self.groups:
            raise ParameterError("reverse_complement pairs single bases, so it takes no groups")
        if self.mismatches >= self.k:
            raise ParameterError(
                f"mismatches must be less than k, which is {self.k}: "
                f"with {self.mismatches}, every window would count for every word"
            )

    @property
    def min_length(self) -> int:
        return self.k

    @property
    def only_sums(self) -> bool:
        return not self.mismatches

    @property
    def cost(self) -> int:
        return 16 * self.k + (self._words.neighbours if self.mismatches else 0)

    @property
    def width(self) -> int:
        words = len(self.members) ** self.k
        palindromes = 0 if self.k % 2 else 2**self.k
        return (words + palindromes) // 2 if self.reverse_complement else words

    def labels(self) -> Labels | list[str]:
        words = self.word_labels(self.k)
        if not self.reverse_complement:
            return words
        is_earlier = _earlier_strand(self.k) == np.arange(words.count)
        return [word for word, kept in zip(words, is_earlier, strict=True) if kept]

    @cached_property
    def _words(self) -> Words:
        columns = _strand_columns(self.k) if self.reverse_complement else None
        return Words(self.coding, self.k, 1, self.mismatches, columns)

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        _count_words(batch, self._words, not self.counts, out, job)

    @property
    def entries_per_position(self) -> int:
        return self._words.neighbours

    def entries(self, batch: Sequences, job: Job) -> list[Entries]:
        return [_word_entries(batch, self._words, self.counts, job)]


def _count_words(batch: Sequences, words: Words, relative: bool, out: Floats, job: Job) -> None:
    letters, coding, width = batch.letters, words.coding, out.shape[1]
    # All give the same bits. A mutant that is updated has no letters, and needs `word_counts`.
    is_few = 1 < width <= FEW_WORDS and words.columns is None and isinstance(letters, np.ndarray)
    if is_few and not words.mismatches:  # then it pays for groups of letters, or for short records
        is_few = width not in (4, 20) if words.size == 1 else len(letters) < 64 * len(out)
    if is_few:
        counted = _near_words(coding.radix, words.size, words.mismatches)
        coding = coding._replace(word=words.size)
        job.kernels.few_word_counts(job, letters, coding, counted, relative, out)
    elif words.mismatches:
        job.kernels.near_word_counts(job, letters, words, relative, out)
    else:
        places = range(words.size)
        job.kernels.word_counts(job, letters, coding, places, out, relative, words.columns)


@cache
def _near_words(radix: int, size: int, mismatches: int) -> Bytes:
    """Which words each one counts for."""
    words = np.indices([radix] * size).reshape(size, -1)
    differences = np.count_nonzero(words[:, :, None] != words[:, None], axis=0)
    return np.array(differences <= mismatches, np.uint8)


def _word_entries(batch: Sequences, words: Words, counts: bool, job: Job) -> Entries:
    block = job.kernels.word_entries(job, batch.letters, words, not counts)
    return with_missing(block, block.starts == block.stops, job.missing)


def _earlier_strand(k: int) -> NDArray[np.int32]:
    """For each word, the earlier of it and its reverse complement."""
    words = np.arange(4**k, dtype=np.int32)
    # Transposing reverses the letters, and in ACGT order the complement of code c is 3 - c.
    return np.minimum(words, words[::-1].reshape((4,) * k).T.ravel())


@lru_cache(maxsize=4)
def _strand_columns(k: int) -> NDArray[np.int32]:
    return np.unique(_earlier_strand(k), return_inverse=True)[1].astype(np.int32)


class CKSAAP(Grouped):
    """Composition of k-spaced pairs. A lag of g has g - 1 residues or bases between the two.

    f(a, b, g) = (count of a at i and b at i + g) / (L - g), lag outermost

    Chen, Kurgan & Ruan (2007) BMC Struct Biol 7:25.

    Parameters
    ----------
    lag : int, default 6
        The largest lag.
    alphabet : {"protein", "dna", "rna"}, default "protein"
        The letters that count.
    groups : str or list of str, optional
        Count groups of letters in place of letters: a scheme's name, such as "chemical5", or
        strings that hold every letter once, such as ["GAVLMI", "FYW", "KRH", "DE", "STCPNQ"].
    counts : bool, default False
        Give the counts themselves, undivided.

    Examples
    --------
    >>> pairs = protlag.CKSAAP(lag=4, groups="chemical5")
    >>> pairs.width, pairs.columns[1]
    (100, 'cksaap.GAVLMI.FYW.lag1')
    """

    name = "cksaap"
    lag: int = 6
    _: KW_ONLY
    alphabet: str = "protein"
    groups: Groups = None
    counts: bool = False

    checks = {"lag": integer(1), "alphabet": alphabet_name, "counts": true_or_false}
    only_sums = whole_sums = True

    @property
    def cost(self) -> int:
        return 32 * self.lag

    def labels(self) -> Labels:
        return Labels("{1}.{2}.lag{0}", lags(self.lag), self.members, self.members)

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        letters, pairs = batch.letters, len(self.members) ** 2
        # A mutant or a window that is updated has no letters, and needs `word_counts`.
        if len(self.members) <= FEW_GROUPS and isinstance(letters, np.ndarray):
            return job.kernels.spaced_pairs(
                job, letters, self.coding, self.lag, not self.counts, out
            )
        for lag in lags(self.lag):
            block = out[:, pairs * (lag - 1) : pairs * lag]
            job.kernels.word_counts(job, letters, self.coding, (0, lag), block, not self.counts)

    @property
    def entries_per_position(self) -> int:
        return self.lag

    def entries(self, batch: Sequences, job: Job) -> list[Entries]:
        each = (Words(self.coding, 2, lag) for lag in lags(self.lag))
        return [_word_entries(batch, pairs, self.counts, job) for pairs in each]


class DDE(SequenceDescriptor):
    """Dipeptide deviation from the mean that the genetic code leads one to expect.

    (f_ab - t) / sqrt(t (1 - t) / (L - 1)), with t = codons(a) codons(b) / 61^2

    Saravanan & Gautham (2015) OMICS 19:648.

    Examples
    --------
    >>> protlag.DDE()("MKVLAGHWRT").shape
    (400,)
    """

    name = "dde"
    only_sums = whole_sums = True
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

    Examples
    --------
    >>> protlag.ConjointTriad()("AGVAF")[:3].tolist()
    [1.0, 0.5, 0.0]
    """

    name = "conjoint-triad"
    only_sums = whole_sums = True
    min_length = 3
    classes = ("AGV", "FILP", "MSTY", "HNQW", "KR", "DE", "C")

    def labels(self) -> Labels:
        return Labels("{}.{}.{}", *[self.classes] * 3)

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        coding = group_coding(self.classes)
        job.kernels.word_counts(job, batch.letters, coding, (0, 1, 2), out, relative=False)
        job.kernels.rescale_counts(job, out)
