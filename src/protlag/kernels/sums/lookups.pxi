# Lagged lookups in a pair table, with a lane for each lag.
#
# Doubles add up from left to right. A row of shorts fits a register, so it is several times faster
# to look up whole numbers: the entries' roots, or their digits.

# Uses vectors.pxi: add_doubles, add_doubles_to, add_pairs, half_to_doubles, interleave_shorts,
#     look_up_doubles, look_up_shorts, multiply_add_pairs, multiply_doubles, rejoin_halves,
#     repeat_double, repeat_int, short_table, store_doubles, Doubles, DOUBLE_LANES,
#     LOOKED_UP_SHORTS, LOOKUP_CODES, Pairs, ShortTable, SHUFFLES_SHORTS, VECTOR_BYTES
# Uses records.pxi: for_each_record, output_of, records_of, reserve, row_of, Output, Records, SHORT
# Uses codes.pxi: coder_of, code_bytes, count_pairs, find_masks, load_codes, mask_bytes, Coder,
#     STRETCH

from libc.math cimport fabs, rint, sqrt
from libc.stdint cimport INT16_MAX, INT32_MAX, int16_t, int32_t, uint8_t
from libc.string cimport memchr, memcpy, memset

cdef enum:
    LOOKUP_VECTORS = 4  # independent sums, to hide the latency of adding
    LOOKUP_LAGS = LOOKUP_VECTORS * DOUBLE_LANES
    SHORT_VECTORS = 2 * LOOKED_UP_SHORTS // VECTOR_BYTES
    LOOKUP_POSITIONS = 4  # in one step through shorts
    MOST_PLANES = 5

# The mask's row and column are zero. If there are planes, an entry is also the sum over them of a
# unit times a short, or times its square.
cdef struct PairTable:
    double entries[LOOKUP_CODES][LOOKUP_CODES]
    ShortTable shorts[MOST_PLANES][LOOKUP_CODES]
    double units[MOST_PLANES]
    int planes
    bint squared
    Py_ssize_t block  # positions whose terms add up within 32 bits

cdef struct LookupTask:
    Records records
    Coder coder
    Output out
    PairTable table
    bint mean
    Py_ssize_t codes_at, masks_at, pairs_at, sums_at


cdef double largest_entry(const PairTable* table) noexcept nogil:
    cdef double largest = 0
    cdef int cell
    for cell in range(LOOKUP_CODES * LOOKUP_CODES):
        largest = max(largest, fabs((<const double*>table.entries)[cell]))
    return largest


cdef void take_roots(PairTable* table, double unit) noexcept nogil:
    """Make one plane of a table whose entries are squares of whole multiples of the unit."""
    cdef double top = max(rint(sqrt(largest_entry(table)) / unit), 1.0), per_unit = 1 / unit
    cdef int16_t roots[32]
    cdef int row, column
    if not SHUFFLES_SHORTS or top * top * LOOKUP_POSITIONS > INT32_MAX:
        return
    memset(roots, 0, sizeof(roots))
    for row in range(LOOKUP_CODES):
        for column in range(LOOKUP_CODES):
            roots[column] = <int32_t>(sqrt(table.entries[row][column]) * per_unit + 0.5)
        table.shorts[0][row] = short_table(roots)
    table.planes, table.squared, table.units[0] = 1, True, unit * unit
    table.block = <Py_ssize_t>(INT32_MAX / (top * top)) // LOOKUP_POSITIONS * LOOKUP_POSITIONS


cdef void take_digits(PairTable* table) noexcept nogil:
    """Make as many planes as give each entry to 13 decimal digits, if so few can."""
    cdef double rest[LOOKUP_CODES][LOOKUP_CODES]
    cdef double unit = largest_entry(table) / INT16_MAX, digit
    cdef int16_t digits[32]
    cdef int plane, row, column, inexact
    memcpy(rest, table.entries, sizeof(rest))
    memset(digits, 0, sizeof(digits))
    for plane in range(MOST_PLANES if SHUFFLES_SHORTS and 1e-200 < unit < 1e200 else 0):
        inexact = 0
        for row in range(LOOKUP_CODES):
            for column in range(LOOKUP_CODES):
                digit = rint(rest[row][column] * (1 / unit))
                digits[column] = <int32_t>digit
                rest[row][column] -= digit * unit
                inexact += fabs(rest[row][column]) > 1e-13 * fabs(table.entries[row][column])
            table.shorts[plane][row] = short_table(digits)
        table.units[plane], unit = unit, unit / (2 * INT16_MAX)
        if not inexact:
            table.planes, table.squared, table.block = plane + 1, False, 65536
            return


cdef inline void add_shorts(
    const ShortTable* rows, bint squared, const uint8_t* codes, Py_ssize_t count, Py_ssize_t lag,
    double unit, double* sums
) noexcept nogil:
    """Add `count` positions to the sums of LOOKED_UP_SHORTS lags, two in each multiply-add."""
    cdef Pairs totals[2 * SHORT_VECTORS]
    cdef Pairs found[2][SHORT_VECTORS]
    cdef Pairs both, ones = repeat_int(0x00010001)
    cdef Pairs steps[2 * SHORT_VECTORS]
    cdef const uint8_t* at
    cdef Py_ssize_t i
    cdef int v, two, one, half
    for v in range(2 * SHORT_VECTORS):
        totals[v] = repeat_int(0)
    for i from 0 <= i < count by LOOKUP_POSITIONS:
        for v in range(2 * SHORT_VECTORS):
            steps[v] = repeat_int(0)
        for two in range(LOOKUP_POSITIONS // 2):
            for one in range(2):
                at = codes + i + 2 * two + one
                look_up_shorts(rows + at[0], at + lag, <int16_t*>found[one])
            for v in range(2 * SHORT_VECTORS):
                both = interleave_shorts(found[0][v // 2], found[1][v // 2], v % 2)
                steps[v] = multiply_add_pairs(steps[v], both, both if squared else ones)
        for v in range(2 * SHORT_VECTORS):
            totals[v] = add_pairs(totals[v], steps[v])
    for v in range(2 * SHORT_VECTORS):
        both = rejoin_halves(totals[v & ~1], totals[v | 1], v % 2)
        for half in range(2):
            add_doubles_to(
                sums + (2 * v + half) * DOUBLE_LANES,
                multiply_doubles(half_to_doubles(both, half), repeat_double(unit)),
            )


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


cdef void look_up_lags(
    const PairTable* table, const uint8_t* codes, Py_ssize_t length, Py_ssize_t lags, double* sums
) noexcept nogil:
    """Sum the entries at lags 1..lags. `sums` has room for LOOKED_UP_SHORTS more."""
    cdef Py_ssize_t lag, start, count, reached = min(lags, length - 1)
    cdef const ShortTable* rows
    cdef double unit
    cdef int plane
    if not SHUFFLES_SHORTS or not table.planes:
        for lag from 0 <= lag < reached by LOOKUP_LAGS:
            if reached - lag <= DOUBLE_LANES:
                sum_lookups(table.entries[0], codes, length, lag + 1, 1, sums + lag)
            else:
                sum_lookups(table.entries[0], codes, length, lag + 1, LOOKUP_VECTORS, sums + lag)
        return
    for lag from 0 <= lag < reached by LOOKED_UP_SHORTS:
        for start from 0 <= start < LOOKED_UP_SHORTS by DOUBLE_LANES:
            store_doubles(sums + lag + start, repeat_double(0))
        start = 0
        while start < length - lag - 1:
            count = min(table.block, length - lag - 1 - start)
            for plane in range(table.planes):
                rows, unit = <const ShortTable*>table.shorts[plane], table.units[plane]
                if table.squared:  # one call each, so that each is compiled on its own
                    add_shorts(rows, True, codes + start, count, lag + 1, unit, sums + lag)
                else:
                    add_shorts(rows, False, codes + start, count, lag + 1, unit, sums + lag)
            start += count


cdef inline void write_lags(
    const double* sums, const double* pairs, Py_ssize_t lags, bint mean, double missing, double* row
) noexcept nogil:
    cdef Py_ssize_t lag
    cdef double value
    for lag in range(lags):
        value = sums[lag] / pairs[lag] if mean else sums[lag]
        row[lag] = value if pairs[lag] > 0 else missing


cdef void look_up_pairs_in(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const LookupTask* task = <const LookupTask*>context
    cdef uint8_t* codes = <uint8_t*>(scratch + task.codes_at)
    cdef double* pairs = <double*>(scratch + task.pairs_at)
    cdef double* sums = <double*>(scratch + task.sums_at)
    cdef int32_t* places = <int32_t*>(scratch + task.masks_at)
    cdef Py_ssize_t lags = task.out.width, masks = 0
    cdef Py_ssize_t length = load_codes(&task.coder, &task.records, record, codes)
    if memchr(codes, task.coder.mask, length) != NULL:
        masks = find_masks(codes, length, task.coder.mask, places)
    if count_pairs(codes, length, task.coder.mask, places, masks, lags, pairs):
        task.records.flags[record] |= SHORT
    look_up_lags(&task.table, codes, length, lags, sums)
    write_lags(sums, pairs, lags, task.mean, task.records.missing, row_of(&task.out, record))


cdef inline void clear_table(PairTable* table) noexcept nogil:
    memset(table.entries, 0, sizeof(table.entries))
    table.planes = 0


def lagged_lookups(
    job, const uint8_t[::1] letters, coding, const double[:, ::1] table, double[:, :] out,
    bint mean=True, double unit=0,
):
    cdef LookupTask task
    cdef Py_ssize_t code, used = 0, lags = out.shape[1]
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    if not table.shape[0] == table.shape[1] == task.coder.mask < LOOKUP_CODES:
        raise ValueError(f"the table must be square, for fewer than {<int>LOOKUP_CODES} codes")
    clear_table(&task.table)
    for code in range(table.shape[0]):
        memcpy(task.table.entries[code], &table[code, 0], table.shape[1] * sizeof(double))
    if unit > 0:
        take_roots(&task.table, unit)
    task.mean, task.out = mean, output_of(out, &task.records, lags)
    task.codes_at = reserve(&used, code_bytes(&task.records))
    task.masks_at = reserve(&used, mask_bytes(&task.records))
    task.pairs_at = reserve(&used, (lags + STRETCH) * sizeof(double))
    task.sums_at = reserve(&used, (lags + LOOKED_UP_SHORTS) * sizeof(double))
    for_each_record(look_up_pairs_in, &task, &task.records, used)
