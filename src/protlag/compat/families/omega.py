"""The families that only iFeatureOmega has."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations_with_replacement, product
from typing import ClassVar

import numpy as np

from ... import descriptors
from ...batches import Sequences
from ...core.labels import Labels, lags
from ...core.parameters import integer, not_negative, one_of, true_or_false
from ...descriptors.channels import channel_outermost, each_with_itself
from ...errors import ParameterError
from ...kernels import Floats, Job, Statistic
from ...tables import ALPHABETS, DNA, Scale, group_coding, read_numbers
from ...tables.groups import as_groups, group_members
from ...tables.scale_names import COLLECTIONS, Table
from . import pse_in_one
from .base import OverCore, SequenceConvention
from .positions import InPlaces


class DistancePairs(pse_in_one.DistancePairs):
    """Frequencies of groups, then of their pairs at each distance."""

    lag: int = 0
    groups: str = "cp20"

    deletes_unknown = True
    decimals = None

    def blocks(self) -> Iterator[tuple[tuple[str, ...], int]]:
        return ((tuple(sorted(self.members, key=min)), lag) for lag in range(self.lag + 1))

    def labels(self) -> Labels:
        names = sorted(map(min, self.members))
        return Labels("{}", names) + Labels("{1}{2}.distance{0}", lags(self.lag), names, names)


def _reduced_alphabet(name: str, given: object) -> object:
    if not str(given).lower().startswith("psekraac"):
        raise ParameterError(f"{name} must be psekraacTYPE-SIZE, not {given!r}")
    return as_groups(given)


class ReducedTuples(SequenceConvention):
    """PseKRAAC: counts of tuples of groups. A g-gap is a stride, not a gap within the tuple."""

    groups: str = "psekraac1-2"
    k: int = 2
    model: str = "g-gap"
    gap: int = 2
    lag: int = 3

    checks = {
        "groups": _reduced_alphabet,
        "k": integer(1, 3),
        "model": one_of("g-gap", "lambda-correlation"),
        "gap": integer(0),
        "lag": integer(0),
    }
    deletes_unknown = True
    reach = 0
    cost = 256

    def labels(self) -> Labels:
        end = f"gap{self.gap}" if self.model == "g-gap" else f"LC{self.lag}"
        family, size = self.groups.removeprefix("psekraac").upper().split("-")
        start = "tpye10" if (family, self.model) == ("10", "g-gap") else f"type{family}"
        return Labels(f"{start}_{'T1.G.{}_' * self.k}{end}", *[lags(int(size))] * self.k)

    def fill(self, batch: Sequences, out: Floats, job: Job) -> None:
        coding = group_coding(group_members(self.groups))
        stride, step = (self.gap + 1, 1) if self.model == "g-gap" else (1, self.lag)
        counts = np.maximum(batch.lengths - (self.k - 1) * step + stride - 1, 0) // stride
        cells = np.repeat(np.arange(len(out)), counts)
        starts = (batch.offsets[:-1] - (counts.cumsum() - counts) * stride)[cells]
        starts += stride * np.arange(len(cells))
        groups = np.frombuffer(coding.classes, np.uint8)[batch.letters & 31]
        for place in range(self.k):
            cells = cells * coding.radix + groups[starts + place * step]
        out[:] = np.bincount(cells, minlength=out.size).reshape(out.shape)


class Kmers(OverCore):
    """Composition of overlapping words."""

    k: int = 3
    counts: bool = False

    checks = {"k": integer(1, 100), "counts": true_or_false}
    wraps = descriptors.Kmer


class Mismatches(OverCore):
    """Counts of words, with mismatches."""

    k: int = 3
    mismatches: int = 1

    checks = {"k": integer(1, 100), "mismatches": integer(0, 100)}
    wraps = descriptors.Kmer
    fixed = {"alphabet": "dna", "counts": True}


class Subsequences(OverCore):
    """The subsequence profile."""

    k: int = 3
    decay: float = 0.0

    checks = {"k": integer(2, 100), "decay": not_negative}
    wraps = descriptors.Subsequence
    fixed = {"alphabet": "dna"}


class ZCurve(OverCore):
    """The Z-curve."""

    k: int = 2
    phased: bool = False

    checks = {"k": integer(1, 3), "phased": true_or_false}
    wraps = descriptors.ZCurve

    def labels(self) -> list[str]:
        places = product(DNA.words(self.k - 1), "123" if self.phased else [""], "xyz")
        return [f"{f'{phase}_{word}'.strip('_')}.{axis}" for word, phase, axis in places]


class MutualInformation(SequenceConvention):
    """Multivariate mutual information of neighbouring bases, in any order."""

    symbols = DNA
    deletes_unknown = True
    reach = 3
    working_width = 256

    def labels(self) -> list[str]:
        return ["".join(w) for size in (2, 3) for w in combinations_with_replacement("ACGT", size)]

    def fill(self, batch: Sequences, out: Floats, job: Job) -> None:
        f: dict[str, Floats] = {}
        for size in (1, 2, 3):
            counts = np.empty((len(out), 4**size))
            job.kernels.word_counts(job, batch.letters, DNA.coding(), range(size), counts)
            for word, shares in zip(DNA.words(size), counts.T, strict=True):
                key = "".join(sorted(word))
                f[key] = f[key] + shares if key in f else shares
        for column, (a, b, *rest) in enumerate(map(tuple, self.keys)):
            out[:, column] = f[a] * f[b] * _entropy_term(f[a + b], f[a] * f[b])
            for c in rest:
                out[:, column] += _entropy_term(f[a + c], f[c])
                out[:, column] -= _entropy_term(f[a + b + c], f[b + c])


def _entropy_term(share: Floats, given: Floats) -> Floats:
    """r log r of the ratio, or 0 where either part is."""
    ratio = np.divide(share, given, out=np.ones_like(share), where=share * given != 0)
    return ratio * np.log(ratio)


class WithProperties(pse_in_one.WithProperties):
    """`properties` takes the tool's spellings, and keeps their order. Values are used as stored."""

    lag: int = 3
    alphabet: str = "dna"
    word: int = 2

    checks = {"alphabet": pse_in_one.nucleic_acid, "word": one_of(2, 3)}
    usual: ClassVar[dict[tuple[str, int], tuple[str, ...]]] = {
        ("dna", 2): ("Twist", "Tilt", "Roll", "Shift", "Slide", "Rise"),
        ("dna", 3): ("Dnase I", "Bendability (DNAse)"),
        ("rna", 2): tuple(
            f"{n} (RNA)" for n in ("Rise", "Roll", "Shift", "Slide", "Tilt", "Twist")
        ),
    }
    deletes_unknown = True
    decimals = None

    @property
    def table(self) -> Table:
        return read_numbers(COLLECTIONS[ALPHABETS[self.alphabet], self.word])

    def validate(self) -> None:
        if (self.alphabet, self.word) not in self.usual:
            raise ParameterError("iFeatureOmega has no properties of RNA trinucleotides")
        given = self.properties or self.usual[self.alphabet, self.word]
        names = tuple(self.table) if given == "all" else (given,) if type(given) is str else given
        if not set(names) <= self.table.keys() or len(set(names)) < len(names):
            raise ParameterError(f"properties takes all, or once each of {', '.join(self.table)}")
        self._keep("properties", tuple(names))


class Correlation(WithProperties):
    """An autocorrelation of the properties of di- or trinucleotides."""

    statistic: ClassVar[Statistic]

    def labels(self) -> Labels:
        return Labels("{}.lag{}", self.properties, lags(self.lag))

    def unrounded(self, batch: Sequences, out: Floats, job: Job) -> None:
        channels = each_with_itself(len(self.properties))
        self.multiply(batch, channels, self.statistic, channel_outermost(out, len(channels)), job)


class MoreauBroto(Correlation):
    """Normalised Moreau-Broto autocorrelation of di- or trinucleotides."""

    statistic = Statistic.PRODUCT

    def tracks(self) -> Floats:
        values = super().tracks()
        return (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, keepdims=True)


class OverEarlierVariance(MoreauBroto):
    """Moran or Geary autocorrelation, with the squares of only the first N - lag deviations."""

    @property
    def working_width(self) -> int:  # type: ignore[override]
        return 8 * self.cost

    def tracks(self) -> Floats:
        values = super().tracks()
        return np.vstack([values, values**2, np.ones_like(values[0])])

    def unrounded(self, batch: Sequences, out: Floats, job: Job) -> None:
        super().unrounded(batch, out, job)
        count, words = len(self.properties), batch.lengths[:, None, None] - self.word + 1
        with_ones = np.column_stack([np.arange(2 * count), np.full(2 * count, 2 * count)])
        earlier = self.means(batch, with_ones, Statistic.PRODUCT, job)
        means = np.empty((len(out), count))
        self._scale_means.compute(batch, means, job)
        squares = earlier[:, count:] + means[:, :, None] ** 2
        spreads = squares - 2 * means[:, :, None] * earlier[:, :count]
        # Nearer to 0, the subtraction would lose digits that the tool keeps.
        spreads = pse_in_one.where_defined(spreads, spreads <= 1e-5 * squares, job)
        factors = words if self.statistic == Statistic.COVARIANCE else (words - 1) / 2
        pairs = np.maximum(words - lags(self.lag), 1)
        out *= (factors / pairs / spreads).reshape(out.shape)

    @cached_property
    def _scale_means(self) -> descriptors.ScaleMeans:
        scales = dict(zip(self.properties, self.tracks().tolist(), strict=False))
        return descriptors.ScaleMeans(scales, self.alphabet, self.word)


class Pseudo(WithProperties, pse_in_one.Pseudo):
    """Pseudo nucleotide composition."""

    weight: float = 0.05

    def labels(self) -> Labels:
        terms = self.lag * (len(self.properties) if self.in_series else 1)
        return Labels("{}" * self.size, *["ACGT"] * self.size) + Labels("lamada_{}", lags(terms))


class PseudoKmers(Pseudo):
    """Pseudo k-tuple nucleotide composition."""

    k: int = 3

    checks = {"k": integer(1, 100)}


class WeightedWords(WithProperties):
    """The frequency of each di- or trinucleotide, times each of its properties."""

    lag: ClassVar[int] = 0  # type: ignore[misc]

    checks = {"lag": one_of(0)}
    working_width = 64

    def labels(self) -> Labels | list[str]:
        return Labels("{1}_{0}", self.properties, DNA.words(self.word))

    def unrounded(self, batch: Sequences, out: Floats, job: Job) -> None:
        shares = np.empty((len(out), 4**self.word))
        job.kernels.word_counts(job, batch.letters, DNA.coding(), range(self.word), shares)
        out[:] = (shares[:, None] * self.tracks()).reshape(out.shape)


class WordsInPlaces(InPlaces, WeightedWords):
    """The properties of the word at each position. Values, unlike names, run by property."""

    template = "{channel}_pos{position}"
    deletes_unknown = False

    @cached_property
    def core(self) -> descriptors.Positional:
        scales = [Scale(name, self.table[name]) for name in self.properties]
        return descriptors.Positional(self.length, scales, alphabet=self.alphabet, word=self.word)

    def fill(self, batch: Sequences, out: Floats, job: Job) -> None:
        super().fill(batch, out, job)
        out[:] = self.core.by_position(out).swapaxes(1, 2).reshape(out.shape)
