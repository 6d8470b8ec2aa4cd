"""What parsers are, and what they give."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..batches import Profiles, Sequences
from ..errors import InputError
from ..kernels import Floats, Integers, narrow_scores
from ..limits import format_bytes
from ..report import Report, WarningKind
from ..tables import PROFILE_COLUMNS
from .files import Block, Boundary, count_lines, with_blanks

MAX_PROFILE_TEXT = 250_000_000  # bytes; PSI-BLAST writes 6 MB for titin
ZEROED = bytes(16)  # as a crash leaves a block of the disk; a database ends an entry with one NUL
ZEROED_CAUSE = "damaged: a run of NUL bytes stands in place of text"
COLUMNS = PROFILE_COLUMNS.encode()
ONLY_KEY = WarningKind(
    "keys", "named by an MMseqs2 key, for want of the queries' .lookup file (lookup=, --lookup)"
)


@lru_cache(maxsize=16)
def order_of(columns: bytes) -> Integers:
    """Where each of the standard columns is among these."""
    return np.array([columns.index(letter) for letter in COLUMNS])


@dataclass(slots=True)
class Profile:
    """One profile as raw bytes, which cost less than arrays when files are many and small."""

    source: str
    letters: bytes
    scores: bytes  # 20 int8 or 20 float64 for each letter
    percentages: bytes | None = None
    has_sequence: bool = True
    name: str | None = None  # as the file gives it
    is_key: bool = False  # the name is only the key of an MMseqs2 database
    gapped_lambda: float | None = None  # PSI-BLAST's, which follows the search matrix
    doubt: InputError | None = None  # raised unless the protein's sequence settles it
    warnings: tuple[WarningKind, ...] = ()
    path: str | None = None
    id: str = ""
    label: str | None = None  # that of its file or folder

    @classmethod
    def of(cls, source: str, letters: bytes, scores: Floats) -> "Profile":
        """From finite scores, which become int8 if they all can."""
        narrow = np.empty(scores.shape, np.int8)
        fits = narrow_scores([scores], narrow)
        return cls(source, letters, (narrow if fits else scores).tobytes())

    @classmethod
    def of_record(cls, batch: Profiles, index: int, path: str) -> "Profile":
        """One of a batch that `parse_plain` gave."""
        rows, facts = slice(*batch.offsets[index : index + 2].tolist()), batch.facts.known()
        letters, scores = batch.letters[rows].tobytes(), batch.scores[rows].tobytes()
        profile = cls(facts["source"][index], letters, scores, has_sequence=False, path=path)
        if profile.source == "psiblast" and batch.percentages is not None:
            profile.percentages, profile.has_sequence = batch.percentages[rows].tobytes(), True
            profile.gapped_lambda = float(facts["gapped_lambda"][index])
        profile.label = facts["label"][index] if "label" in facts else None
        return profile

    def matrix(self) -> NDArray[Any]:
        is_whole = len(self.scores) == 20 * len(self.letters)
        return np.frombuffer(self.scores, np.int8 if is_whole else np.float64).reshape(-1, 20)

    def drop_last_row(self) -> None:
        self.scores, self.letters = self.matrix()[:-1].tobytes(), self.letters[:-1]
        self.percentages = self.percentages and self.percentages[:-20]

    def reorder(self, columns: bytes) -> None:
        """Put columns that run as given into the standard order."""
        order = order_of(columns)
        self.scores = self.matrix().take(order, axis=1).tobytes()
        if self.percentages:
            percentages = np.frombuffer(self.percentages, np.int8).reshape(-1, 20)
            self.percentages = percentages.take(order, axis=1).tobytes()


@dataclass(frozen=True)
class TooLarge:
    """Stands for an entry that must be read in blocks, though it was grouped with small ones."""

    index: int


AnyBatch = Sequences | Profiles
# A damaged record is given as its error, so that reading can go on past it.
Item = AnyBatch | Profile | InputError | TooLarge


@dataclass(frozen=True)
class Parser:
    """How to cut one file into blocks, and a pure function from a block to its items and lines."""

    parse: Callable[[Block, Report], tuple[list[Item], int]]
    boundary: Boundary
    limit: int  # on the bytes of a record
    too_long: str
    numbers_records: bool = False  # in place of ids, from 0 in each block
    is_unmarked: bool = False  # neither header lines nor a heading say that these are records


def profile_parser(
    profiles_in: Callable[[bytes, Block], Iterable[Item]],
    boundary: Boundary,
    limit: int = MAX_PROFILE_TEXT,
) -> Parser:
    """`profiles_in` gets a block's text, with plain blanks for any no-break spaces."""

    def parse(block: Block, _: Report) -> tuple[list[Item], int]:
        text = with_blanks(bytes(block.text))
        items = list(profiles_in(text, block._replace(text=text)))
        return items, 0 if block.is_last else count_lines(text)

    too_long = f"the record here takes more than the limit of {format_bytes(limit)}"
    return Parser(parse, boundary, limit, too_long)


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
