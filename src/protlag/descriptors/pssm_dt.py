"""The PSSM distance transformation and its centred form."""

from itertools import permutations, product
from typing import ClassVar

from ..batches import Profiles
from ..core.descriptor import ProfileDescriptor
from ..core.labels import Labels, lags
from ..core.parameters import integer
from ..kernels import Floats, Job, Statistic
from ..tables import PROFILE_COLUMNS
from .normalization import normalization, normalized

ALL_CELLS = tuple(map(".".join, product(PROFILE_COLUMNS, repeat=2)))
SAME_CELLS = tuple(f"{letter}.{letter}" for letter in PROFILE_COLUMNS)
DIFFERENT_CELLS = tuple(map(".".join, permutations(PROFILE_COLUMNS, 2)))


class LaggedColumns(ProfileDescriptor):
    """One statistic of two columns, for some cells of the 20 x 20 block at each lag."""

    lag: int = 5
    normalize: str | None = None

    checks = {"lag": integer(1), "normalize": normalization}
    cells: ClassVar[tuple[str, ...]]
    statistic: ClassVar[Statistic] = Statistic.PRODUCT
    only_sums = whole_sums = True

    def labels(self) -> Labels:
        return Labels("{1}.lag{0}", lags(self.lag), self.cells)

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        scores, scaling, lookup = normalized(batch.scores, self.normalize)
        job.kernels.profile_products(
            job, scores, lags(self.lag), out, self.statistic, scaling, lookup
        )


class PSSMDT(LaggedColumns):
    """PSSM distance transformation.

    DT(a, b, g) = sum over j of S[j, a] S[j+g, b] / (L - g), at index 400 (g - 1) + 20 a + b

    Xu et al. (2015) BMC Syst Biol 9(S1):S10.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.
    normalize : {None, 'sigmoid', 'minmax', 'zscore'}
        How the scores are rescaled first. With None they are used as they are.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.PSSMDT(lag=2)(profiles).shape
    (8, 800)
    """

    name = "pssm-dt"
    cells = ALL_CELLS


class PSSMSDT(LaggedColumns):
    """The part of PSSM-DT in which both amino acids are the same.

    SDT(a, g) = DT(a, a, g)

    Xu et al. (2015) BMC Syst Biol 9(S1):S10.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.
    normalize : {None, 'sigmoid', 'minmax', 'zscore'}
        How the scores are rescaled first. With None they are used as they are.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.PSSMSDT(lag=2)(profiles).shape
    (8, 40)
    """

    name = "pssm-sdt"
    cells = SAME_CELLS


class PSSMDDT(LaggedColumns):
    """The part of PSSM-DT in which the two amino acids differ.

    DDT(a, b, g) = DT(a, b, g), for a != b

    Xu et al. (2015) BMC Syst Biol 9(S1):S10.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.
    normalize : {None, 'sigmoid', 'minmax', 'zscore'}
        How the scores are rescaled first. With None they are used as they are.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.PSSMDDT(lag=2)(profiles).shape
    (8, 760)
    """

    name = "pssm-ddt"
    cells = DIFFERENT_CELLS


class PSSMAC(LaggedColumns):
    """Auto-covariance of each column of a profile.

    AC(a, g) = sum over j of (S[j, a] - mean_a)(S[j+g, a] - mean_a) / (L - g)

    Dong, Zhou & Guan (2009) Bioinformatics 25:2655.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.
    normalize : {None, 'sigmoid', 'minmax', 'zscore'}
        How the scores are rescaled first. With None they are used as they are.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.PSSMAC(lag=2)(profiles).shape
    (8, 40)
    """

    name = "pssm-ac"
    lag: int = 10

    cells = SAME_CELLS
    statistic = Statistic.COVARIANCE


class PSSMCC(PSSMAC):
    """Cross-covariance of different columns of a profile.

    CC(a, b, g) = sum over j of (S[j, a] - mean_a)(S[j+g, b] - mean_b) / (L - g), for a != b

    Dong, Zhou & Guan (2009) Bioinformatics 25:2655.

    Parameters
    ----------
    lag : int
        The largest distance between the two positions of a pair. Every lag from 1 to this is used.
    normalize : {None, 'sigmoid', 'minmax', 'zscore'}
        How the scores are rescaled first. With None they are used as they are.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.PSSMCC(lag=2)(profiles).shape
    (8, 760)
    """

    name = "pssm-cc"
    cells = DIFFERENT_CELLS
