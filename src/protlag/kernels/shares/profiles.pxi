# Shares of sums over a profile's rows.
#
# A block of rows becomes 20 tracks of doubles, one for each column, so that lanes are positions.

# Uses sums/vectors.pxi: add_doubles, divide_doubles, multiply_add_doubles, repeat_double, round_up,
#     store_doubles, subtract_doubles, Doubles, DOUBLE_LANES
# Uses sums/records.pxi: for_each_record, length_of, records_of, PRODUCT, Records,
#     SQUARED_DIFFERENCE
# Uses properties/positions.pxi: Score
# Uses weights.pxi: add_scaled, doubles_at, shares_of, weights_for, weights_of, Weights

from libc.math cimport sqrt
from libc.stdint cimport int8_t

import numpy as np

from . import arguments

cdef int MINMAX = arguments.Scaling.MINMAX, ZSCORE = arguments.Scaling.ZSCORE

cdef enum:
    ROW_BLOCK = 128
    TILE_COLUMNS = 5  # times two vectors: sums that stay in 16 registers

cdef struct ProfileTask:
    Records records
    Weights weights
    double* shares
    const int8_t* bytes  # one of these two
    const double* doubles
    const double* lookup  # by signed byte
    Py_ssize_t lags, cells, leading, stride
    int scaling
    bint differences


cdef void share_profile(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const ProfileTask* task = <const ProfileTask*>context
    cdef Py_ssize_t first = 20 * task.records.offsets[record]
    if task.bytes:
        share_rows(task, record, task.bytes + first, <double*>scratch)
    else:
        share_rows(task, record, task.doubles + first, <double*>scratch)


cdef inline void share_rows(
    const ProfileTask* task, Py_ssize_t record, const Score* scores, double* tracks
) noexcept nogil:
    cdef Py_ssize_t length = length_of(&task.records, record), start, count, rows, lag, a, i
    cdef const double* weights = weights_for(&task.weights, record)
    cdef const double* block
    cdef double* shares = task.shares + task.records.offsets[record]
    cdef double terms[ROW_BLOCK]
    cdef Score low = 0, high = 0
    if task.scaling == MINMAX and length:
        low = high = scores[0]
        for i in range(20 * length):
            low, high = min(low, scores[i]), max(high, scores[i])
    for start from 0 <= start < length by ROW_BLOCK:
        rows = min(length - start, ROW_BLOCK + task.lags)
        load_tracks(task, scores + 20 * start, rows, tracks)
        if task.scaling == ZSCORE:
            standardize_rows(tracks, task.stride, rows)
        elif task.scaling == MINMAX:
            rescale(tracks, task.stride, rows, low, <double>high - low)
        for a in range(task.leading):
            add_scaled(
                shares + start, tracks + a * task.stride, min(rows, ROW_BLOCK), weights[a] / length
            )
        for lag in range(1, min(task.lags + 1, rows)):
            count = min(rows - lag, ROW_BLOCK)
            block = weights + task.leading + (lag - 1) * task.cells
            if task.cells == 400:
                weigh_all_cells(tracks, task.stride, lag, count, block, terms)
            elif task.differences:
                weigh_same_cells(tracks, task.stride, lag, count, block, terms, True)
            else:
                weigh_same_cells(tracks, task.stride, lag, count, block, terms, False)
            add_scaled(shares + start, terms, count, 0.5 / (length - lag))
            add_scaled(shares + start + lag, terms, count, 0.5 / (length - lag))


cdef inline void load_tracks(
    const ProfileTask* task, const Score* scores, Py_ssize_t rows, double* tracks
) noexcept nogil:
    cdef Py_ssize_t a, j, stride = task.stride
    cdef const double* lookup = task.lookup
    for j in range(rows):
        for a in range(20):
            if Score is double:
                tracks[a * stride + j] = scores[20 * j + a]
            else:
                tracks[a * stride + j] = lookup[scores[20 * j + a]]


cdef void rescale(
    double* tracks, Py_ssize_t stride, Py_ssize_t rows, double low, double span
) noexcept nogil:
    cdef Py_ssize_t a, j
    cdef double factor = 1 / span if span > 0 else 0
    for a in range(20):
        for j in range(rows):
            tracks[a * stride + j] = (tracks[a * stride + j] - low) * factor


cdef void standardize_rows(double* tracks, Py_ssize_t stride, Py_ssize_t rows) noexcept nogil:
    """Going by way of a row's first score keeps a constant row at zero."""
    cdef Doubles row[20]
    cdef Doubles pivot, mean, squares
    cdef double factors[DOUBLE_LANES]
    cdef Py_ssize_t start, a, lane
    for start from 0 <= start < rows by DOUBLE_LANES:
        pivot, mean, squares = doubles_at(tracks + start), repeat_double(0), repeat_double(0)
        for a in range(20):
            row[a] = subtract_doubles(doubles_at(tracks + a * stride + start), pivot)
            mean = add_doubles(mean, row[a])
        mean = divide_doubles(mean, repeat_double(20))
        for a in range(20):
            row[a] = subtract_doubles(row[a], mean)
            squares = multiply_add_doubles(squares, row[a], row[a])
        store_doubles(factors, squares)
        for lane in range(DOUBLE_LANES):
            factors[lane] = sqrt(20 / factors[lane]) if factors[lane] > 0 else 0
        for a in range(20):
            store_doubles(
                tracks + a * stride + start,
                multiply_add_doubles(repeat_double(0), row[a], doubles_at(factors)),
            )


cdef void weigh_all_cells(
    const double* tracks,
    Py_ssize_t stride,
    Py_ssize_t lag,
    Py_ssize_t count,
    const double* weights,
    double* terms,
) noexcept nogil:
    """terms[j] = sum over b of (sum over a of S[j, a] W[a, b]) S[j + lag, b]"""
    cdef Doubles sums[TILE_COLUMNS][2]
    cdef Doubles totals[2]
    cdef Doubles earlier[2]
    cdef Doubles weight
    cdef const double* later
    cdef Py_ssize_t start, first, a, b, half
    for start from 0 <= start < count by 2 * DOUBLE_LANES:
        totals[0] = totals[1] = repeat_double(0)
        for first from 0 <= first < 20 by TILE_COLUMNS:
            for b in range(TILE_COLUMNS):
                sums[b][0] = sums[b][1] = repeat_double(0)
            for a in range(20):
                for half in range(2):
                    earlier[half] = doubles_at(tracks + a * stride + start + half * DOUBLE_LANES)
                for b in range(TILE_COLUMNS):
                    weight = repeat_double(weights[20 * a + first + b])
                    for half in range(2):
                        sums[b][half] = multiply_add_doubles(sums[b][half], weight, earlier[half])
            for b in range(TILE_COLUMNS):
                later = tracks + (first + b) * stride + start + lag
                for half in range(2):
                    totals[half] = multiply_add_doubles(
                        totals[half], sums[b][half], doubles_at(later + half * DOUBLE_LANES)
                    )
        for half in range(2):
            store_doubles(terms + start + half * DOUBLE_LANES, totals[half])


cdef inline void weigh_same_cells(
    const double* tracks,
    Py_ssize_t stride,
    Py_ssize_t lag,
    Py_ssize_t count,
    const double* weights,
    double* terms,
    bint differences,
) noexcept nogil:
    cdef Doubles total, x, y
    cdef Py_ssize_t start, a
    for start from 0 <= start < count by DOUBLE_LANES:
        total = repeat_double(0)
        for a in range(20):
            x = doubles_at(tracks + a * stride + start)
            y = doubles_at(tracks + a * stride + start + lag)
            if differences:
                x = y = subtract_doubles(x, y)
            total = multiply_add_doubles(
                total, repeat_double(weights[a]), multiply_add_doubles(repeat_double(0), x, y)
            )
        store_doubles(terms + start, total)


def profile_shares(
    job,
    scores,
    Py_ssize_t lags,
    weights,
    double[::1] out,
    int statistic=PRODUCT,
    int scaling=0,
    lookup=None,
    bint means=False,
):
    cdef ProfileTask task
    cdef const int8_t[:, ::1] small
    cdef const double[:, ::1] wide
    cdef const double[::1] values = np.arange(-128.0, 128) if lookup is None else lookup
    if scores.shape[1] != 20 or values.shape[0] != 256 or lags < 1:
        raise ValueError("this needs 20 columns, a lookup of 256 values, and a lag")
    task.bytes, task.doubles, task.lookup = NULL, NULL, &values[128]
    if scores.itemsize == 1:
        small = scores
        task.bytes = &small[0, 0]
    else:
        wide = scores
        task.doubles = &wide[0, 0]
    task.records = records_of(job, len(scores))
    task.lags, task.leading, task.scaling = lags, 20 * means, scaling
    task.differences = statistic == SQUARED_DIFFERENCE
    task.cells = 20 if task.differences or weights.shape[1] < 400 * lags else 400
    task.weights = weights_of(weights, &task.records, task.leading + lags * task.cells)
    task.shares = shares_of(out, len(scores))
    # An odd number of cache lines keeps the tracks from evicting one another.
    task.stride = round_up(ROW_BLOCK + lags, 16) + 8
    for_each_record(share_profile, &task, &task.records, 20 * task.stride * sizeof(double))
