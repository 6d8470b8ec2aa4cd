"""Descriptors built on squared differences between rows of a profile."""

from ..batches import Profiles
from ..core.descriptor import ProfileDescriptor
from ..core.labels import Labels, lags
from ..core.parameters import integer
from ..kernels import Floats, Job, Scaling, Statistic
from ..tables import PROFILE_COLUMNS
from .pssm_dt import ALL_CELLS
from .pssm_sums import COLUMNS

SIGNS = ("positive", "negative")
GROUPS = ("FWY", "LM", "IV", "AST", "NH", "QED", "RK", "C", "G", "P")
GROUP_OF_COLUMN = tuple(next(i for i, g in enumerate(GROUPS) if a in g) for a in PROFILE_COLUMNS)


class PsePSSM(ProfileDescriptor):
    """Pseudo PSSM, on scores Z standardised within each row.

    The mean of each column of Z, then for each lag g: mean over j of (Z[j, a] - Z[j+g, a])^2

    Chou & Shen (2007) Biochem Biophys Res Commun 360:339.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.PsePSSM(lag=2)(profiles).shape
    (8, 60)
    """

    name = "pse-pssm"
    lag: int = 1

    checks = {"lag": integer(1)}

    def labels(self) -> Labels:
        return COLUMNS + Labels("{1}.lag{0}", lags(self.lag), PROFILE_COLUMNS)

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        job.kernels.profile_products(
            job,
            batch.scores,
            lags(self.lag),
            out[:, 20:],
            Statistic.SQUARED_DIFFERENCE,
            Scaling.ZSCORE,
            means=out[:, :20],
        )


class DPPSSM(ProfileDescriptor):
    """Directional property PSSM, on scores Z standardised within each row.

    For each column, the mean of Z >= 0 and the mean of Z < 0. Then for each column and lag g, with
    d = Z[j, a] - Z[j+g, a]: the mean of d^2 where d >= 0, and minus the mean of d^2 where d < 0

    Juan et al. (2009) Proc Int Conf Complex, Intelligent and Software Intensive Systems, 836.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.DPPSSM(lag=2)(profiles).shape
    (8, 120)
    """

    name = "dp-pssm"
    lag: int = 5

    checks = {"lag": integer(1)}

    def labels(self) -> Labels:
        means = Labels("{}.{}", PROFILE_COLUMNS, SIGNS)
        return means + Labels("{}.lag{}.{}", PROFILE_COLUMNS, lags(self.lag), SIGNS)

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        job.kernels.signed_means(job, batch.scores, out)


class EEDP(ProfileDescriptor):
    """Evolutionary difference of each pair of columns, across one position.

    mean over j of ((S[j, a] - S[j+2, b]) / 2)^2

    Zhang, Zhao & Kong (2014) J Theor Biol 355:105.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.EEDP()(profiles).shape
    (8, 400)
    """

    name = "eedp"
    min_length = 3

    def labels(self) -> tuple[str, ...]:
        return ALL_CELLS

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        job.kernels.profile_products(
            job, batch.scores, range(2, 3), out, Statistic.SQUARED_DIFFERENCE
        )
        out *= 0.25


class EDP(ProfileDescriptor):
    """Evolutionary difference of each column.

    mean over a of EEDP(a, b)

    Zhang, Zhao & Kong (2014) J Theor Biol 355:105.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.EDP()(profiles).shape
    (8, 20)
    """

    name = "edp"
    min_length = 3
    cost = 400

    def labels(self) -> Labels:
        return COLUMNS

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        job.kernels.mean_differences(job, batch.scores, out)


class RPSSM(ProfileDescriptor):
    """The reduced profile R, of the means of columns FWY, LM, IV, AST, NH, QED, RK, C, G and P.

    mean over j of (R[j, a] - R[j+1, b])^2 / 2, then the variance of each column of R

    Ding et al. (2014) Biochimie 97:60.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.RPSSM()(profiles).shape
    (8, 110)
    """

    name = "rpssm"
    min_length = 2
    cost = 800

    def labels(self) -> Labels:
        return Labels("{}.{}", GROUPS, GROUPS) + Labels("{}.variance", GROUPS)

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        job.kernels.group_differences(job, batch.scores, GROUP_OF_COLUMN, out)
