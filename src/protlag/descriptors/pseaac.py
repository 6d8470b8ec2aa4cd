"""Chou's pseudo amino acid composition, in its three modes."""

from functools import lru_cache
from typing import Any, ClassVar

from ..batches import Sequences
from ..core.descriptor import SequenceDescriptor
from ..core.labels import Labels, lags
from ..core.parameters import integer, not_negative
from ..kernels import Floats, Job, Statistic, common_unit
from ..tables import PROTEIN, as_matrix, as_scales, kernel_scales, matrix_values, scale_name
from ..tables.matrices import Matrix
from .channels import each_with_itself, lag_outermost

RESIDUES = Labels("{}", PROTEIN.letters)


class PseudoComposition(SequenceDescriptor):
    """The frequencies of the residues, then weighted lag terms, all over one denominator."""

    lag: int = 30
    weight: float = 0.05

    checks = {"lag": integer(0), "weight": not_negative}
    only_sums = True

    def labels(self) -> Labels:
        return RESIDUES + Labels("lag{}", lags(self.lag))

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        self.compute_terms(batch, out[:, :20], out[:, 20:], job)
        job.kernels.pseudo_composition(job, out, 20, self.weight)

    def compute_terms(self, batch: Sequences, frequencies: Floats, terms: Floats, job: Job) -> None:
        raise NotImplementedError


class PseAAC(PseudoComposition):
    """Pseudo amino acid composition, type 1 (parallel correlation).

    tau_k = mean over i and over the properties of (z(R_i) - z(R_{i+k}))^2
    vector = (f_1..f_20, w tau_1..w tau_lag) / (1 + w sum(tau))

    Chou (2001) Proteins 43:246.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.
    weight : float
        The weight w of the lag terms beside the frequencies.
    properties : names, AAindex ids or a mapping of scales
        The scales z. Your own are given by name, each as a mapping from residue to number.

    Examples
    --------
    >>> values = protlag.PseAAC(lag=2)("MKVLAGHWRTYPE")
    >>> values.shape, values[-2:].round(3)
    ((22,), array([0.103, 0.113]))
    """

    name = "pseaac"
    properties: Any = ("hydrophobicity", "hydrophilicity", "mass")

    checks = {"properties": lambda _, given: as_scales(given)}

    @property
    def cost(self) -> int:
        return 20 + self.lag * len(self.properties)

    def compute_terms(self, batch: Sequences, frequencies: Floats, terms: Floats, job: Job) -> None:
        self._multiply(batch, Statistic.SQUARED_DIFFERENCE, terms[:, None], frequencies, job)

    def _multiply(
        self, batch: Sequences, statistic: Statistic, terms: Floats, frequencies: Floats, job: Job
    ) -> None:
        scales, channels = kernel_scales(self.properties), each_with_itself(len(self.properties))
        job.kernels.scale_products(
            job, batch.letters, PROTEIN.coding(), scales, channels, statistic, terms, frequencies
        )


class AmphiphilicPseAAC(PseAAC):
    """Pseudo amino acid composition, type 2 (amphiphilic, or series correlation).

    tau_{k,p} = mean over i of z_p(R_i) z_p(R_{i+k}), for each lag k and, within it, property p
    vector = (f_1..f_20, w tau...) / (1 + w sum(tau))

    Chou (2005) Bioinformatics 21:10.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.
    weight : float
        The weight w of the lag terms beside the frequencies.
    properties : names, AAindex ids or a mapping of scales
        The scales z. Your own are given by name, each as a mapping from residue to number.

    Examples
    --------
    >>> values = protlag.AmphiphilicPseAAC(lag=2)("MKVLAGHWRTYPE")
    >>> values.shape, values[-2:].round(3)
    ((24,), array([ 0.003, -0.025]))
    """

    name = "apseaac"
    properties: Any = ("hydrophobicity", "hydrophilicity")

    def labels(self) -> Labels:
        names = list(map(scale_name, self.properties))
        return RESIDUES + Labels("{1}.lag{0}", lags(self.lag), names)

    def compute_terms(self, batch: Sequences, frequencies: Floats, terms: Floats, job: Job) -> None:
        by_property = lag_outermost(terms, len(self.properties))
        self._multiply(batch, Statistic.PRODUCT, by_property, frequencies, job)


class DistancePseAAC(PseudoComposition):
    """Pseudo amino acid composition from physicochemical distances.

    tau_k = mean over i of d(R_i, R_{i+k})^2
    vector = (f_1..f_20, w tau_1..w tau_lag) / (1 + w sum(tau))

    Chou (2000) Biochem Biophys Res Commun 278:477; Chou (2001) Proteins 43:246.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.
    weight : float
        The weight w of the lag terms beside the frequencies.
    matrix : {'schneider-wrede', 'grantham'} or a 20 x 20 table
        The distance d between two residues.

    Examples
    --------
    >>> values = protlag.DistancePseAAC(lag=2)("MKVLAGHWRTYPE")
    >>> values.shape, values[-2:].round(3)
    ((22,), array([0.025, 0.022]))
    """

    name = "dpseaac"
    matrix: Any = "schneider-wrede"

    checks = {"matrix": lambda _, given: as_matrix(given)}
    averaged: ClassVar[bool] = True

    def compute_terms(self, batch: Sequences, frequencies: Floats, terms: Floats, job: Job) -> None:
        job.kernels.word_counts(job, batch.letters, PROTEIN.coding(), (0,), frequencies)
        sum_squared_distances(batch, self.matrix, terms, job, self.averaged)


def sum_squared_distances(
    batch: Sequences, matrix: Matrix, out: Floats, job: Job, mean: bool
) -> None:
    squares, unit = _squares_and_unit(matrix)
    job.kernels.lagged_lookups(job, batch.letters, PROTEIN.coding(), squares, out, mean, unit)


@lru_cache(maxsize=64)
def _squares_and_unit(matrix: Matrix) -> tuple[Floats, float]:
    return matrix_values(matrix, 2), common_unit(matrix_values(matrix))
