"""Counts of words: k-mers, spaced pairs and conjoint triads."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ...batches import Sequences
from ...core.labels import Labels
from ...core.parameters import integer, true_or_false
from ...descriptors import ConjointTriad
from ...errors import ParameterError
from ...kernels import Coding, Floats, Job
from ...kernels._decimals import round_exactly
from ...tables import group_coding, read_numbers
from .base import ALPHABETICAL, RESIDUES, SequenceConvention

NAMED_ORDERS = {
    "alphabetically": ALPHABETICAL,
    "polarity": "DENKRQHSGTAPYVMCWIFL",
    "sideChainVolume": "GASDPCTNEVHQILMKRFYW",
}


def residue_order(name: str, given: Any) -> str:
    letters = NAMED_ORDERS.get(str(given), str(given).upper())
    if sorted(letters) != list(ALPHABETICAL):
        choices = ", ".join(NAMED_ORDERS)
        raise ParameterError(f"{name} must be {choices} or each residue once, not {given!r}")
    return letters


class Words(SequenceConvention):
    """Composition of residues or of overlapping words."""

    size: ClassVar[int] = 1
    gaps: ClassVar[range] = range(1)  # a block of columns for each
    template: ClassVar[str] = "{word}"  # may also use {gap}
    letter: ClassVar[str] = "{}"  # how a word spells each of its letters
    separator: ClassVar[str] = ""
    first_fastest: ClassVar[bool] = False
    relative: ClassVar[bool] = True
    factor: ClassVar[int] = 1
    decimals: ClassVar[int | None] = None

    @property
    def spellings(self) -> str:
        return self.order

    @property
    def reach(self) -> int:
        return (self.size - 1) * (self.gaps[-1] + 1) + 1

    @property
    def cost(self) -> int:
        return 16 * self.size * len(self.gaps)

    @cached_property
    def width(self) -> int:
        return len(self.gaps) * self.coding.radix**self.size

    def labels(self) -> list[str]:
        letters = list(map(self.letter.format, self.spellings))
        step = -1 if self.first_fastest else 1
        words = [self.separator.join(word[::step]) for word in product(letters, repeat=self.size)]
        return [self.template.format(word=word, gap=gap) for gap in self.gaps for word in words]

    @cached_property
    def _columns(self) -> NDArray[np.int32] | None:
        if not self.first_fastest:
            return None
        words = np.arange(self.coding.radix**self.size, dtype=np.int32)
        return words.reshape((self.coding.radix,) * self.size).T.ravel()

    def blocks(self, out: Floats) -> Iterator[tuple[range, Floats]]:
        """For each gap, the places of a word's letters and the columns of its counts."""
        width = self.coding.radix**self.size
        for index, gap in enumerate(self.gaps):
            places = range(0, self.size * (gap + 1), gap + 1)
            yield places, out[:, index * width : (index + 1) * width]

    def count(self, batch: Sequences, out: Floats, job: Job) -> None:
        for places, block in self.blocks(out):
            job.kernels.word_counts(
                job, batch.letters, self.coding, places, block, self.relative, self._columns
            )

    def fill(self, batch: Sequences, out: Floats, job: Job) -> None:
        self.count(batch, out, job)
        if self.factor != 1:
            out *= self.factor
        if self.decimals is not None:
            round_exactly(out, self.decimals)


class Kmers(Words):
    """Composition of overlapping words."""

    k: int = 2

    checks = {"k": integer(1, 5)}
    size = property(lambda self: self.k)


class SeparateWords(Words):
    """Composition of residues, or of words whose matches may not overlap."""

    def count(self, batch: Sequences, out: Floats, job: Job) -> None:
        text = batch.letters.tobytes()
        if self.size == 1 and not text.translate(None, RESIDUES):
            job.kernels.word_counts(job, batch.letters, self.coding, (0,), out)
            return
        job.kernels.word_counts(job, batch.letters, self.coding, range(self.size), out, False)
        if self.size > 1:
            self._recount_repeats(batch, text, out)
        if self.relative:  # unknown letters count in the length
            out /= np.maximum(batch.lengths - (self.size - 1), 1)[:, None]

    def _recount_repeats(self, batch: Sequences, text: bytes, out: Floats) -> None:
        """Two matches of a word overlap only in AAA or, for three letters, in AAAA or ABABA."""
        again = batch.letters[self.size - 1 :] == batch.letters[: 1 - self.size]
        found = again[1:] & again[:-1]
        starts = found.nonzero()[0]
        if len(starts):
            owners = batch.offsets.searchsorted(starts, "right") - 1
            words = (text[start : start + self.size] for start in starts.tolist())
            bounds, columns = batch.offsets.tolist(), self._column_of
            for record, word in set(zip(owners.tolist(), words, strict=True)):
                if word in columns:
                    out[record, columns[word]] = text.count(word, *bounds[record : record + 2])

    @cached_property
    def _column_of(self) -> dict[bytes, int]:
        return {word.encode(): column for column, word in enumerate(self.keys)}


class OrderedWords(Words):
    """Composition of residues or of overlapping words."""

    order: str = ALPHABETICAL  # type: ignore[misc]

    checks = {"order": residue_order}


class CountableWords(Words):
    """Composition of residues or of overlapping words."""

    relative: bool = True  # type: ignore[misc]

    checks = {"relative": true_or_false}


class CountsFromZero(CountableWords):
    """Composition of residues or of overlapping words."""

    # A count of nothing is 0, but its share is undefined.
    zeros_from = property(lambda self: None if self.relative else 0)


class SpacedPairs(Words):
    """Composition of spaced pairs, with up to `gap` residues between the two."""

    gap: int = 5

    checks = {"gap": integer(0)}
    size = 2
    gaps = property(lambda self: range(self.gap + 1))


class OrderedPairs(OrderedWords, SpacedPairs):
    """Composition of spaced pairs, with up to `gap` residues between the two."""


class CountablePairs(CountableWords, SpacedPairs):
    """Composition of spaced pairs, with up to `gap` residues between the two."""


class PairsAtOneGap(SpacedPairs):
    """Counts of pairs with exactly `gap` residues between the two."""

    relative = False
    gaps = property(lambda self: range(self.gap, self.gap + 1))

    def labels(self) -> list[str]:
        return list(Labels("{}" + "." * self.gap + "{}", self.order, self.order))


class Deviations(OrderedWords):
    """Dipeptide deviation from the expected mean."""

    size = 2

    @cached_property
    def _expected(self) -> Floats:
        codons = np.take(
            read_numbers("codons")["codons"], list(map(ALPHABETICAL.index, self.order))
        )
        return np.outer(codons / 61, codons / 61).ravel()

    def count(self, batch: Sequences, out: Floats, job: Job) -> None:
        """In the tools' steps. The core's kernel is faster, but its last digits differ."""
        pairs, mean = np.empty((len(out), 1), np.int64), self._expected
        job.kernels.word_counts(job, batch.letters, self.coding, (0, 1), out, totals=pairs[:, 0])
        spreads = np.sqrt(mean * (1 - mean) / np.maximum(pairs, 1))
        np.divide(out - mean, spreads, out=out, where=pairs > 0)


class Triads(Words):
    """Conjoint triads."""

    size = 3
    relative = False
    spellings = "1234567"
    rescaled: ClassVar[bool] = True  # to (count - least) / greatest

    @cached_property
    def coding(self) -> Coding:
        return group_coding(ConjointTriad.classes)

    def count(self, batch: Sequences, out: Floats, job: Job) -> None:
        super().count(batch, out, job)
        for _, block in self.blocks(out) if self.rescaled else ():
            job.kernels.rescale_counts(job, block)


class SpacedTriads(Triads, SpacedPairs):
    """Conjoint triads, with up to `gap` residues between each two of the three."""

    gap: int = 0

    unspaced_template: ClassVar[str] = ""  # for gap 0, if the columns then have other names

    def labels(self) -> list[str]:
        if self.unspaced_template and not self.gap:
            return list(Labels(self.unspaced_template, *[self.spellings] * 3))
        return super().labels()
