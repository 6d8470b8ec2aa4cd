"""Descriptors that treat neighbouring rows of a profile as words."""

from ..batches import Profiles
from ..core.descriptor import ProfileDescriptor
from ..core.labels import Labels, lags
from ..core.parameters import integer
from ..kernels import Floats, Job
from ..tables import PROFILE_COLUMNS
from .pssm_dt import ALL_CELLS
from .pssm_sums import divide_rows


class DPCPSSM(ProfileDescriptor):
    """Dipeptide composition of a profile, which is PSSM-DT at lag 1.

    sum over j of S[j, a] S[j+1, b] / (L - 1)

    Liu, Zheng & Wang (2010) Biochimie 92:1330.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.DPCPSSM()(profiles).shape
    (8, 400)
    """

    name = "dpc-pssm"
    min_length = 2

    def labels(self) -> tuple[str, ...]:
        return ALL_CELLS

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        job.kernels.profile_products(job, batch.scores, lags(1), out)


class TPCPSSM(DPCPSSM):
    """Transition probability composition.

    K(a, b) / sum over b of K(a, b), with K(a, b) = sum over j of S[j, a] S[j+1, b]

    Zhang, Ye & Yuan (2012) J Biomol Struct Dyn 29:1138.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.TPCPSSM()(profiles).shape
    (8, 400)
    """

    name = "tpc-pssm"

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        job.kernels.profile_products(job, batch.scores, lags(1), out, mean=False)
        blocks = out.reshape(len(out), 20, 20)
        divide_rows(blocks, blocks.sum(axis=2, keepdims=True), batch.lengths > 1, job)


class PSSMBigrams(ProfileDescriptor):
    """Bigrams and k-separated bigrams of the percentages P.

    sum over j of P[j, a] P[j+g, b] / 100^2, for each lag g

    Sharma et al. (2013) J Theor Biol 320:41; Saini et al. (2016) J Softw 11:756.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.PSSMBigrams(lag=2)(profiles).shape
    (8, 800)
    """

    name = "pssm-bigrams"
    lag: int = 1

    checks = {"lag": integer(1)}

    def labels(self) -> Labels:
        return Labels("{1}.lag{0}", lags(self.lag), ALL_CELLS)

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        percentages = batch.require_percentages(self.name)
        job.kernels.profile_products(job, percentages, lags(self.lag), out, mean=False)
        out /= 100**2


class PSSMTrigrams(ProfileDescriptor):
    """Trigrams of the percentages P.

    sum over j of P[j, a] P[j+1, b] P[j+2, c] / 100^3

    Paliwal et al. (2014) IEEE Trans Nanobioscience 13:44.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.PSSMTrigrams()(profiles).shape
    (8, 8000)
    """

    name = "pssm-trigrams"
    min_length = 3

    def labels(self) -> Labels:
        return Labels("{}.{}", PROFILE_COLUMNS, ALL_CELLS)

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        job.kernels.trigram_sums(job, batch.require_percentages(self.name), out, 100**3)
