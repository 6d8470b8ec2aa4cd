"""Notice what is odd about a set of records."""

import numpy as np

from ..kernels import _scan
from ..notices import Notices, Oddity
from .records import COLUMNS, Profile

REJECTED = Oddity("rejected", "rejected")
DUPLICATE = Oddity("duplicate", "with a duplicate id, kept under that id")
ZERO_ROWS = Oddity(
    "zero_rows",
    "with rows of zeros, where MMseqs2 masked low complexity; make them again with "
    "protlag profiles, or with result2profile --mask-profile 0",
)
MAX_REMEMBERED_IDS = 1 << 22


class SeenIds:
    """Hashes of the first few million ids, so that memory has a bound."""

    def __init__(self) -> None:
        self.slots, self.count = np.zeros(1 << 11, np.int64), 0

    def report_duplicates(self, ids: list[str] | range, notices: Notices) -> None:
        if isinstance(ids, range):
            return
        if add := self.count + len(ids) <= MAX_REMEMBERED_IDS:
            self.count += len(ids)
            while 2 * self.count > len(self.slots):
                kept = self.slots.compress(self.slots != 0)
                self.slots = np.zeros(4 * len(self.slots), np.int64)
                _scan.find_repeats(kept, self.slots, True)
        found = np.flatnonzero(_scan.find_repeats(_scan.hash_each(ids), self.slots, add))
        notices.add(DUPLICATE, (ids[index] for index in found), len(found))


def _is_masked(profile: Profile) -> bool:
    """An unknown letter may have a row of zeros in any case."""
    if bytes(20) not in profile.scores:
        return False
    return any(profile.letters[row] in COLUMNS for row in np.flatnonzero(~profile.matrix().any(1)))


class Origins:
    """Reports the profiles whose source or units are not those of the first, or that are masked."""

    def __init__(self) -> None:
        self.source: str | None = None
        self.scale: float | None = None

    def report(self, profile: Profile, notices: Notices) -> None:
        if profile.oddity:
            notices.add(profile.oddity, [profile.id])
        if profile.source == "mmseqs" and _is_masked(profile):
            notices.add(ZERO_ROWS, [profile.id])
        if profile.source != self.source and profile.source != "blosum62":
            self.source = self.source or profile.source
            if profile.source != self.source:
                text = f"from {profile.source} in a set that starts with {self.source}"
                oddity = Oddity("mixed", f"{text}; mixed sources are not interchangeable")
                notices.add(oddity, [profile.id])
        if profile.scale and profile.scale != self.scale:
            self.scale = self.scale or profile.scale
            if round(profile.scale, 3) != round(self.scale, 3):
                text = f"in other units than the first, whose gapped lambda is {self.scale:.3f}"
                oddity = Oddity("units", f"{text}; the set mixes search matrices")
                notices.add(oddity, [f"{profile.id} ({profile.scale:.3f})"])
