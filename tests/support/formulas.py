"""The definitions as plain loops. Of protlag, they use only its tables of constants."""

import math
from statistics import fmean, pstdev

from .generate import RESIDUES

NAN = math.nan


def standardized(values, keys=RESIDUES):
    mean, deviation = fmean(values), pstdev(values)
    return {key: (value - mean) / deviation for key, value in zip(keys, values, strict=True)}


def pairs_at(sequence, lag, known=RESIDUES):
    pairs = zip(sequence, sequence[lag:], strict=False)
    return [(a, b) for a, b in pairs if a in known and b in known]


def mean_or(terms, missing=NAN):
    return fmean(terms) if terms else missing


def frequencies(items, known=RESIDUES, missing=NAN):
    kept = [item for item in items if item in known]
    return [kept.count(key) / len(kept) if kept else missing for key in known]


def pseudo(leading, taus, weight):
    denominator = 1 + weight * math.fsum(taus)
    if denominator <= 0:
        denominator = NAN
    return [value / denominator for value in leading + [weight * tau for tau in taus]]


def parallel_terms(items, lag, scales, missing=NAN):
    return [
        mean_or(
            [fmean((z[a] - z[b]) ** 2 for z in scales) for a, b in pairs_at(items, k, scales[0])],
            missing,
        )
        for k in range(1, lag + 1)
    ]


def series_terms(items, lag, scales, missing=NAN):
    return [
        mean_or([z[a] * z[b] for a, b in pairs_at(items, k, z)], missing)
        for k in range(1, lag + 1)
        for z in scales
    ]


def squared_distances(sequence, lag, matrix):
    return [matrix[RESIDUES.index(a)][RESIDUES.index(b)] ** 2 for a, b in pairs_at(sequence, lag)]


def normalized(rows, how):
    flat = [score for row in rows for score in row]
    if how == "sigmoid":
        return [[1 / (1 + math.exp(-score)) for score in row] for row in rows]
    if how == "minmax" and rows:
        low, span = min(flat), max(flat) - min(flat)
        return [[(score - low) / (span or NAN) for score in row] for row in rows]
    if how == "zscore":
        constant = 0 if any(len(set(row)) > 1 for row in rows) else NAN
        return [
            list(standardized(row, range(20)).values()) if len(set(row)) > 1 else [constant] * 20
            for row in rows
        ]
    return rows


def lagged_cells(rows, lags, term=lambda x, y: x * y, keep=lambda a, b: True, missing=NAN):
    return [
        mean_or([term(rows[j][a], rows[j + g][b]) for j in range(len(rows) - g)], missing)
        for g in lags
        for a in range(20)
        for b in range(20)
        if keep(a, b)
    ]
