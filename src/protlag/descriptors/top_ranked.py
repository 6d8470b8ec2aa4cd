"""A profile as letters: the residues that it ranks first at each position."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..batches import Profiles, Sequences, as_profiles
from ..batches.views import PADDING
from ..core.descriptor import Descriptor, ProfileDescriptor
from ..core.labels import Labels
from ..core.parameters import check_int, integer, one_of, true_or_false
from ..errors import InputError, ParameterError
from ..kernels import Bytes, Floats, Job, Scores, default_backend, load_backend
from ..kernels.count_arguments import Entries
from ..tables import PROFILE_COLUMNS, PROTEIN
from .composition import Kmer, word_labels
from .parts import one_descriptor

_ranking = one_of("percentages", "scores")


class TopNGram(ProfileDescriptor):
    """Top-n-grams: how often each n residues are a position's most frequent, in that order.

    f_w = (positions whose n highest percentages are those of the letters of w) / L
    Ties go by the order ARNDCQEGHILKMFPSTWYV. Where all 20 percentages are equal, the scores
    decide, and where those are too, the position is left out.

    Liu et al. (2008) BMC Bioinformatics 9:510.

    Parameters
    ----------
    n : int
        The residues in a word.
    by : {'percentages', 'scores'}
        What ranks the residues.
    counts : bool
        Give the counts themselves, undivided.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> protlag.TopNGram(n=2)(profiles).shape
    (8, 400)
    """

    name = "top-n-gram"
    n: int = 2
    by: str = "percentages"
    counts: bool = False

    checks = {"n": integer(1, 20), "by": _ranking, "counts": true_or_false}
    entries_per_position = 1

    @property
    def cost(self) -> int:
        return 64 * self.n

    def labels(self) -> Labels:
        return word_labels(PROTEIN, self.n)

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        words, job = self._spelt(batch, job)
        self._kmer.compute(words, out, job)

    def entries(self, batch: Profiles, job: Job) -> Iterable[Entries]:
        return self._kmer.entries(*self._spelt(batch, job))

    @cached_property
    def _kmer(self) -> Kmer:
        return Kmer(self.n, counts=self.counts)

    def _spelt(self, batch: Profiles, job: Job) -> tuple[Sequences, Job]:
        """Each position's word and then a mask, so that no k-mer joins two positions."""
        letters, offsets = _ranked(batch, self.n, self.by, job), batch.offsets * (self.n + 1)
        return Sequences(letters.ravel(), offsets, batch.names), job._replace(offsets=offsets)


class TopResidues(ProfileDescriptor):
    """A descriptor of sequences, of the residues that a profile ranks first.

    The sequence has the residue with the highest percentage at each position, as in top-n-gram.
    Counts of aac and cksaap give DT, and pdt gives PDT-Profile.

    Liu et al. (2014) BMC Bioinformatics 15(S2):S3; Liu et al. (2012) PLoS ONE 7:e46633.

    Parameters
    ----------
    descriptor : Descriptor
        Any descriptor of protein sequences.
    rank : int
        Which residue to take: 1 for the most frequent, 2 for the next, and so on.
    by : {'percentages', 'scores'}
        What ranks the residues.

    Examples
    --------
    >>> pairs = protlag.TopResidues(protlag.CKSAAP(lag=3, counts=True))
    >>> pairs.columns[0], pairs(protlag.read_profiles("examples/pssm")).shape
    ('top_residues.rank1.cksaap.A.A.lag1', (8, 1200))
    """

    name = "top-residues"
    descriptor: Descriptor
    rank: int = 1
    by: str = "percentages"

    checks = {"descriptor": one_descriptor, "rank": integer(1, 20), "by": _ranking}

    def validate(self) -> None:
        inner = self.descriptor
        if inner.takes != "sequences" or inner.symbols not in (PROTEIN, None):
            raise ParameterError(f"top residues are a protein sequence, which {inner!r} is not for")
        self._keep("working_width", inner.working_width)

    @property
    def min_length(self) -> int:
        return self.descriptor.min_length

    @property
    def cost(self) -> int:
        return 64 * self.rank + self.descriptor.cost

    @property
    def width(self) -> int:
        return self.descriptor.width

    @property
    def entries_per_position(self) -> int:
        return self.descriptor.entries_per_position

    def labels(self) -> Labels:
        return Labels(f"rank{self.rank}.{{}}", self.descriptor.columns)

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        self.descriptor.compute(_sequences(batch, self.rank, self.by, job), out, job)

    def entries(self, batch: Profiles, job: Job) -> Iterable[Entries]:
        return self.descriptor.entries(_sequences(batch, self.rank, self.by, job), job)


def top_residues(
    profiles: object, rank: int = 1, by: Literal["percentages", "scores"] = "percentages"
) -> Sequences:
    """Give the sequence of the residues that each profile ranks first, as `TopResidues` sees it.

    Parameters
    ----------
    profiles : Profiles, or one or more (L, 20) arrays
        The profiles.
    rank : int
        Which residue to take: 1 for the most frequent, 2 for the next, and so on.
    by : {'percentages', 'scores'}
        What ranks the residues.

    Returns
    -------
    Sequences
        With the profiles' ids and labels, and an X where a position prefers no residue.

    Examples
    --------
    >>> protlag.top_residues(np.eye(20)[:4], by="scores")[0]
    'ARND'
    """
    rank, by, batch = check_int("rank", rank, 1, 20), _ranking("by", by), as_profiles(profiles)
    job = Job(load_backend(default_backend()), batch.offsets, np.zeros(len(batch), np.uint8), 0, 1)
    return _sequences(batch, rank, by, job)


def _sequences(batch: Profiles, rank: int, by: str, job: Job) -> Sequences:
    letters = np.ascontiguousarray(_ranked(batch, rank, by, job)[:, rank - 1])
    return Sequences(
        letters, batch.offsets, batch.names, facts=batch.facts, path=batch.path, kind="protein"
    )


def _ranked(batch: Profiles, ranks: int, by: str, job: Job) -> Bytes:
    """For each position, the letters of the first `ranks` and then a mask."""
    first = scores = _in_order(batch.scores)
    if by == "percentages":
        try:
            first = batch.require_percentages("ranking its residues")
        except InputError as error:
            cause = f"{error.cause}; by='scores' ranks them by their scores"
            raise batch.error(error.index or 0, cause) from None
    letters = np.full((len(scores), ranks + 1), PADDING, np.uint8)
    names = PROFILE_COLUMNS.encode()
    job.kernels.top_letters(job, first, scores, names, ranks, letters)
    return letters


def _in_order(scores: Scores) -> NDArray[np.int8]:
    """Small integers that are in the same order within each row."""
    if scores.dtype == np.int8:
        return scores.view(np.int8)
    lower = np.zeros(scores.shape, np.int8)
    for column in scores.T:
        lower += column[:, None] < scores
    return lower
