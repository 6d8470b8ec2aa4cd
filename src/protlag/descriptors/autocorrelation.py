"""Autocorrelations and covariances of property scales along a sequence."""

from functools import cached_property
from itertools import permutations
from typing import Any, ClassVar

from ..batches import Sequences
from ..core.labels import Labels, lags
from ..core.parameters import integer
from ..errors import ParameterError
from ..kernels import Floats, Integers, Job, Statistic
from ..tables import kernel_scales
from .channels import channel_outermost, each_with_itself, each_with_the_others
from .word_scales import WordScales

MANY_PROPERTIES = 32  # from which it is faster to count the pairs first


class Correlation(WordScales):
    """One statistic for each property and, within it, each lag."""

    lag: int = 30
    properties: Any = None
    alphabet: str = "protein"
    word: int | None = None

    checks = {"lag": integer(1)}
    statistic: ClassVar[Statistic]
    only_sums = True

    def labels(self) -> Labels:
        return Labels("{}.lag{}", self.property_names, lags(self.lag))

    def channels(self) -> Integers:
        return each_with_itself(len(self.properties))

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        channels = self.channels()
        self.multiply(batch, channels, self.statistic, channel_outermost(out, len(channels)), job)


class MoreauBroto(Correlation):
    """Normalised Moreau-Broto autocorrelation.

    mean over i of z_i z_{i+d}

    Moreau & Broto (1980) Nouv J Chim 4:359; Feng & Zhang (2000) J Protein Chem 19:269.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.
    properties : names, AAindex ids or a mapping of scales, optional
        The scales z, in place of the usual ones for the alphabet and the word.
    alphabet : {'protein', 'dna', 'rna'}
        What the sequences are.
    word : int, optional
        The letters that a property describes: 1 for proteins, and 2 (the default) or 3 for
        nucleotides.

    Examples
    --------
    >>> values = protlag.MoreauBroto(lag=2)("MKVLAGHWRTYPE")
    >>> values.shape, values[-2:].round(3)
    ((16,), array([-0.142,  0.024]))
    """

    name = "moreau-broto"
    statistic = Statistic.PRODUCT


class Moran(Correlation):
    """Moran autocorrelation.

    [mean over i of (z_i - m)(z_{i+d} - m)] / [sum((z_i - m)^2) / L], with m the sequence's mean

    Moran (1950) Biometrika 37:17.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.
    properties : names, AAindex ids or a mapping of scales, optional
        The scales z, in place of the usual ones for the alphabet and the word.
    alphabet : {'protein', 'dna', 'rna'}
        What the sequences are.
    word : int, optional
        The letters that a property describes: 1 for proteins, and 2 (the default) or 3 for
        nucleotides.

    Examples
    --------
    >>> values = protlag.Moran(lag=2)("MKVLAGHWRTYPE")
    >>> values.shape, values[-2:].round(3)
    ((16,), array([-0.376, -0.093]))
    """

    name = "moran"
    statistic = Statistic.MORAN


class Geary(Correlation):
    """Geary autocorrelation.

    [mean over i of (z_i - z_{i+d})^2 / 2] / [sum((z_i - m)^2) / (L - 1)]

    Geary (1954) The Incorporated Statistician 5:115.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.
    properties : names, AAindex ids or a mapping of scales, optional
        The scales z, in place of the usual ones for the alphabet and the word.
    alphabet : {'protein', 'dna', 'rna'}
        What the sequences are.
    word : int, optional
        The letters that a property describes: 1 for proteins, and 2 (the default) or 3 for
        nucleotides.

    Examples
    --------
    >>> values = protlag.Geary(lag=2)("MKVLAGHWRTYPE")
    >>> values.shape, values[-2:].round(3)
    ((16,), array([1.222, 1.028]))
    """

    name = "geary"
    statistic = Statistic.GEARY


class AutoCovariance(Correlation):
    """Auto-covariance of each property.

    mean over i of (z_i - m)(z_{i+d} - m), with m the sequence's mean

    Guo et al. (2008) Nucleic Acids Res 36:3025.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.
    properties : names, AAindex ids or a mapping of scales, optional
        The scales z, in place of the usual ones for the alphabet and the word.
    alphabet : {'protein', 'dna', 'rna'}
        What the sequences are.
    word : int, optional
        The letters that a property describes: 1 for proteins, and 2 (the default) or 3 for
        nucleotides.

    Examples
    --------
    >>> values = protlag.AutoCovariance(lag=2)("MKVLAGHWRTYPE")
    >>> values.shape, values[-2:].round(3)
    ((16,), array([-0.233, -0.058]))
    """

    name = "auto-covariance"
    statistic = Statistic.COVARIANCE


class CrossCovariance(Correlation):
    """Cross-covariance of each ordered pair of different properties u and v.

    mean over i of (u_i - mean u)(v_{i+d} - mean v)

    Wold et al. (1993) Anal Chim Acta 277:239.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.
    properties : names, AAindex ids or a mapping of scales, optional
        The scales z, in place of the usual ones for the alphabet and the word.
    alphabet : {'protein', 'dna', 'rna'}
        What the sequences are.
    word : int, optional
        The letters that a property describes: 1 for proteins, and 2 (the default) or 3 for
        nucleotides.

    Examples
    --------
    >>> values = protlag.CrossCovariance(lag=2)("MKVLAGHWRTYPE")
    >>> values.shape, values[-2:].round(3)
    ((112,), array([-0.138,  0.177]))
    """

    name = "cross-covariance"
    statistic = Statistic.COVARIANCE

    def validate(self) -> None:
        super().validate()
        if len(self.properties) < 2:
            raise ParameterError("cross-covariance needs at least two properties")

    @property
    def width(self) -> int:
        return len(self.properties) * (len(self.properties) - 1) * self.lag

    def labels(self) -> Labels:
        pairs = list(map(".".join, permutations(self.property_names, 2)))
        return Labels("{}.lag{}", pairs, lags(self.lag))

    def channels(self) -> Integers:
        return each_with_the_others(len(self.properties))


class PDT(Correlation):
    """Physicochemical distance transformation: PseAAC's lag terms, for one property at a time.

    mean over i of (z_i - z_{i+d})^2

    Liu et al. (2012) PLoS ONE 7:e46633.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.
    properties : names, AAindex ids or a mapping of scales, optional
        The scales z. For proteins, the default is every scale of AAindex that has all 20 values.
    alphabet : {'protein', 'dna', 'rna'}
        What the sequences are.
    word : int, optional
        The letters that a property describes: 1 for proteins, and 2 (the default) or 3 for
        nucleotides.

    Examples
    --------
    >>> protlag.PDT(lag=2, properties="mass")("GWGWG").round(2)
    array([18.34,  0.  ])
    """

    name = "pdt"
    lag: int = 3

    statistic = Statistic.SQUARED_DIFFERENCE
    usual_for_proteins = "aaindex"

    @property
    def only_sums(self) -> bool:  # type: ignore[override]
        return len(self.properties) < MANY_PROPERTIES

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        if len(self.properties) < MANY_PROPERTIES:
            return super().compute(batch, out, job)
        coding = self.symbols.coding(self.word or 1)
        job.kernels.property_differences(job, batch.letters, coding, self._values, self.lag, out)

    @cached_property
    def _values(self) -> Floats:
        levels, terms = kernel_scales(self.properties, self.symbols, self.word)
        return levels * terms[:, 1:2]  # a difference does not depend on the zero
