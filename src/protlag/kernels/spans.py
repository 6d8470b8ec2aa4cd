"""What the kernels take that update sums, and the whole numbers that make their updates exact."""

import math
from typing import NamedTuple

import numpy as np

from ..limits import MAX_RECORD_LENGTH
from .arguments import Bytes, Floats, Integers, Scales, Statistic

PART_BITS = 52 - MAX_RECORD_LENGTH.bit_length()  # so that a record's sum of them fits a double
NEGLIGIBLE = 2.0**-50  # of an entry


class Spans(NamedTuple):
    """Row i is track[starts[i]:stops[i]], with the changes changes[i]:changes[i + 1] made to it."""

    starts: Integers
    stops: Integers
    changes: Integers
    places: Integers  # of each change, from the start of its row; those of a row differ
    codes: Bytes
    order: Integers  # in which to visit the rows, so that each is much like the one before


class PairTerms(NamedTuple):
    """Four terms for each pair of codes, which a kernel sums at each lag. The first is 1.

    For PRODUCT the rest are three parts of the pair's value. For COVARIANCE and MORAN they are
    x, y and xy, and for GEARY x, x^2 and (x - y)^2. A pair that holds the mask has zeros.
    """

    tables: Floats  # (channels, codes + 1, codes + 1, 4)
    units: Floats  # what each channel's sums are multiplied by
    statistic: Statistic
    longest: int  # the longest record whose sums are exact


def table_terms(values: Floats) -> PairTerms:
    """For the sums of values[channel, earlier code, later code]. Each part is on a fixed grid."""
    parts, rest = [], values
    with np.errstate(invalid="ignore"):
        for _ in range(3):
            exponents = np.frexp(np.abs(rest).max(axis=(1, 2), keepdims=True))[1] - PART_BITS
            parts.append(np.ldexp(np.rint(np.ldexp(rest, -exponents)), exponents))
            rest = rest - parts[-1]
    is_all = (np.abs(rest) <= NEGLIGIBLE * np.abs(values)).all()
    longest = MAX_RECORD_LENGTH if is_all else 0
    return PairTerms(_tables(*parts), np.ones(len(values)), Statistic.PRODUCT, longest)


def scale_terms(
    scales: Scales, channels: Integers, statistic: Statistic, averaged: bool
) -> PairTerms:
    """For what `scale_products` computes. `averaged` asks for the mean of the channels."""
    zeros, units, tops = scales.terms.T
    earlier, later = channels.T
    if statistic in (Statistic.PRODUCT, Statistic.SQUARED_DIFFERENCE):
        values = (scales.levels - zeros[:, None]) * units[:, None]
        x, y = values[earlier, :, None], values[later, None, :]
        pairs = x * y if statistic == Statistic.PRODUCT else (x - y) ** 2
        return table_terms(pairs.mean(axis=0, keepdims=True) if averaged else pairs)
    # A record's own mean is yet to be taken off, which keeps its digits only if levels are whole.
    x, y = scales.levels[earlier, :, None], scales.levels[later, None, :]
    terms = (x, x * x, (x - y) ** 2) if statistic == Statistic.GEARY else (x, y, x * y)
    longest = 0 if averaged else math.floor(2.0**52 / max(tops.max() ** 2, 1))
    return PairTerms(_tables(*terms), units[earlier] * units[later], statistic, longest)


def _tables(*terms: Floats) -> Floats:
    tables = np.stack(np.broadcast_arrays(1.0, *terms), axis=-1)
    return np.pad(tables, [(0, 0), (0, 1), (0, 1), (0, 0)])
