# Shares of the pairs at lags 1, 2, ...

# Uses sums/vectors.pxi: add_doubles, add_doubles_to, fold_doubles, keep_in_register,
#     look_up_doubles, multiply_add_doubles, repeat_double, round_up, store_doubles, Doubles,
#     DOUBLE_LANES, LOOKUP_CODES, VECTOR_BYTES
# Uses sums/records.pxi: fill, for_each_record, records_of, reserve, CACHE_LINE, Records
# Uses sums/codes.pxi: coder_of, code_bytes, count_pairs, find_masks, load_codes, mask_bytes, Coder,
#     STRETCH
# Uses weights.pxi: add_scaled, doubles_at, shares_of, weights_for, weights_of, Weights

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

import numpy as np

cdef enum:
    CHAINS = 4  # independent sums, which hide the latency of an addition

cdef struct PairTask:
    Records records
    Coder coder
    Weights weights
    double* shares
    const double* tables  # rows of `stride` values by code, with 0 for the mask
    Py_ssize_t stride, lags, channels
    Py_ssize_t margin  # that loops may run past a record's ends: a whole number of vectors
    Py_ssize_t masks_at, pairs_at, taps_at, tiles_at, track_at, sums_at
    bint mean, multiplies


cdef void share_pairs(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const PairTask* task = <const PairTask*>context
    cdef uint8_t* codes = <uint8_t*>scratch
    cdef int32_t* places = <int32_t*>(scratch + task.masks_at)
    cdef double* pairs = <double*>(scratch + task.pairs_at)
    cdef double* taps = <double*>(scratch + task.taps_at) + task.margin  # by lag; 0 below 1
    cdef double* tiles = <double*>(scratch + task.tiles_at)
    cdef double* track = <double*>(scratch + task.track_at) + task.margin
    cdef double* sums = <double*>(scratch + task.sums_at)
    cdef double* shares = task.shares + task.records.offsets[record]
    cdef const double* weights = weights_for(&task.weights, record)
    cdef Py_ssize_t channel, lag, letter
    cdef Py_ssize_t count = load_codes(&task.coder, &task.records, record, codes)
    cdef Py_ssize_t lags = min(task.lags, count - 1)
    cdef uint8_t mask = task.coder.mask
    if lags < 1:
        return
    memset(codes + count, mask, task.margin)
    count_pairs(codes, count, mask, places, find_masks(codes, count, mask, places), lags, pairs)
    for channel in range(task.channels):
        for lag in range(1, lags + 1):
            taps[lag] = weights[(lag - 1) * task.channels + channel]
            taps[lag] /= max(pairs[lag - 1], 1) if task.mean else 1
        fill(taps + lags + 1, 2 * DOUBLE_LANES, 0)
        if task.multiplies:
            sum_products(task, channel, codes, count, taps, lags, track, sums)
        elif mask < LOOKUP_CODES:
            sum_lookups(task, codes, count, taps, lags, tiles, sums, False)
        else:
            sum_lookups(task, codes, count, taps, lags, tiles, sums, True)
        for letter in range(task.coder.word):
            add_scaled(shares + letter, sums, count, 0.5 / task.coder.word)


cdef inline Doubles look_up(const double* table, const uint8_t* codes, bint wide) noexcept nogil:
    cdef double values[DOUBLE_LANES]
    cdef int lane
    if not wide:
        return look_up_doubles(table, codes)
    for lane in range(DOUBLE_LANES):
        values[lane] = table[codes[lane]]
    return doubles_at(values)


cdef inline void sum_lookups(
    const PairTask* task,
    const uint8_t* codes,
    Py_ssize_t count,
    const double* taps,
    Py_ssize_t lags,
    double* tiles,
    double* sums,
    bint wide,
) noexcept nogil:
    """A tile pairs a vector of earlier positions with one of later ones, and adds up both ways."""
    cdef Doubles totals[DOUBLE_LANES]
    cdef const double* rows[DOUBLE_LANES]
    cdef Doubles later, tap, entries
    cdef Py_ssize_t start, ahead
    cdef int lane, level
    fill(sums, count + task.margin, 0)
    for ahead from 0 <= ahead < lags + DOUBLE_LANES by DOUBLE_LANES:
        for lane in range(DOUBLE_LANES):  # aligned copies load twice as fast
            store_doubles(tiles + (ahead + lane) * DOUBLE_LANES, doubles_at(taps + ahead - lane))
    for start from 0 <= start < count by DOUBLE_LANES:
        for lane in range(DOUBLE_LANES):
            rows[lane] = task.tables + codes[start + lane] * task.stride
            totals[lane] = repeat_double(0)
        for ahead from 0 <= ahead < lags + DOUBLE_LANES by DOUBLE_LANES:
            later = doubles_at(sums + start + ahead)
            for lane in range(DOUBLE_LANES):
                tap = doubles_at(tiles + (ahead + lane) * DOUBLE_LANES)
                keep_in_register(tap)
                entries = look_up(rows[lane], codes + start + ahead, wide)
                totals[lane] = multiply_add_doubles(totals[lane], tap, entries)
                later = multiply_add_doubles(later, tap, entries)
            store_doubles(sums + start + ahead, later)
        for level in range(3):
            for lane in range(DOUBLE_LANES >> (level + 1)):
                totals[lane] = fold_doubles(totals[2 * lane], totals[2 * lane + 1], level)
        add_doubles_to(sums + start, totals[0])


cdef inline void sum_products(
    const PairTask* task,
    Py_ssize_t channel,
    const uint8_t* codes,
    Py_ssize_t count,
    const double* taps,
    Py_ssize_t lags,
    double* track,
    double* sums,
) noexcept nogil:
    """Lanes are positions."""
    cdef Doubles totals[CHAINS]
    cdef Doubles tap
    cdef const double* values = task.tables + channel * task.stride
    cdef const double* here
    cdef Py_ssize_t start, lag, chain
    cdef bint wide = task.coder.mask >= LOOKUP_CODES
    for start from 0 <= start < count by DOUBLE_LANES:
        store_doubles(track + start, look_up(values, codes + start, wide))
    fill(track + count, task.margin, 0)
    for start from 0 <= start < count by CHAINS * DOUBLE_LANES:
        for chain in range(CHAINS):
            totals[chain] = repeat_double(0)
        for lag in range(1, lags + 1):
            tap = repeat_double(taps[lag])
            for chain in range(CHAINS):
                here = track + start + chain * DOUBLE_LANES
                totals[chain] = multiply_add_doubles(
                    totals[chain], tap, add_doubles(doubles_at(here - lag), doubles_at(here + lag))
                )
        for chain in range(CHAINS):
            here = track + start + chain * DOUBLE_LANES
            store_doubles(
                sums + start + chain * DOUBLE_LANES,
                multiply_add_doubles(repeat_double(0), totals[chain], doubles_at(here)),
            )


cdef int run_pairs(
    PairTask* task, job, const uint8_t[::1] letters, coding, rows, weights, double[::1] out
) except -1:
    cdef Py_ssize_t used = 0, track_bytes
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    task.stride = round_up(task.coder.mask + 1, LOOKUP_CODES)
    cdef Py_ssize_t size = (len(rows) + 1) * task.stride  # the last row is the mask's
    memory = np.zeros(size + CACHE_LINE)
    padded = memory[-memory.ctypes.data % CACHE_LINE // 8:][:size].reshape(-1, task.stride)
    padded[:len(rows), :task.coder.mask] = rows
    cdef const double[:, ::1] tables = padded
    task.tables, task.lags = &tables[0, 0], weights.shape[1] // max(task.channels, 1)
    task.weights = weights_of(weights, &task.records, task.lags * task.channels)
    task.shares = shares_of(out, letters.shape[0])
    task.margin = round_up(task.lags, DOUBLE_LANES) + CHAINS * DOUBLE_LANES
    track_bytes = (task.records.longest + 2 * task.margin) * sizeof(double)
    reserve(&used, code_bytes(&task.records) + task.margin)
    task.masks_at = reserve(&used, mask_bytes(&task.records))
    task.pairs_at = reserve(&used, (task.lags + STRETCH) * sizeof(double))
    task.taps_at = reserve(&used, 2 * task.margin * sizeof(double))
    task.tiles_at = reserve(&used, task.margin * VECTOR_BYTES)
    task.track_at = reserve(&used, track_bytes if task.multiplies else 0)
    task.sums_at = reserve(&used, track_bytes)
    return for_each_record(share_pairs, task, &task.records, used)


def lookup_shares(job, letters, coding, table, weights, out, bint mean=True):
    cdef PairTask task
    task.channels, task.mean, task.multiplies = 1, mean, False
    if table.shape != (coding.radix ** coding.word,) * 2:
        raise ValueError("the table needs a row and a column for each code")
    run_pairs(&task, job, letters, coding, table, weights, out)


def product_shares(job, letters, coding, values, weights, out):
    cdef PairTask task
    task.channels, task.mean, task.multiplies = len(values), True, True
    run_pairs(&task, job, letters, coding, values, weights, out)
