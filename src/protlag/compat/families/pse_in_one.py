"""The modes of Pse-in-One, for proteins, DNA and RNA."""

import os
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from itertools import permutations
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ... import descriptors
from ...batches import Sequences
from ...core.labels import Labels, lags
from ...core.parameters import alphabet_name, integer, not_negative, one_of, true_or_false
from ...descriptors.channels import each_with_itself, lag_outermost
from ...descriptors.composition import word_labels
from ...errors import ParameterError
from ...kernels import UNDEFINED, Floats, Integers, Job, Scales, Statistic, prepare_scales
from ...kernels._decimals import find_near_ties, round_exactly
from ...tables import ALPHABETS, PROTEIN, Alphabet, group_coding, read_numbers
from ...tables.groups import named_groups
from ...tables.scale_names import Table, builtin_scales, collection, plain_name
from .base import OverCore, SequenceConvention
from .ties import total

OWN_TABLES = os.path.join(os.path.dirname(os.path.dirname(__file__)), "conventions")
nucleic_acid = one_of("dna", "rna")


class Mode(SequenceConvention):
    """A family gives `unrounded` in place of `fill`."""

    decimals: ClassVar[int | None] = 8

    @property
    def symbols(self) -> Alphabet:
        return ALPHABETS[getattr(self, "alphabet", "protein")]

    def unrounded(self, batch: Sequences, out: Floats, job: Job) -> None:
        raise NotImplementedError

    def fill(self, batch: Sequences, out: Floats, job: Job) -> None:
        self.unrounded(batch, out, job)
        if self.decimals is not None:
            # Python 2 rounds an exact tie, which is an odd multiple of this step, away from zero.
            steps = out * 2.0**self.decimals
            out[np.abs(steps - np.rint(steps)) == 0.5] *= 1 + 2.0**-52
            round_exactly(out, self.decimals)


class LikeCore(Mode, OverCore):
    """A mode that differs from a descriptor of the core only in its defaults and its rounding."""

    k: int = 3
    alphabet: str = "dna"

    checks = {"k": integer(1, 100), "alphabet": alphabet_name}

    @cached_property
    def width(self) -> int:
        return self.core.width

    def unrounded(self, batch: Sequences, out: Floats, job: Job) -> None:
        self.core.compute(batch, out, job)


class Kmers(LikeCore):
    """Frequencies of overlapping words."""

    k: int = 2
    reverse_complement: bool = False

    checks = {"reverse_complement": true_or_false}

    @cached_property
    def core(self) -> descriptors.SequenceDescriptor:
        return descriptors.Kmer(
            k=self.k, alphabet=self.alphabet, reverse_complement=self.reverse_complement
        )


class Mismatches(LikeCore):
    """Counts of words with one mismatch, however many are asked for."""

    mismatches: int = 1

    checks = {"mismatches": integer(1, 100)}
    decimals = None

    @cached_property
    def core(self) -> descriptors.SequenceDescriptor:
        return descriptors.Kmer(k=self.k, alphabet=self.alphabet, counts=True, mismatches=1)


class Subsequences(LikeCore):
    """Weighted counts of words with gaps."""

    decay: float = 1.0

    decimals = 4

    @cached_property
    def core(self) -> descriptors.SequenceDescriptor:
        return descriptors.Subsequence(k=self.k, decay=self.decay, alphabet=self.alphabet)


class DistanceResidues(Mode):
    """Counts of residues, then of pairs at each distance."""

    lag: int = 3

    checks = {"lag": integer(1)}
    relative: ClassVar[bool] = False
    decimals: ClassVar[int | None] = None

    @property
    def cost(self) -> int:
        return 32 * self.lag

    def blocks(self) -> Iterator[tuple[tuple[str, ...], int]]:
        """The groups and the lag of each block of columns. Lag 0 counts single groups."""
        return ((tuple(PROTEIN.letters), lag) for lag in range(self.lag + 1))

    def labels(self) -> Labels:
        first, *rest = (
            Labels(f"{{}}.{{}}.lag{lag}", groups, groups) if lag else Labels("{}", groups)
            for groups, lag in self.blocks()
        )
        return sum(rest, first)

    def unrounded(self, batch: Sequences, out: Floats, job: Job) -> None:
        for groups, lag in self.blocks():
            places = (0, lag) if lag else (0,)
            block, out = np.split(out, [len(groups) ** len(places)], axis=1)
            coding = group_coding(groups)
            job.kernels.word_counts(job, batch.letters, coding, places, block, self.relative)


class DistancePairs(DistanceResidues):
    """Frequencies of pairs of groups, the furthest first, then of the groups."""

    groups: str = "cp14"

    checks = {"lag": integer(0), "groups": one_of("cp13", "cp14", "cp19", "cp20")}
    relative = True
    decimals: ClassVar[int | None] = 3

    @cached_property
    def members(self) -> tuple[str, ...]:
        return named_groups().get(self.groups, tuple(PROTEIN.letters))

    def blocks(self) -> Iterator[tuple[tuple[str, ...], int]]:
        yield from ((tuple(sorted(self.members)), lag) for lag in reversed(lags(self.lag)))
        yield self.members, 0


@cache
def _table(alphabet: Alphabet, word: int, is_raw: bool) -> Table:
    if alphabet != PROTEIN and not is_raw:
        return collection(alphabet, word)
    rows = read_numbers(f"pse_in_one_{alphabet.name}_{word}", OWN_TABLES)
    return {plain_name(spelling): values for spelling, values in rows.items()}


class WithProperties(Mode):
    """`properties` takes names in the tool's table, or "all". They come in the table's order."""

    lag: int = 2
    properties: Any = None

    checks = {"lag": integer(1)}
    is_raw: ClassVar[bool] = False

    @property
    def span(self) -> int:
        """The letters that a property describes."""
        return getattr(self, "word", 1)

    @property
    def table(self) -> Table:
        return _table(self.symbols, self.span, self.is_raw)

    def validate(self) -> None:
        if (self.symbols.name, self.span) == ("rna", 3):
            raise ParameterError("Pse-in-One has no properties of RNA trinucleotides")
        given = self._usual() if self.properties is None else self.properties
        given = [given] if isinstance(given, str) else given
        if not isinstance(given, Collection) or not len(given):
            raise ParameterError(f"properties takes names or 'all', not {self.properties!r}")
        names = {plain_name(str(name)) for name in given}
        if unknown := sorted(names - {*self.table, "all"}):
            cause = f"{self.name} has no property {unknown[0]!r}"
            raise ParameterError(f"{cause}: give all, or any of {', '.join(self.table)}")
        self._keep("properties", tuple(name for name in self.table if names & {name, "all"}))

    def _usual(self) -> Collection[str]:
        if self.is_raw and self.span == 3:
            return "nucleosome_positioning", "dnase_i"
        return self.table if self.symbols == PROTEIN else builtin_scales(self.symbols, self.span)

    @property
    def reach(self) -> int:
        return self.lag + self.span

    @property
    def cost(self) -> int:
        return 20 + self.lag * len(self.properties)

    def tracks(self) -> Floats:
        """The values that channels number. The tool never standardises them."""
        return np.array([self.table[name] for name in self.properties])

    @cached_property
    def scales(self) -> Scales:
        return prepare_scales(self.tracks(), standardize=False)

    def multiply(
        self, batch: Sequences, channels: Integers, statistic: Statistic, out: Floats, job: Job
    ) -> None:
        coding = self.symbols.coding(self.span)
        job.kernels.scale_products(
            job, batch.letters, coding, self.scales, channels, statistic, out
        )

    def means(self, batch: Sequences, channels: Integers, statistic: Statistic, job: Job) -> Floats:
        """A statistic, as (records, channels, lags)."""
        out = np.empty((len(batch), len(channels), self.lag))
        self.multiply(batch, channels, statistic, out, job)
        return out

    def settle_ties(self, batch: Sequences, out: Floats) -> None:
        """Short decimals often end on a tie, which the order of the tool's sums decides."""
        words = self.symbols.words(self.span)
        spelling = str.maketrans({group[-1]: group[0] for group in self.symbols.spellings})
        for record, column in find_near_ties(out, self.decimals or 0):
            text = batch[record].translate(spelling)
            if set(text) <= set(self.symbols.letters) and len(text) >= self.reach:
                codes = [
                    words.index(text[i : i + self.span]) for i in range(len(text) - self.span + 1)
                ]
                out[record, column] = self.in_steps(self.tracks()[:, codes].tolist(), column)

    def in_steps(self, tracks: list[list[float]], column: int) -> float:
        """One value of a record with these tracks, added up from left to right."""
        raise NotImplementedError


class Pseudo(WithProperties):
    """Pseudo composition."""

    weight: float = 0.1

    checks = {"weight": not_negative}
    in_series: ClassVar[bool] = False

    @property
    def size(self) -> int:
        """The letters of the words whose frequencies come first."""
        return getattr(self, "k", self.span)

    @property
    def reach(self) -> int:
        return max(super().reach, self.size)

    def labels(self) -> Labels:
        words = word_labels(self.symbols, self.size)
        if self.in_series:
            return words + Labels("{1}.lag{0}", lags(self.lag), self.properties)
        return words + Labels("lag{}", lags(self.lag))

    def unrounded(self, batch: Sequences, out: Floats, job: Job) -> None:
        words = len(self.symbols.letters) ** self.size
        channels = each_with_itself(len(self.properties))
        coding, terms = self.symbols.coding(), out[:, words:]
        job.kernels.word_counts(job, batch.letters, coding, range(self.size), out[:, :words])
        if self.in_series:
            terms = lag_outermost(terms, len(channels))
            self.multiply(batch, channels, Statistic.PRODUCT, terms, job)
        else:
            self.multiply(batch, channels, Statistic.SQUARED_DIFFERENCE, terms[:, None], job)
        # A negative denominator is used as it is.
        out[:, words:] *= self.weight
        denominators = 1 + np.add.accumulate(out[:, words:], axis=1)[:, -1]
        out /= where_defined(denominators, denominators == 0, job)[:, None]


class NucleotidePseudo(Pseudo):
    """Pseudo nucleotide composition."""

    alphabet: str = "dna"

    checks = {"alphabet": nucleic_acid}


class PseudoKmers(NucleotidePseudo):
    """Pseudo k-tuple nucleotide composition."""

    k: int = 3

    checks = {"k": integer(1, 100)}


def where_defined(values: Floats, is_undefined: NDArray[np.bool_], job: Job) -> Floats:
    job.flags[is_undefined.reshape(len(values), -1).any(axis=1)] |= UNDEFINED
    return np.where(is_undefined, np.nan, values)


class Covariances(WithProperties):
    """Covariances about the sum of the first N - lag values over L."""

    auto: ClassVar[bool] = True
    cross: ClassVar[bool] = True

    def validate(self) -> None:
        super().validate()
        if self.cross and len(self.properties) < 2:
            raise ParameterError("cross-covariance needs at least two properties")

    @property
    def cost(self) -> int:
        return self.width + 2 * super().cost

    @property
    def working_width(self) -> int:  # type: ignore[override]
        return 4 * self.cost

    @cached_property
    def blocks(self) -> list[Integers]:
        """The pairs of properties of each block of columns."""
        count = len(self.properties)
        others = [np.array(list(permutations(range(count), 2)))] if self.cross else []
        return [each_with_itself(count)] * self.auto + others

    def labels(self) -> Labels:
        names = self.properties
        series = (
            [names[u] if u == v else f"{names[u]}.{names[v]}" for u, v in one]
            for one in self.blocks
        )
        first, *rest = (Labels("{1}.lag{0}", lags(self.lag), one) for one in series)
        return sum(rest, first)

    def tracks(self) -> Floats:
        return np.pad(super().tracks(), ((0, 1), (0, 0)), constant_values=1)

    def unrounded(self, batch: Sequences, out: Floats, job: Job) -> None:
        # A product with the track of ones is the mean of the earlier, or of the later, values.
        count, lengths = len(self.properties), batch.lengths[:, None, None]
        with_ones = np.column_stack([np.arange(count), np.full(count, count)])
        earlier = self.means(batch, with_ones, Statistic.PRODUCT, job)
        later = self.means(batch, with_ones[:, ::-1].copy(), Statistic.PRODUCT, job)
        pairs = lengths - self.span - np.arange(self.lag)
        centres = earlier * pairs / np.maximum(lengths, 1)
        rest = out
        for channels in self.blocks:
            (u, v), (block, rest) = channels.T, np.split(rest, [len(channels) * self.lag], axis=1)
            values = self.means(batch, channels, Statistic.PRODUCT, job)
            values -= centres[:, u] * later[:, v]
            if u[0] != v[0]:  # auto-covariance centres only its first factor
                values -= centres[:, v] * (earlier - centres)[:, u]
            lag_outermost(block, len(channels))[:] = values
        self.settle_ties(batch, out)

    @cached_property
    def _terms(self) -> Integers:
        """The lag and the two properties of each column."""
        each = (np.insert(one, 0, lag, axis=1) for one in self.blocks for lag in lags(self.lag))
        return np.vstack(list(each))

    def in_steps(self, tracks: list[list[float]], column: int) -> float:
        lag, u, v = self._terms[column].tolist()
        earlier, length = tracks[u][:-lag], len(tracks[u]) + self.span - 1
        first, second = total(earlier) / length, total(tracks[v][:-lag]) / length * (u != v)
        pairs = zip(earlier, tracks[v][lag:], strict=True)
        return total((x - first) * (y - second) for x, y in pairs) / len(earlier)


class NucleotideCovariances(Covariances):
    """Covariances about the sum of the first N - lag values over L."""

    alphabet: str = "dna"

    checks = {"alphabet": nucleic_acid}


class Autocorrelation(WithProperties):
    """Autocorrelation at a single lag."""

    lag: int = 1
    alphabet: str = "dna"
    word: int = 2

    checks = {"alphabet": nucleic_acid, "word": one_of(2, 3)}
    statistic: ClassVar[Statistic]
    is_raw = True
    decimals = 3

    @property
    def working_width(self) -> int:  # type: ignore[override]
        return 4 * self.cost

    def labels(self) -> Labels:
        return Labels(f"{{}}.lag{self.lag}", self.properties)

    def unrounded(self, batch: Sequences, out: Floats, job: Job) -> None:
        channels = each_with_itself(len(self.properties))
        out[:] = self.means(batch, channels, self.statistic, job)[:, :, -1]


class MoreauBroto(Autocorrelation):
    """Normalised Moreau-Broto autocorrelation at a single lag."""

    statistic = Statistic.PRODUCT

    def unrounded(self, batch: Sequences, out: Floats, job: Job) -> None:
        super().unrounded(batch, out, job)
        self.settle_ties(batch, out)

    def in_steps(self, tracks: list[list[float]], column: int) -> float:
        later = tracks[column][self.lag :]
        return total(x * y for x, y in zip(tracks[column], later, strict=False)) / len(later)


class Geary(Autocorrelation):
    """Geary autocorrelation at a single lag, with the variance of only the first N - lag values."""

    statistic = Statistic.SQUARED_DIFFERENCE

    def tracks(self) -> Floats:
        values = super().tracks()
        return np.vstack([values, values**2, np.ones_like(values[0])])

    def unrounded(self, batch: Sequences, out: Floats, job: Job) -> None:
        super().unrounded(batch, out, job)
        count, words = len(self.properties), batch.lengths[:, None] - self.span + 1
        with_ones = np.column_stack([np.arange(2 * count), np.full(2 * count, 2 * count)])
        earlier = self.means(batch, with_ones, Statistic.PRODUCT, job)[:, :, -1]
        means = np.empty(out.shape)
        self._scale_means.compute(batch, means, job)
        squares = earlier[:, count:] + means**2
        spreads = squares - 2 * means * earlier[:, :count]
        is_paired = words > self.lag
        spreads = where_defined(spreads, (spreads <= 1e-14 * squares) & is_paired, job)
        np.divide(out * words, 2 * (words - self.lag) * spreads, out=out, where=is_paired)

    @cached_property
    def _scale_means(self) -> descriptors.ScaleMeans:
        scales = {name: self.table[name] for name in self.properties}
        return descriptors.ScaleMeans(scales, self.alphabet, self.word)
