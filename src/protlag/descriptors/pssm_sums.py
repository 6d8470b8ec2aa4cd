"""Descriptors that add up a profile's rows."""

from typing import ClassVar

import numpy as np

from ..batches import Profiles
from ..core.descriptor import ProfileDescriptor
from ..core.labels import Labels
from ..core.parameters import integer
from ..errors import ParameterError
from ..kernels import UNDEFINED, Floats, Job, Scaling
from ..tables import PROFILE_COLUMNS, PROTEIN, Alphabet, group_coding
from .pssm_dt import ALL_CELLS

COLUMNS = Labels("{}", PROFILE_COLUMNS)


def sum_columns(
    batch: Profiles,
    out: Floats,
    job: Job,
    scaling: Scaling = Scaling.NONE,
    floor: float = -np.inf,
    mean: bool = True,
) -> None:
    stops = batch.lengths[:, None]
    job.kernels.range_sums(
        job, batch.scores, np.zeros_like(stops), stops, out, scaling, floor, mean
    )


def divide_rows(rows: Floats, divisors: Floats, long_enough: np.ndarray, job: Job) -> None:
    """Divide in place. A zero divisor gives NaN, and a short record keeps what it has."""
    divisors[~long_enough] = 1
    if not divisors.all():
        job.flags[(divisors == 0).reshape(len(rows), -1).any(axis=1)] |= UNDEFINED
        divisors[divisors == 0] = np.nan
    rows /= divisors


class AACPSSM(ProfileDescriptor):
    """The mean of each column.

    mean over j of S[j, a]

    Liu, Zheng & Wang (2010) Biochimie 92:1330.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.AACPSSM()(profiles).shape
    (8, 20)
    """

    name = "aac-pssm"

    def labels(self) -> Labels:
        return COLUMNS

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        sum_columns(batch, out, job)


class DFPSSM(AACPSSM):
    """Rescaled column sums of the positive scores.

    (c_a - min c) / (L max c), with c_a = sum over j of max(S[j, a], 0)

    Zahiri et al. (2013) Genomics 102:237.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.DFPSSM()(profiles).shape
    (8, 20)
    """

    name = "d-fpssm"

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        sum_columns(batch, out, job, floor=0, mean=False)
        by_column = out.T.copy()  # numpy is slow along short rows
        out -= by_column.min(axis=0)[:, None]
        divide_rows(out, by_column.max(axis=0)[:, None], batch.lengths > 0, job)
        out /= np.maximum(batch.lengths, 1)[:, None]


class ABPSSM(ProfileDescriptor):
    """Column means of 20 blocks of rows.

    Blocks 1..19 have floor(L / 20) rows each, and block 20 has the rest.

    Jeong, Lin & Chen (2011) IEEE/ACM Trans Comput Biol Bioinform 8:308.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.ABPSSM()(profiles).shape
    (8, 400)
    """

    name = "ab-pssm"
    min_length = 20

    def labels(self) -> Labels:
        return Labels("block{}.{}", range(1, 21), PROFILE_COLUMNS)

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        sizes = batch.lengths[:, None] // 20
        starts = sizes * np.arange(20)
        stops = starts + sizes
        stops[:, -1] = batch.lengths
        job.kernels.range_sums(job, batch.scores, starts, stops, out)


class SmoothedPSSM(ProfileDescriptor):
    """The first rows of the profile, each summed with its neighbours.

    W[j, a] = sum of S[i, a] over the window centred on j, cut at the ends, for j = 1..rows

    Cheng et al. (2008) BMC Bioinformatics 9(S12):S6.

    Parameters
    ----------
    window : int
        The number of rows in each sum. It must be odd.
    rows : int
        How many of the profile's first rows are given.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.SmoothedPSSM(window=3, rows=10)(profiles).shape
    (8, 200)
    """

    name = "smoothed-pssm"
    window: int = 7
    rows: int = 50

    checks = {"window": integer(1), "rows": integer(1, 100_000)}

    def validate(self) -> None:
        if self.window % 2 == 0:
            raise ParameterError(f"window must be odd, to have a centre, not {self.window}")

    @property
    def min_length(self) -> int:
        return self.rows

    def labels(self) -> Labels:
        return Labels("row{}.{}", range(1, self.rows + 1), PROFILE_COLUMNS)

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        centres = np.arange(self.rows)
        starts = np.tile(centres - self.window // 2, (len(batch), 1))
        stops = (starts + self.window) * (centres < batch.lengths[:, None])
        job.kernels.range_sums(job, batch.scores, starts, stops, out, mean=False)


class PSSMComposition(ProfileDescriptor):
    """The rows of each residue, added up.

    sum of S[j, a] over the positions j that hold residue r, over L, at index 20 r + a

    Zou, Nan & Hu (2013) Bioinformatics 29:3135.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.PSSMComposition()(profiles).shape
    (8, 400)
    """

    name = "pssm-composition"
    floor: ClassVar[float] = -np.inf
    averaged: ClassVar[bool] = True

    @property
    def symbols(self) -> Alphabet:
        return PROTEIN

    def labels(self) -> tuple[str, ...]:
        return ALL_CELLS

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        coding = group_coding(PROFILE_COLUMNS)
        job.kernels.residue_sums(
            job, batch.scores, batch.letters, coding, out, self.floor, self.averaged
        )


class RPMPSSM(PSSMComposition):
    """The residue probing transformation: PSSM composition of the positive scores.

    sum of max(S[j, a], 0) over the positions j that hold residue r, over L

    Jeong, Lin & Chen (2011) IEEE/ACM Trans Comput Biol Bioinform 8:308.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.RPMPSSM()(profiles).shape
    (8, 400)
    """

    name = "rpm-pssm"
    floor = 0


class SFPSSM(RPMPSSM):
    """The positive scores of each residue, added up and not divided.

    sum of max(S[j, a], 0) over the positions j that hold residue r

    Zahiri et al. (2013) Genomics 102:237.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.SFPSSM()(profiles).shape
    (8, 400)
    """

    name = "s-fpssm"
    averaged = False
