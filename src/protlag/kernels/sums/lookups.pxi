# Lagged lookups in a pair table. Each lag has its own lane, so its terms add up from left to right.

# Uses vectors.pxi: add_doubles, look_up_doubles, repeat_double, store_doubles, Doubles,
#     DOUBLE_LANES, LOOKUP_CODES
# Uses records.pxi: for_each_record, output_of, records_of, reserve, row_of, Output, Records, SHORT
# Uses codes.pxi: coder_of, code_bytes, count_pairs, load_codes, Coder

from libc.stdint cimport uint8_t
from libc.string cimport memchr, memcpy, memset

cdef enum:
    LOOKUP_VECTORS = 4  # independent sums, to hide the latency of adding
    LOOKUP_LAGS = LOOKUP_VECTORS * DOUBLE_LANES

cdef struct LookupTask:
    Records records
    Coder coder
    Output out
    const double* table  # rows of LOOKUP_CODES entries; the mask's row and column are zero
    bint mean
    Py_ssize_t codes_at, pairs_at, sums_at


cdef inline void sum_lookups(
    const double* table, const uint8_t* codes, Py_ssize_t length, Py_ssize_t first_lag,
    int vectors, double* sums
) noexcept nogil:
    cdef Doubles totals[LOOKUP_VECTORS]
    cdef const double* entries
    cdef const uint8_t* partners = codes + first_lag
    cdef Py_ssize_t i
    cdef int v
    for v in range(vectors):
        totals[v] = repeat_double(0)
    for i in range(length - first_lag):
        entries = table + <Py_ssize_t>codes[i] * LOOKUP_CODES
        for v in range(vectors):
            totals[v] = add_doubles(
                totals[v], look_up_doubles(entries, partners + i + v * DOUBLE_LANES)
            )
    for v in range(vectors):
        store_doubles(sums + v * DOUBLE_LANES, totals[v])


cdef void look_up_pairs_in(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const LookupTask* task = <const LookupTask*>context
    cdef uint8_t* codes = <uint8_t*>(scratch + task.codes_at)
    cdef double* pairs = <double*>(scratch + task.pairs_at)
    cdef double* sums = <double*>(scratch + task.sums_at)
    cdef double* row = row_of(&task.out, record)
    cdef double missing = task.records.missing, value
    cdef Py_ssize_t length = load_codes(&task.coder, &task.records, record, codes)
    cdef Py_ssize_t lag, lags = task.out.width, reached = min(lags, length - 1)
    cdef bint masked = memchr(codes, task.coder.mask, length) != NULL
    if count_pairs(codes, length, task.coder.mask, masked, lags, pairs):
        task.records.flags[record] |= SHORT
    for lag from 0 <= lag < reached by LOOKUP_LAGS:
        if reached - lag <= DOUBLE_LANES:
            sum_lookups(task.table, codes, length, lag + 1, 1, sums + lag)
        else:
            sum_lookups(task.table, codes, length, lag + 1, LOOKUP_VECTORS, sums + lag)
    for lag in range(lags):
        value = sums[lag] / (pairs[lag] if task.mean else 1)
        row[lag] = value if pairs[lag] > 0 else missing


def lagged_lookups(
    job, const uint8_t[::1] letters, coding, const double[:, ::1] table, double[:, :] out,
    bint mean=True,
):
    cdef LookupTask task
    cdef double padded[LOOKUP_CODES][LOOKUP_CODES]
    cdef Py_ssize_t code, used = 0, lags = out.shape[1]
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    if not table.shape[0] == table.shape[1] == task.coder.mask < LOOKUP_CODES:
        raise ValueError(f"the table must be square, for fewer than {<int>LOOKUP_CODES} codes")
    memset(padded, 0, sizeof(padded))
    for code in range(table.shape[0]):
        memcpy(padded[code], &table[code, 0], table.shape[1] * sizeof(double))
    task.table, task.mean, task.out = padded[0], mean, output_of(out, &task.records, lags)
    task.codes_at = reserve(&used, code_bytes(&task.records))
    task.pairs_at = reserve(&used, lags * sizeof(double))
    task.sums_at = reserve(&used, (lags + LOOKUP_LAGS) * sizeof(double))
    for_each_record(look_up_pairs_in, &task, &task.records, used)
