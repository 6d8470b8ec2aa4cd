# Squared differences of many properties, from the counts of the pairs at each lag.

# Uses sums/vectors.pxi: load, multiply_add_doubles, repeat_double, round_up, store_doubles,
#     subtract_doubles, Doubles, DOUBLE_LANES
# Uses sums/records.pxi: fill, for_each_record, output_of, records_of, reserve, row_of, CACHE_LINE,
#     Output, Records, SHORT
# Uses sums/codes.pxi: coder_of, code_bytes, load_codes, Coder
# Uses tallies.pxi: add_to, take_from, Tally

from libc.stdint cimport int32_t, uint8_t, uintptr_t

import numpy as np

cdef enum:
    PROPERTY_VECTORS = 4  # at a time

cdef struct DifferenceTask:
    Records records
    Coder coder
    Output out
    const double* scales
    Py_ssize_t lags, properties, padded
    Py_ssize_t codes_at, counts_at, words_at, terms_at, sums_at

cdef struct Term:
    const double* first
    const double* second
    double share


cdef inline void sum_terms(
    const Term* terms, Py_ssize_t count, Py_ssize_t at, double* sums
) noexcept nogil:
    cdef Doubles totals[PROPERTY_VECTORS]
    cdef Doubles first, second, step, nothing = repeat_double(0)
    cdef Py_ssize_t i, v
    for v in range(PROPERTY_VECTORS):
        totals[v] = nothing
    for i in range(count):
        for v in range(PROPERTY_VECTORS):
            load(&first, terms[i].first + at + v * DOUBLE_LANES)
            load(&second, terms[i].second + at + v * DOUBLE_LANES)
            step = subtract_doubles(first, second)
            first = multiply_add_doubles(nothing, step, repeat_double(terms[i].share))
            totals[v] = multiply_add_doubles(totals[v], first, step)
    for v in range(PROPERTY_VECTORS):
        store_doubles(sums + at + v * DOUBLE_LANES, totals[v])


cdef void differences_of(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const DifferenceTask* task = <const DifferenceTask*>context
    cdef uint8_t* codes = <uint8_t*>(scratch + task.codes_at)
    cdef Term* terms = <Term*>(scratch + task.terms_at)
    cdef double* sums = <double*>(scratch + task.sums_at)
    cdef double* row = row_of(&task.out, record)
    cdef Py_ssize_t length = load_codes(&task.coder, &task.records, record, codes)
    cdef Py_ssize_t lag, i, total, step = PROPERTY_VECTORS * DOUBLE_LANES
    cdef int32_t low, high, pair
    cdef Tally pairs = Tally(
        <int32_t*>(scratch + task.counts_at), <int32_t*>(scratch + task.words_at), 0
    )
    for lag in range(1, task.lags + 1):
        pairs.size = total = 0
        for i in range(length - lag):  # a pair's order makes no difference
            low, high = min(codes[i], codes[i + lag]), max(codes[i], codes[i + lag])
            if high < task.coder.mask:
                add_to(&pairs, high << 8 | low, 1)
                total += 1
        for i in range(pairs.size):
            pair = pairs.words[i]
            terms[i].first = task.scales + (pair >> 8) * task.padded
            terms[i].second = task.scales + (pair & 255) * task.padded
            terms[i].share = <double>take_from(&pairs, pair) / total
        for i from 0 <= i < task.padded by step:
            sum_terms(terms, pairs.size, i, sums)
        if total == 0:
            task.records.flags[record] |= SHORT
            fill(sums, task.properties, task.records.missing)
        for i in range(task.properties):
            row[i * task.lags + lag - 1] = sums[i]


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
    task.padded = round_up(task.properties, PROPERTY_VECTORS * DOUBLE_LANES)
    cdef double[::1] room = np.zeros(codes * task.padded + CACHE_LINE)
    cdef double* table = &room[-<uintptr_t>&room[0] % CACHE_LINE // sizeof(double)]
    for code in range(codes):
        for i in range(task.properties):
            table[code * task.padded + i] = scales[i, code]
    task.scales, task.codes_at = table, reserve(&used, code_bytes(&task.records))
    task.counts_at = reserve(&used, (codes << 8) * sizeof(int32_t))
    task.words_at = reserve(&used, (codes * codes + 1) * sizeof(int32_t))
    task.terms_at = reserve(&used, codes * codes * sizeof(Term))
    task.sums_at = reserve(&used, task.padded * sizeof(double))
    for_each_record(differences_of, &task, &task.records, used)
