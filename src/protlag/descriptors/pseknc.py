"""Chou's construction on nucleotide words."""

from typing import Any

from ..batches import Sequences
from ..core.labels import Labels, lags
from ..core.parameters import integer, not_negative, one_of
from ..kernels import Floats, Job, Statistic
from .channels import each_with_itself, lag_outermost
from .composition import word_labels
from .word_scales import WordScales


class PseKNC(WordScales):
    """Pseudo k-tuple nucleotide composition, on properties of di- or trinucleotides W_i.

    parallel: tau_d = mean over i and over the properties of (z(W_i) - z(W_{i+d}))^2
    series: tau_{d,p} = mean over i of z_p(W_i) z_p(W_{i+d}), lag outermost
    vector = (frequencies of the 4^k words, w tau...) / (1 + w sum(tau))

    Chen et al. (2014) Anal Biochem 456:53.

    Parameters
    ----------
    k : int
        The length of the words whose frequencies come first.
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.
    weight : float
        The weight w of the lag terms beside the frequencies.
    mode : {'parallel', 'series'}
        One term for each lag, or one for each lag and property.
    properties : names or a mapping of scales, optional
        The scales z, in place of the usual ones for the alphabet and the word.
    alphabet : {'dna', 'rna'}
        What the sequences are. T and U are the same letter in both.
    word : {2, 3}, optional
        The nucleotides that a property describes: 2 unless it is given.

    Examples
    --------
    >>> values = protlag.PseKNC(k=2, lag=2)("GACTGAACTGCACTTTGG")
    >>> values.shape, values[-2:].round(3)
    ((18,), array([0.081, 0.066]))
    """

    name = "pseknc"
    k: int = 3
    lag: int = 3
    weight: float = 0.05
    mode: str = "parallel"
    properties: Any = None
    alphabet: str = "dna"
    word: int | None = None

    checks = {
        "k": integer(1, 100),
        "lag": integer(0),
        "weight": not_negative,
        "mode": one_of("parallel", "series"),
        "alphabet": one_of("dna", "rna"),
    }
    only_sums = True

    @property
    def min_length(self) -> int:
        return max(self.k, super().min_length if self.lag else 1)

    @property
    def cost(self) -> int:
        return 16 * self.k + self.lag * len(self.properties)

    def labels(self) -> Labels:
        words = word_labels(self.symbols, self.k)
        if self.mode == "parallel":
            return words + Labels("lag{}", lags(self.lag))
        return words + Labels("{1}.lag{0}", lags(self.lag), self.property_names)

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        frequencies, terms = out[:, : 4**self.k], out[:, 4**self.k :]
        channels = each_with_itself(len(self.properties))
        job.kernels.word_counts(
            job, batch.letters, self.symbols.coding(), range(self.k), frequencies
        )
        if self.lag and self.mode == "parallel":
            self.multiply(batch, channels, Statistic.SQUARED_DIFFERENCE, terms[:, None], job)
        elif self.lag:
            self.multiply(
                batch, channels, Statistic.PRODUCT, lag_outermost(terms, len(channels)), job
            )
        job.kernels.pseudo_composition(job, out, 4**self.k, self.weight)
