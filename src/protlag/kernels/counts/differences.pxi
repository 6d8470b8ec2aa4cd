# Squared differences of many properties, summed over the pairs at each lag.

# Uses sums/vectors.pxi: round_up, DOUBLE_LANES
# Uses sums/records.pxi: fill, for_each_record, output_of, records_of, reserve, row_of, CACHE_LINE,
#     Output, Records, SHORT
# Uses sums/codes.pxi: coder_of, code_bytes, load_codes, Coder
# Uses lanes.pxi: lanes_at, plus_product, repeat, Lanes
# Uses tallies.pxi: add_to, take_from, Tally

from libc.stdint cimport int32_t, uint8_t, uintptr_t
from libc.string cimport memset

import numpy as np

cdef enum:
    PROPERTY_VECTORS = 4  # at a time
    PROPERTY_TILE = PROPERTY_VECTORS * DOUBLE_LANES
    LAG_BLOCK = 3
    FEW_POSITIONS = 100  # among which too few pairs are alike for counting them to pay

cdef struct DifferenceTask:
    Records records
    Coder coder
    Output out
    const double* scales
    Py_ssize_t lags, properties
    Py_ssize_t codes_at, counts_at, words_at, terms_at

cdef struct Term:
    int32_t first, second  # the places of two codes in a tile
    double share


cdef inline void sum_terms(
    const Term* terms, const Term* end, const double* tile, Lanes* sums
) noexcept nogil:
    cdef Lanes totals[PROPERTY_VECTORS]
    cdef Lanes step
    cdef Py_ssize_t v
    for v in range(PROPERTY_VECTORS):
        totals[v] = repeat(0)
    while terms < end:
        for v in range(PROPERTY_VECTORS):
            step = lanes_at(tile + terms.first + v * DOUBLE_LANES)
            step -= lanes_at(tile + terms.second + v * DOUBLE_LANES)
            totals[v] = plus_product(totals[v], step * repeat(terms.share), step)
        terms += 1
    for v in range(PROPERTY_VECTORS):
        sums[v] = totals[v]


cdef inline Term* list_terms(
    const uint8_t* codes, Py_ssize_t length, Py_ssize_t lag, int mask, Tally pairs, Term* terms
) noexcept nogil:
    """Write a term for each kind of pair at this lag, and return their end."""
    cdef Py_ssize_t i, total = 0
    cdef int32_t low, high, pair
    for i in range(length - lag):  # a pair's order makes no difference
        low, high = min(codes[i], codes[i + lag]), max(codes[i], codes[i + lag])
        if high < mask:
            add_to(&pairs, high << 8 | low, 1)
            total += 1
    for i in range(pairs.size):
        pair = pairs.words[i]
        terms[i].first, terms[i].second = (pair >> 8) * PROPERTY_TILE, (pair & 255) * PROPERTY_TILE
        terms[i].share = <double>take_from(&pairs, pair) / total
    return terms + pairs.size


cdef inline Py_ssize_t list_partners(
    const uint8_t* codes, Py_ssize_t length, Py_ssize_t first, int mask, int32_t* places,
    int32_t* totals
) noexcept nogil:
    """For each known letter, its place in a tile and those of the letters at a block of lags.

    Where there is no such letter, it is its own partner, which adds nothing.
    """
    cdef Py_ssize_t i, lag, count = 0
    cdef int other
    for i in range(length - first - 1):
        if codes[i] != mask:
            places[count] = codes[i] * PROPERTY_TILE
            for lag in range(LAG_BLOCK):
                other = codes[i + first + lag + 1]
                places[count + lag + 1] = (codes[i] if other == mask else other) * PROPERTY_TILE
                totals[lag] += other != mask
            count += LAG_BLOCK + 1
    return count


cdef inline void sum_partners(
    const int32_t* places, Py_ssize_t count, const double* tile, const double* shares, Lanes* sums
) noexcept nogil:
    cdef Lanes totals[LAG_BLOCK * PROPERTY_VECTORS]
    cdef Lanes own, step
    cdef Py_ssize_t i, lag, v, at
    for v in range(LAG_BLOCK * PROPERTY_VECTORS):
        totals[v] = repeat(0)
    for i from 0 <= i < count by LAG_BLOCK + 1:
        for v in range(PROPERTY_VECTORS):
            own = lanes_at(tile + places[i] + v * DOUBLE_LANES)
            for lag in range(LAG_BLOCK):
                step = own - lanes_at(tile + places[i + lag + 1] + v * DOUBLE_LANES)
                at = lag * PROPERTY_VECTORS + v
                totals[at] = plus_product(totals[at], step, step)
    for v in range(LAG_BLOCK * PROPERTY_VECTORS):
        sums[v] = totals[v] * repeat(shares[v // PROPERTY_VECTORS])


cdef inline void write_tile(
    const double* sums, Py_ssize_t count, Py_ssize_t lags, double* row, Py_ssize_t step
) noexcept nogil:
    cdef Py_ssize_t i, lag
    for i in range(count):
        for lag in range(lags):
            row[i * step + lag] = sums[lag * PROPERTY_TILE + i]


cdef void differences_of(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    """A tile of properties serves a block of lags, while it is in the first cache."""
    cdef const DifferenceTask* task = <const DifferenceTask*>context
    cdef uint8_t* codes = <uint8_t*>(scratch + task.codes_at)
    cdef double* row = row_of(&task.out, record)
    cdef Py_ssize_t length = load_codes(&task.coder, &task.records, record, codes)
    cdef Py_ssize_t first, lag, lags, start, i, count, mask = task.coder.mask, step = task.lags
    cdef Lanes sums[LAG_BLOCK][PROPERTY_VECTORS]
    cdef Term* ends[LAG_BLOCK + 1]
    cdef int32_t places[FEW_POSITIONS * (LAG_BLOCK + 1)]
    cdef int32_t totals[LAG_BLOCK]
    cdef double shares[LAG_BLOCK]
    cdef Py_ssize_t listed = 0
    cdef const double* tile
    cdef Tally pairs = Tally(
        <int32_t*>(scratch + task.counts_at), <int32_t*>(scratch + task.words_at), 0
    )
    ends[0] = <Term*>(scratch + task.terms_at)
    for first from 0 <= first < step by LAG_BLOCK:
        lags = min(step - first, <Py_ssize_t>LAG_BLOCK)
        if length <= FEW_POSITIONS:
            memset(totals, 0, sizeof(totals))
            listed = list_partners(codes, length, first, mask, places, totals)
            for lag in range(LAG_BLOCK):
                shares[lag] = 1.0 / totals[lag]
        else:
            for lag in range(lags):
                ends[lag + 1] = list_terms(codes, length, first + lag + 1, mask, pairs, ends[lag])
                totals[lag] = ends[lag + 1] - ends[lag]
        for start from 0 <= start < task.properties by PROPERTY_TILE:
            count = min(task.properties - start, <Py_ssize_t>PROPERTY_TILE)
            tile = task.scales + start * mask
            if length <= FEW_POSITIONS:
                sum_partners(places, listed, tile, shares, sums[0])
            for lag in range(lags):
                if totals[lag] == 0:
                    task.records.flags[record] |= SHORT
                    fill(<double*>sums[lag], PROPERTY_TILE, task.records.missing)
                elif length > FEW_POSITIONS:
                    sum_terms(ends[lag], ends[lag + 1], tile, sums[lag])
            if step == LAG_BLOCK and count == PROPERTY_TILE:  # as constants, they allow vectors
                write_tile(<double*>sums, PROPERTY_TILE, LAG_BLOCK, row + start * step, LAG_BLOCK)
            else:
                write_tile(<double*>sums, count, lags, row + start * step + first, step)


def property_differences(
    job, const uint8_t[::1] letters, coding, const double[:, :] scales, lags, double[:, :] out
):
    cdef DifferenceTask task
    cdef Py_ssize_t code, i, used = 0
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    cdef Py_ssize_t codes = task.coder.mask
    if scales.shape[1] != codes:
        raise ValueError("each scale needs a value for each code")
    task.lags, task.properties = lags, scales.shape[0]
    task.out = output_of(out, &task.records, task.lags * task.properties)
    cdef double[::1] room = np.zeros(codes * round_up(task.properties, PROPERTY_TILE) + CACHE_LINE)
    cdef double* table = &room[-<uintptr_t>&room[0] % CACHE_LINE // sizeof(double)]
    for i in range(task.properties):
        for code in range(codes):
            table[(i - i % PROPERTY_TILE) * codes + code * PROPERTY_TILE + i % PROPERTY_TILE] = (
                scales[i, code]
            )
    task.scales, task.codes_at = table, reserve(&used, code_bytes(&task.records))
    task.counts_at = reserve(&used, (codes << 8) * sizeof(int32_t))
    task.words_at = reserve(&used, (codes * codes + 1) * sizeof(int32_t))
    task.terms_at = reserve(&used, LAG_BLOCK * codes * codes * sizeof(Term))
    for_each_record(differences_of, &task, &task.records, used)
