"""For each descriptor that can be explained, how its weighted sums fall to positions."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .. import descriptors as d
from ..batches import Batch, Profiles, Sequences
from ..core.definition import Definition, default_of
from ..descriptors.composition import _strand_columns
from ..descriptors.normalization import normalized
from ..descriptors.parts import OfParts
from ..errors import ParameterError
from ..kernels import Floats, Integers, Job, Scaling, Statistic
from ..tables import PROTEIN, Alphabet, Scale, kernel_scales, matrix_values


class Part(NamedTuple):
    """One descriptor's part of a score, for some records."""

    job: Job
    values: Floats  # its features, with 0 for those that are undefined
    weights: Floats  # as `term_weights` gives them: a row for each record, or one for all
    out: Floats  # a value for each position, to add to


def _residues(descriptor: d.AAC, batch: Sequences, part: Part) -> None:
    _counted(descriptor, (0,), part.weights, batch, part)


def _words(descriptor: d.Kmer, batch: Sequences, part: Part) -> None:
    _counted(descriptor, range(descriptor.k), part.weights, batch, part)


def _spaced_pairs(descriptor: d.CKSAAP, batch: Sequences, part: Part) -> None:
    for lag, weights in enumerate(np.hsplit(part.weights, descriptor.lag), 1):
        _counted(descriptor, (0, lag), weights, batch, part)


def _counted(
    descriptor: d.AAC | d.Kmer | d.CKSAAP,
    places: Sequence[int],
    weights: Floats,
    batch: Sequences,
    part: Part,
) -> None:
    part.job.kernels.word_shares(
        part.job, batch.letters, descriptor.coding, places, weights, part.out, not descriptor.counts
    )


def _coupling(descriptor: d.SOCN, batch: Sequences, part: Part) -> None:
    squares = matrix_values(descriptor.matrix, 2)
    part.job.kernels.lookup_shares(
        part.job, batch.letters, PROTEIN.coding(), squares, part.weights, part.out, mean=False
    )


def _frequencies(alphabet: Alphabet, k: int, weight: float, batch: Sequences, part: Part) -> Floats:
    """Share the first part of Chou's vector, and return the weights of the bare lag terms."""
    count = len(alphabet.letters) ** k
    # Frequencies add up to 1, so their columns add up to the inverse of the denominator. So does
    # 1 less the lag terms, but with fewer digits.
    inverse = part.values[:, :count].sum(axis=1)
    wordless = inverse == 0
    inverse[wordless] = 1 - part.values[wordless].sum(axis=1)
    weights = part.weights * inverse[:, None]
    part.job.kernels.word_shares(
        part.job, batch.letters, alphabet.coding(), range(k), weights[:, :count], part.out
    )
    return weight * weights[:, count:]


def _distances(descriptor: d.DistancePseAAC, batch: Sequences, part: Part) -> None:
    weights = _frequencies(PROTEIN, 1, descriptor.weight, batch, part)
    squares = matrix_values(descriptor.matrix, 2)
    part.job.kernels.lookup_shares(
        part.job, batch.letters, PROTEIN.coding(), squares, weights, part.out, descriptor.averaged
    )


def _parallel(descriptor: d.PseAAC, batch: Sequences, part: Part) -> None:
    weights = _frequencies(PROTEIN, 1, descriptor.weight, batch, part)
    table = _mean_squared_differences(descriptor.properties, PROTEIN, 1)
    part.job.kernels.lookup_shares(
        part.job, batch.letters, PROTEIN.coding(), table, weights, part.out
    )


def _series(descriptor: d.AmphiphilicPseAAC, batch: Sequences, part: Part) -> None:
    weights = _frequencies(PROTEIN, 1, descriptor.weight, batch, part)
    values = _property_values(descriptor.properties, PROTEIN, 1)
    part.job.kernels.product_shares(
        part.job, batch.letters, PROTEIN.coding(), values, weights, part.out
    )


def _nucleotides(descriptor: d.PseKNC, batch: Sequences, part: Part) -> None:
    alphabet, word = descriptor.symbols, descriptor.word or 2
    weights = _frequencies(alphabet, descriptor.k, descriptor.weight, batch, part)
    kernel: Callable[..., None]
    if descriptor.mode == "parallel":
        table = _mean_squared_differences(descriptor.properties, alphabet, word)
        kernel, terms = part.job.kernels.lookup_shares, table[None]
    else:
        table = _property_values(descriptor.properties, alphabet, word)
        kernel, terms = part.job.kernels.product_shares, table[:, :, None] * table[:, None]
    # Two words that overlap are one longer word, in which each position counts once.
    for lag in range(1, min(word, descriptor.lag + 1)):
        longer = np.arange(4 ** (word + lag))
        own = weights[:, (lag - 1) * len(terms) : lag * len(terms)]
        by_word = np.dot(own, terms[:, longer // 4**lag, longer % 4**word])
        part.job.kernels.word_shares(
            part.job, batch.letters, alphabet.coding(), range(word + lag), by_word, part.out
        )
        own[:] = 0
    kernel(part.job, batch.letters, alphabet.coding(word), table, weights, part.out)


@lru_cache(maxsize=16)
def _property_values(properties: tuple[str | Scale, ...], alphabet: Alphabet, word: int) -> Floats:
    levels, terms = kernel_scales(properties, alphabet, word)
    return (levels - terms[:, :1]) * terms[:, 1:2]


@lru_cache(maxsize=16)
def _mean_squared_differences(
    properties: tuple[str | Scale, ...], alphabet: Alphabet, word: int
) -> Floats:
    values = _property_values(properties, alphabet, word)
    return ((values[:, :, None] - values[:, None]) ** 2).mean(axis=0)


def _products(descriptor: d.PSSMDT | d.PSSMSDT | d.PSSMDDT, batch: Profiles, part: Part) -> None:
    scores, scaling, lookup = normalized(batch.scores, descriptor.normalize)
    part.job.kernels.profile_shares(
        part.job, scores, descriptor.lag, part.weights, part.out, Statistic.PRODUCT, scaling, lookup
    )


def _pseudo_profile(descriptor: d.PsePSSM, batch: Profiles, part: Part) -> None:
    how = Statistic.SQUARED_DIFFERENCE, Scaling.ZSCORE
    part.job.kernels.profile_shares(
        part.job, batch.scores, descriptor.lag, part.weights, part.out, *how, means=True
    )


def _positions(batch: Batch[Any], shifts: Integers) -> tuple[Integers, Integers]:
    """For each position, its record and its place there, counting from that record's shift."""
    owners = np.repeat(np.arange(len(batch)), batch.lengths)
    return owners, np.arange(len(owners)) + (shifts - batch.offsets[:-1])[owners]


def _codes(descriptor: d.Positional, batch: Batch[Any], part: Part) -> None:
    values, weights = map(descriptor.by_position, (part.values, part.weights))
    terms = np.einsum("...c,...c->...", values, weights) / descriptor.word
    shares = np.zeros((len(batch), descriptor.length))
    for letter in range(descriptor.word):
        shares[:, letter : letter + terms.shape[1]] += terms
    part.out[:] += shares[_positions(batch, descriptor.shifts(batch))]


def _windows(descriptor: d.EAAC, batch: Sequences, part: Part) -> None:
    weights = descriptor.by_position(part.weights) / descriptor.window
    by_letter = np.zeros((len(weights), descriptor.length, weights.shape[2] + 1))  # and a mask
    for letter in range(descriptor.window):
        by_letter[:, letter : letter + weights.shape[1], :-1] += weights
    owners, places = _positions(batch, descriptor.shifts(batch))
    codes = np.frombuffer(descriptor.coding.classes, np.uint8)[batch.letters & 31]
    part.out[:] += by_letter[owners % len(weights), places, codes]


def _parts(descriptor: OfParts, batch: Batch[Any], part: Part) -> None:
    inner, width = descriptor.descriptor, descriptor.descriptor.width
    for index, (records, starts) in enumerate(descriptor.cuts(batch)):
        columns, job = slice(index * width, (index + 1) * width), part.job
        weights, out = term_weights(inner, part.weights[:, columns]), np.zeros(len(records.letters))
        own = Part(job._replace(offsets=records.offsets), part.values[:, columns], weights, out)
        rule_for(inner)(inner, records, own)
        part.out[_positions(records, batch.offsets[:-1] + starts)[1]] += out


Rule = Callable[[Any, Any, Part], None]
# Each rule, and the parameters that it heeds. A subclass may compute anything, so it has none.
RULES: dict[type[Definition], tuple[Rule, str]] = {
    d.AAC: (_residues, "groups counts"),
    d.AmphiphilicPseAAC: (_series, "lag weight properties"),
    d.CKSAAP: (_spaced_pairs, "lag alphabet groups counts"),
    d.DistancePseAAC: (_distances, "lag weight matrix"),
    d.EAAC: (_windows, "length window align alphabet groups"),
    d.Kmer: (_words, "k alphabet reverse_complement groups counts mismatches"),
    d.Positional: (_codes, "length code align alphabet word groups"),
    d.PseAAC: (_parallel, "lag weight properties"),
    d.PseKNC: (_nucleotides, "k lag weight mode properties alphabet word"),
    d.PsePSSM: (_pseudo_profile, "lag"),
    d.PSSMDDT: (_products, "lag normalize"),
    d.PSSMDT: (_products, "lag normalize"),
    d.PSSMSDT: (_products, "lag normalize"),
    d.QSO: (_distances, "lag weight matrix"),
    d.Region: (_parts, "descriptor first last skip_first skip_last"),
    d.SOCN: (_coupling, "lag matrix"),
    d.Split: (_parts, "descriptor parts"),
}


def rule_for(descriptor: Definition) -> Rule:
    if type(descriptor) not in RULES:
        named = f"{type(descriptor).__name__} ({descriptor.name})"
        known = ", ".join(sorted(kind.name for kind in RULES))
        raise ParameterError(f"{named} cannot be explained; these can: {known}")
    rule, heeded = RULES[type(descriptor)]
    for field in dataclasses.fields(descriptor):
        value = getattr(descriptor, field.name)
        if field.name not in heeded.split() and value != default_of(field):
            cause = f"{descriptor.name} cannot be explained with {field.name}={value!r}"
            raise ParameterError(f"{cause}, but it can without")
    if isinstance(descriptor, OfParts):
        rule_for(descriptor.descriptor)
    return rule


def term_weights(descriptor: Definition, weights: Floats) -> Floats:
    """The weights of columns, as those of every word or every cell."""
    if isinstance(descriptor, d.PSSMDDT):
        cells = np.zeros((len(weights), descriptor.lag, 400))
        cells[:, :, np.arange(400) % 21 > 0] = weights.reshape(len(weights), -1, 380)
        return cells.reshape(len(weights), -1)
    if isinstance(descriptor, d.Kmer):
        if descriptor.reverse_complement:
            weights = weights.take(_strand_columns(descriptor.k), axis=1)
        if descriptor.mismatches:
            return _sum_neighbours(descriptor, weights)
    return weights


def _sum_neighbours(descriptor: d.Kmer, weights: Floats) -> Floats:
    """Level m has, for each word, the total weight of those that differ in m places so far."""
    levels = np.zeros((descriptor.mismatches + 1, *weights.shape))
    levels[0], radix = weights, descriptor.coding.radix
    for place in range(descriptor.k):
        by_letter = levels.reshape(len(levels), -1, radix, radix**place)
        by_letter[1:] += np.einsum("mias->mis", by_letter[:-1])[:, :, None] - by_letter[:-1]
    return levels.sum(axis=0)
