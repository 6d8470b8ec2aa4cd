"""The strongest rivals that numpy, BLAS and numba allow. None handles masks or short records."""

import numba
import numpy as np
from workloads import HEAD_LINES

from protlag.tables import CLASSIC_SCALES, PROTEIN, as_matrix, matrix_values, read_numbers

SIGMOID = 1 / (1 + np.exp(-np.arange(256, dtype=np.uint8).view(np.int8).astype(float)))
CODES = np.full(256, 20, np.uint8)
CODES[list(PROTEIN.letters.encode())] = range(20)
NEWLINE, SPACE, MINUS, ZERO = b"\n -0"

compiled = numba.njit(fastmath=True, error_model="numpy")


def blas_pssm_dt(matrices, lag, dtype):
    """One matrix product for each lag, written straight into the result."""
    out = np.empty((len(matrices), lag, 20, 20), dtype)
    pairs = np.empty((len(matrices), lag, 1, 1), dtype)
    for number, (matrix, blocks) in enumerate(zip(matrices, out, strict=True)):
        for g in range(1, lag + 1):
            np.dot(matrix[:-g].T, matrix[g:], out=blocks[g - 1])
        pairs[number] = len(matrix)
    out /= pairs - np.arange(1, lag + 1, dtype=dtype)[:, None, None]
    return out.reshape(len(matrices), -1)


class Converted:
    """Matrices converted one at a time, so that each is still in cache when it is multiplied."""

    def __init__(self, items, convert):
        self.items, self.convert = items, convert

    def __len__(self):
        return len(self.items)

    def __iter__(self):
        return map(self.convert, self.items)


def float32_blas(matrices, lag=5):
    return blas_pssm_dt(Converted(matrices, lambda m: m.astype(np.float32)), lag, np.float32)


def sigmoid_blas(matrices, lag=5):
    looked_up = Converted(matrices, lambda m: SIGMOID.take(m.view(np.uint8)))
    return blas_pssm_dt(looked_up, lag, np.float64)


def parsed_blas(paths, lag=5):
    parsed = Converted(paths, lambda path: _parse(np.frombuffer(path.read_bytes(), np.uint8)))
    return blas_pssm_dt(parsed, lag, np.float32)


@compiled
def _parse(text):
    """The scores of a PSI-BLAST file, which end under their column's letter. It checks nothing."""
    scores, row, heading, i = np.empty((len(text) // 120, 20), np.float32), 0, 0, 0
    for _ in range(HEAD_LINES):
        heading = i
        while text[i] != NEWLINE:
            i += 1
        i += 1
    ends = np.flatnonzero(text[heading:i] > SPACE)
    while i < len(text) and text[i] >= SPACE:
        for column in range(20):
            end = np.uint64(i + ends[column])
            sign, tens, ones = text[end - np.uint64(2)], text[end - np.uint64(1)], text[end]
            has_tens = tens >= ZERO
            is_negative = (tens == MINUS) | (has_tens & (sign == MINUS))
            value = has_tens * 10 * (tens - ZERO) + ones - ZERO
            scores[row, column] = value - 2 * is_negative * value
        i += ends[-1]
        while text[i] != NEWLINE:
            i += 1
        row, i = row + 1, i + 1
    return scores[:row]


def standardized(names):
    raw = np.array([read_numbers("protein_scales")[name] for name in names])
    return (raw - raw.mean(axis=1, keepdims=True)) / raw.std(axis=1, keepdims=True)


def numba_pseaac(batch, lag=30, weight=0.05, blocked=False):
    scales = np.zeros((21, 3))
    scales[:20] = standardized(["hydrophobicity", "hydrophilicity", "mass"]).T
    return _pseaac(batch.letters, batch.offsets, CODES, scales, lag, weight, blocked)


@compiled
def _sum_differences(track, size, sums):
    """The three properties are interleaved, so each lag is one vectorised loop."""
    for k in range(1, len(sums) + 1):
        later, total = track[3 * k : size], 0.0
        for i in range(len(later)):
            total += (track[i] - later[i]) ** 2
        sums[k - 1] = total


@compiled
def _sum_blocked(track, size, sums):
    """Products in place of differences, and six lags for each pass over the track."""
    track[size : size + 18] = 0
    squares = 0.0
    for i in range(size):
        squares += 2 * track[i] ** 2
    for k in range(1, len(sums) + 1, 6):
        y0, y1, y2 = track[3 * k :], track[3 * k + 3 :], track[3 * k + 6 :]
        y3, y4, y5 = track[3 * k + 9 :], track[3 * k + 12 :], track[3 * k + 15 :]
        a = b = c = d = e = f = 0.0
        for i in range(size - 3 * k):
            x = track[i]
            a, b, c = a + x * y0[i], b + x * y1[i], c + x * y2[i]
            d, e, f = d + x * y3[i], e + x * y4[i], f + x * y5[i]
        for lag, product in enumerate((a, b, c, d, e, f), k):
            if lag <= len(sums):
                for p in range(3):
                    squares -= track[3 * lag - 3 + p] ** 2 + track[size - 3 * lag + p] ** 2
                sums[lag - 1] = squares - 2 * product


@compiled
def _pseaac(letters, offsets, codes, scales, lag, weight, blocked):
    out = np.empty((len(offsets) - 1, 20 + lag))
    track = np.empty(3 * np.diff(offsets).max() + 18)
    counts = np.empty(21, np.int64)
    for record in range(len(out)):
        sequence, row = letters[offsets[record] : offsets[record + 1]], out[record]
        length = len(sequence)
        if length <= lag:
            row[:] = np.nan
            continue
        counts[:] = 0
        for i in range(length):
            code = codes[sequence[i]]
            counts[code] += 1
            for p in range(3):
                track[3 * i + p] = scales[code, p]
        if blocked:
            _sum_blocked(track, 3 * length, row[20:])
        else:
            _sum_differences(track, 3 * length, row[20:])
        total = 0.0
        for k in range(1, lag + 1):
            row[19 + k] *= weight / (3 * (length - k))
            total += row[19 + k]
        for code in range(20):
            row[code] = counts[code] / length
        for column in range(20 + lag):
            row[column] /= 1 + total
    return out


def numba_qso(batch, lag=30, weight=0.1):
    squares = matrix_values(as_matrix("schneider-wrede"), 2)
    return _qso(CODES.take(batch.letters), batch.offsets, squares, lag, weight)


@compiled
def _qso(codes, offsets, squares, lag, weight):
    """One row of the table serves all lags of a position, and each lag has its own sum."""
    out = np.zeros((len(offsets) - 1, 20 + lag))
    for record in range(len(out)):
        sequence = codes[offsets[record] : offsets[record + 1]]
        counts, sums = out[record, :20], out[record, 20:]
        for i in range(len(sequence)):
            counts[sequence[i]] += 1
            entries, later = squares[sequence[i]], sequence[i + 1 : i + 1 + lag]
            for k in range(len(later)):
                sums[k] += entries[later[k]]
        denominator = 1 + weight * sums.sum()
        counts /= len(sequence) * denominator
        sums *= weight / denominator
    return out


def numba_moran(batch, lag=30):
    return _moran(CODES.take(batch.letters), batch.offsets, standardized(CLASSIC_SCALES), lag)


@compiled
def _moran(codes, offsets, scales, lag):
    """Five lags for each pass over a centred track, so `lag` must be a multiple of five."""
    out = np.empty((len(offsets) - 1, len(scales), lag))
    track = np.empty(np.diff(offsets).max() + lag)
    for record in range(len(out)):
        sequence = codes[offsets[record] : offsets[record + 1]]
        length, shares = len(sequence), np.bincount(sequence, minlength=20) / len(sequence)
        track[length : length + lag] = 0
        for p in range(len(scales)):
            centred = scales[p] - (scales[p] * shares).sum()
            variance = (centred * centred * shares).sum()
            for i in range(length):
                track[i] = centred[sequence[i]]
            for k in range(1, lag + 1, 5):
                y0, y1, y2 = track[k:], track[k + 1 :], track[k + 2 :]
                y3, y4 = track[k + 3 :], track[k + 4 :]
                a = b = c = d = e = 0.0
                for i in range(length):
                    x = track[i]
                    a, b, c = a + x * y0[i], b + x * y1[i], c + x * y2[i]
                    d, e = d + x * y3[i], e + x * y4[i]
                for gap, product in enumerate((a, b, c, d, e), k):
                    out[record, p, gap - 1] = product / ((length - gap) * variance)
    return out.reshape(len(out), -1)
