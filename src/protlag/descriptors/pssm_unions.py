"""Pairs of profile descriptors that were published under a name of their own."""

from typing import ClassVar

from ..batches import Profiles
from ..core.descriptor import ProfileDescriptor
from ..kernels import Floats, Job
from .pssm_differences import EDP, EEDP
from .pssm_dt import ALL_CELLS
from .pssm_sums import AACPSSM, COLUMNS
from .pssm_words import DPCPSSM, TPCPSSM

LABELS = (*COLUMNS, *ALL_CELLS)


class ColumnsThenCells(ProfileDescriptor):
    """A descriptor of the 20 columns, followed by one of the 400 pairs of columns."""

    parts: ClassVar[tuple[ProfileDescriptor, ProfileDescriptor]]

    @property
    def min_length(self) -> int:
        return self.parts[1].min_length

    def labels(self) -> tuple[str, ...]:
        return LABELS

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        self.parts[0].compute(batch, out[:, :20], job)
        self.parts[1].compute(batch, out[:, 20:], job)


class AADPPSSM(ColumnsThenCells):
    """Amino acid and dipeptide composition of a profile.

    (AAC-PSSM, DPC-PSSM)

    Liu, Zheng & Wang (2010) Biochimie 92:1330.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.AADPPSSM()(profiles).shape
    (8, 420)
    """

    name = "aadp-pssm"
    parts = (AACPSSM(), DPCPSSM())


class AATP(ColumnsThenCells):
    """Amino acid and transition probability composition of a profile.

    (AAC-PSSM, TPC-PSSM)

    Zhang, Ye & Yuan (2012) J Biomol Struct Dyn 29:1138.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.AATP()(profiles).shape
    (8, 420)
    """

    name = "aatp"
    parts = (AACPSSM(), TPCPSSM())


class MEDP(ColumnsThenCells):
    """Both evolutionary difference descriptors.

    (EDP, EEDP)

    Zhang, Zhao & Kong (2014) J Theor Biol 355:105.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.MEDP()(profiles).shape
    (8, 420)
    """

    name = "medp"
    parts = (EDP(), EEDP())
