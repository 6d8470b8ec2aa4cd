"""Shares as plain loops. Each feature is a list of terms: (its value, the positions in it)."""

from itertools import product
from statistics import fmean

from .formulas import normalized
from .generate import RESIDUES


def shares(length, features, weights):
    result = [0.0] * length
    for terms, weight in zip(features, weights, strict=True):
        for value, positions in terms:
            for position in positions:
                result[position] += weight * value / len(positions)
    return result


def scaled(features, factor):
    return [[(value * factor, positions) for value, positions in terms] for terms in features]


def averaged(terms):
    return [(value / len(terms), positions) for value, positions in terms]


def words(sequence, places, letters=RESIDUES, relative=True):
    found = {"".join(word): [] for word in product(letters, repeat=len(places))}
    for i in range(len(sequence) - places[-1]):
        word = "".join(sequence[i + place] for place in places)
        if word in found:
            found[word].append((1, {i + place for place in places}))
    total = sum(map(len, found.values())) if relative else 1
    return scaled(found.values(), 1 / max(total, 1))


def pairs(sequence, lag, term, known=RESIDUES, word=1):
    return [
        (term(a, b), {*range(i, i + word), *range(i + lag, i + lag + word)})
        for i in range(len(sequence) - lag - word + 1)
        if (a := sequence[i : i + word]) in known and (b := sequence[i + lag :][:word]) in known
    ]


def parallel(sequence, lags, scales, word=1):
    def term(a, b):
        return fmean((z[a] - z[b]) ** 2 for z in scales)

    return [averaged(pairs(sequence, lag, term, scales[0], word)) for lag in range(1, lags + 1)]


def series(sequence, lags, scales, word=1):
    return [
        averaged(pairs(sequence, lag, lambda a, b, z=z: z[a] * z[b], z, word))
        for lag in range(1, lags + 1)
        for z in scales
    ]


def distances(sequence, lags, matrix):
    def term(a, b):
        return matrix[RESIDUES.index(a)][RESIDUES.index(b)] ** 2

    return [pairs(sequence, lag, term) for lag in range(1, lags + 1)]


def pseudo(leading, taus, weight):
    denominator = 1 + weight * sum(value for terms in taus for value, _ in terms)
    return scaled(leading + scaled(taus, weight), 1 / denominator)


def cells(rows, lags, keep, term=lambda x, y: x * y):
    return [
        averaged([(term(rows[j][a], rows[j + g][b]), {j, j + g}) for j in range(len(rows) - g)])
        for g in range(1, lags + 1)
        for a in range(20)
        for b in range(20)
        if keep(a, b)
    ]


def pseudo_profile(rows, lags):
    rows = normalized(rows, "zscore")
    means = [averaged([(row[a], {j}) for j, row in enumerate(rows)]) for a in range(20)]
    return means + cells(rows, lags, lambda a, b: a == b, lambda x, y: (x - y) ** 2)
