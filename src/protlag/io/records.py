"""What the readers yield."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..batches import Sequences
from ..errors import InputError
from ..kernels import Floats, _pack
from ..notices import Oddity
from ..tables import PROFILE_COLUMNS

COLUMNS = PROFILE_COLUMNS.encode()
ONLY_KEY = Oddity(
    "keys", "named by an MMseqs2 key, for want of the queries' .lookup file (lookup=, --lookup)"
)


@dataclass(slots=True)
class Profile:
    """One profile as raw bytes, which cost less than arrays when files are many and small."""

    source: str
    letters: bytes
    scores: bytes  # 20 int8 or 20 float64 for each letter
    percentages: bytes | None = None
    has_sequence: bool = True
    name: str | None = None  # as the file gives it
    scale: float | None = None  # PSI-BLAST's gapped lambda, which follows the search matrix
    doubt: InputError | None = None  # raised unless the protein's sequence settles it
    oddity: Oddity | None = None
    path: str | None = None
    id: str = ""

    @classmethod
    def of(cls, source: str, letters: bytes, scores: Floats) -> "Profile":
        """From finite scores, which become int8 if they all can."""
        narrow = np.empty(scores.shape, np.int8)
        fits = _pack.narrow_scores([scores], narrow)
        return cls(source, letters, (narrow if fits else scores).tobytes())

    def matrix(self) -> NDArray[Any]:
        is_whole = len(self.scores) == 20 * len(self.letters)
        return np.frombuffer(self.scores, np.int8 if is_whole else np.float64).reshape(-1, 20)

    def drop_last_row(self) -> None:
        self.scores, self.letters = self.matrix()[:-1].tobytes(), self.letters[:-1]
        self.percentages = self.percentages and self.percentages[:-20]

    def reorder(self, columns: bytes) -> None:
        """Put columns that run as given into the standard order."""
        order = [columns.index(letter) for letter in COLUMNS]
        self.scores = self.matrix().take(order, axis=1).tobytes()
        if self.percentages:
            percentages = np.frombuffer(self.percentages, np.int8).reshape(-1, 20)
            self.percentages = percentages.take(order, axis=1).tobytes()


# A damaged record is yielded as its error, so that reading can go on past it.
Item = Sequences | Profile | InputError


def count_records(item: Item) -> int:
    return len(item) if isinstance(item, Sequences) else 1


def split_at_errors(batch: Sequences, errors: dict[int, InputError]) -> Iterator[Item]:
    """The batch, with the errors in the place of their records."""
    start = 0
    for index in sorted(errors):
        if start < index:
            yield batch[start:index]
        yield errors[index]
        start = index + 1
    if start < len(batch):
        yield batch[start:] if start else batch
