"""Sums of squared distances between residues."""

from typing import Any

from ..batches import Sequences
from ..core.descriptor import SequenceDescriptor
from ..core.labels import Labels, lags
from ..core.parameters import integer
from ..kernels import Floats, Job
from ..tables import as_matrix
from .pseaac import DistancePseAAC, sum_squared_distances


class SOCN(SequenceDescriptor):
    """Sequence-order-coupling numbers.

    tau_k = sum over i of d(R_i, R_{i+k})^2

    Chou (2000) Biochem Biophys Res Commun 278:477.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.
    matrix : {'schneider-wrede', 'grantham'} or a 20 x 20 table
        The distance d between two residues.

    Examples
    --------
    >>> values = protlag.SOCN(lag=2)("MKVLAGHWRTYPE")
    >>> values.shape, values[-2:].round(3)
    ((2,), array([6.171, 5.102]))
    """

    name = "socn"
    lag: int = 30
    matrix: Any = "schneider-wrede"

    checks = {"lag": integer(1), "matrix": lambda _, given: as_matrix(given)}
    only_sums = True

    def labels(self) -> Labels:
        return Labels("lag{}", lags(self.lag))

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        sum_squared_distances(batch, self.matrix, out, job, mean=False)


class QSO(DistancePseAAC):
    """Quasi-sequence-order descriptor.

    vector = (f_1..f_20, w tau_1..w tau_lag) / (1 + w sum(tau)), with the tau of SOCN

    Chou (2000) Biochem Biophys Res Commun 278:477.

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
    >>> values = protlag.QSO(lag=2)("MKVLAGHWRTYPE")
    >>> values.shape, values[-2:].round(3)
    ((22,), array([0.29, 0.24]))
    """

    name = "qso"
    weight: float = 0.1

    averaged = False
