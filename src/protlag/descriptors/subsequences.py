"""Pairs and words whose letters may be any distance apart."""

from ..batches import Sequences
from ..core.labels import Labels
from ..core.parameters import alphabet_name, integer, not_negative, true_or_false
from ..errors import ParameterError
from ..kernels import Floats, Job
from ..tables.groups import Groups
from .composition import Grouped


class ASDC(Grouped):
    """Adaptive skip dipeptide composition: ordered pairs at every distance.

    f(a, b) = (count of i < j with a at i and b at j) / (L (L - 1) / 2)

    Wei et al. (2018) Bioinformatics 34:4007.

    Parameters
    ----------
    alphabet : {'protein', 'dna', 'rna'}
        What the sequences are.
    groups : str or list of str, optional
        Count groups of letters, as in `AAC`.
    counts : bool
        Give the counts themselves, undivided.

    Examples
    --------
    >>> protlag.ASDC("dna", counts=True)("ACAG")[:4]  # AA, AC, AG and AT
    array([1., 1., 2., 0.])
    """

    name = "asdc"
    alphabet: str = "protein"
    groups: Groups = None
    counts: bool = False

    checks = {"alphabet": alphabet_name, "counts": true_or_false}
    min_length = 2
    cost = 32

    def labels(self) -> Labels:
        return self.word_labels(2)

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        job.kernels.ordered_pairs(job, batch.letters, self.coding, not self.counts, out)


class Subsequence(Grouped):
    """The subsequence profile: words with gaps, which weigh less the further they reach.

    For each word, the sum of a weight over all i_1 < ... < i_k whose letters spell it
    The weight is 1 without a gap, and otherwise decay^(i_k - i_1 + 1).

    Lodhi et al. (2002) J Mach Learn Res 2:419.

    Parameters
    ----------
    k : int
        The letters in a word, from 2.
    decay : float
        From 0, which counts only words without a gap, to 1, which counts all alike.
    alphabet : {'protein', 'dna', 'rna'}
        What the sequences are.
    groups : str or list of str, optional
        Count groups of letters, as in `AAC`.

    Examples
    --------
    >>> protlag.Subsequence(k=2, decay=0.5, alphabet="dna")("ACG")[:4]  # AA, AC, AG and AT
    array([0.   , 1.   , 0.125, 0.   ])
    """

    name = "subsequence"
    k: int = 3
    decay: float = 0.5
    alphabet: str = "protein"
    groups: Groups = None

    checks = {"k": integer(2, 100), "decay": not_negative, "alphabet": alphabet_name}

    def validate(self) -> None:
        super().validate()
        if self.decay > 1:
            raise ParameterError(f"decay must be from 0 to 1, not {self.decay!r}")

    @property
    def min_length(self) -> int:
        return self.k

    @property
    def cost(self) -> int:
        return 32 + 2 * len(self.members) ** (self.k - 1)

    def labels(self) -> Labels:
        return self.word_labels(self.k)

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        job.kernels.subsequence_weights(job, batch.letters, self.coding, self.k, self.decay, out)
