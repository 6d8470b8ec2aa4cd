"""Pack profiles into a batch as they are read."""

import numpy as np

from ..batches import Profiles, offsets_of
from ..batches.profiles import NO_PERCENTAGES
from .records import Profile


class Packer:
    """Takes each profile's bytes at once, so that the next one reuses their memory.

    Touching fresh memory costs more than parsing, and rows that stay empty are never touched.
    """

    def __init__(self, room: int) -> None:
        self.room, self.rows = room, 0
        self.profiles: list[Profile] = []
        self._block = np.empty((2, 20 * room), np.int8)
        self._scores, self._percentages = (row.view(np.uint8).data for row in self._block)

    def add(self, profile: Profile) -> None:
        """Leaves it without the bytes that were taken."""
        cells = slice(20 * self.rows, 20 * (self.rows + len(profile.letters)))
        if len(profile.scores) == 20 * len(profile.letters):
            self._scores[cells], profile.scores = profile.scores, b""
        if profile.percentages:
            self._percentages[cells], profile.percentages = profile.percentages, b""
        self.profiles.append(profile)
        self.rows += len(profile.letters)

    def batch(self) -> Profiles:
        profiles = self.profiles
        offsets = offsets_of([len(profile.letters) for profile in profiles])
        scores, percentages = self._block.reshape(2, -1, 20)[:, : self.rows]
        if any(profile.scores for profile in profiles):
            spans = zip(profiles, offsets, offsets[1:], strict=False)
            parts = [p.matrix() if p.scores else scores[start:end] for p, start, end in spans]
            scores = np.concatenate(parts)
        lacking = [index for index, profile in enumerate(profiles) if profile.percentages is None]
        if has_percentages := len(lacking) < len(profiles):
            for index in lacking:
                percentages[offsets[index] : offsets[index + 1]] = NO_PERCENTAGES
        paths = {profile.path for profile in profiles}
        return Profiles(
            np.frombuffer(bytearray().join([profile.letters for profile in profiles]), np.uint8),
            offsets,
            [profile.id for profile in profiles],
            scores,
            percentages if has_percentages else None,
            fields={
                "source": np.array([profile.source for profile in profiles], object),
                "gapped_lambda": np.array([profile.scale or np.nan for profile in profiles], float),
                "has_sequence": np.array([profile.has_sequence for profile in profiles], bool),
            },
            path=paths.pop() if len(paths) == 1 else None,
        )
