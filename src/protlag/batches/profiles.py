"""A batch of profiles."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kernels import Scores
from .base import Batch
from .sequences import Sequences

NO_PERCENTAGES = -1


@dataclass(eq=False, repr=False)
class Profiles(Batch[NDArray[Any]]):
    """Profiles in one buffer, as `read_profiles` and `as_profiles` give them.

    Index it with a number for one (L, 20) array of scores, whose columns run ARNDCQEGHILKMFPSTWYV,
    or with a slice, a list of numbers or a mask for a batch.

    Attributes
    ----------
    ids, labels, y, lengths, fields
        As in `Sequences`.
    sequences : Sequences
        The proteins themselves, if the profiles hold them and not just a consensus.

    Examples
    --------
    >>> profiles = protlag.read_profiles("examples/pssm")
    >>> profiles[0].shape == (len(profiles.sequences[0]), 20)
    True
    """

    scores: Scores  # int8 if every score is a whole number that fits
    # NO_PERCENTAGES in a profile that has none. A plain default would hide those of a view.
    percentages: NDArray[np.int8] | None = field(default_factory=lambda: None)

    tracks = ("letters", "scores", "percentages")

    @property
    def sequences(self) -> Sequences:
        """The proteins that the profiles belong to."""
        known = self.facts.has_sequence
        lacking = np.ones(len(self), bool) if known is None else ~known
        if lacking.any():
            raise self.error(
                int(lacking.argmax()),
                "this profile does not hold its protein's sequence; "
                "give the sequences too (sequences= or --sequences)",
            )
        if view := self.view:
            like = Sequences(view.origin.letters, self.offsets, self.names, path=self.path)
            return like.viewing(view, self.names, self.facts)
        return Sequences(self.letters, self.offsets, self.names, facts=self.facts, path=self.path)

    def require_percentages(self, user: str) -> NDArray[np.int8]:
        percentages = self._track("percentages")
        filled = np.flatnonzero(self.lengths)
        lacking = filled[percentages[self.offsets[filled], 0] == NO_PERCENTAGES]
        if len(lacking):
            raise self.error(lacking[0], f"this profile has no percentages, which {user} needs")
        return percentages

    def _record(self, start: int, end: int) -> NDArray[Any]:
        # Widened, because arithmetic on int8 overflows without a word.
        return self.scores[start:end].astype(np.int64 if self.scores.itemsize == 1 else np.float64)

    def _track(self, name: str) -> NDArray[Any]:
        track = super()._track(name)
        return np.full(self.scores.shape, NO_PERCENTAGES, np.int8) if track is None else track
