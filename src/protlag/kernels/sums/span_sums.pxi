# The three kinds of sum that a walk through spans updates: words, pairs and products of columns.

# Uses vectors.pxi: bytes_to_doubles, multiply_doubles, repeat_double, store_doubles, Doubles,
#     DOUBLE_LANES
# Uses records.pxi: fill, output_of, row_of, CACHE_LINE, COVARIANCE, GEARY, MORAN, Output, PRODUCT,
#     Records, SHORT, UNDEFINED
# Uses profile_rows.pxi: profiles_of, COLUMNS, NO_SCALING, Profile
# Uses profile_tiles.pxi: add_outer_products
# Uses profile_filtering.pxi: BODY, EDGE, PADDED
# Uses profile_products.pxi: finish_profile, ProductTask, Sums
# Uses spans.pxi: rows_of, walk_spans, Walk

from libc.math cimport NAN, rint
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t
from libc.string cimport memcpy

from . import arguments

cdef enum:
    TERMS = 4  # of each pair: a 1 that counts it, and three that the statistic needs
    LONGEST_UPDATED_WORD = 24
    WAITING_ROWS = 8

cdef struct WordUpdate:
    Records records
    Output out
    Py_ssize_t places[LONGEST_UPDATED_WORD]
    Py_ssize_t size, span
    int mask
    const int32_t* columns
    int64_t* totals
    bint relative


cdef void touch_words(
    const void* context, double* sums, const uint8_t* position, Py_ssize_t before, Py_ssize_t after,
    double sign
) noexcept nogil:
    """The sums are the count of each column, and then their total."""
    cdef const WordUpdate* task = <const WordUpdate*>context
    cdef Py_ssize_t own, letter, word
    cdef int code
    for own in range(task.size):
        if task.places[own] > before or task.span - task.places[own] > after:
            continue
        word = 0
        for letter in range(task.size):
            code = position[task.places[letter] - task.places[own]]
            if code >= task.mask:
                break
            word = word * task.mask + code
        else:
            sums[word if task.columns == NULL else task.columns[word]] += sign
            sums[task.out.width] += sign


cdef void finish_words(
    const void* context, const double* sums, const uint8_t* _first, Py_ssize_t _length,
    Py_ssize_t record
) noexcept nogil:
    cdef const WordUpdate* task = <const WordUpdate*>context
    cdef double* row = row_of(&task.out, record)
    cdef Py_ssize_t column, width = task.out.width
    cdef double total = sums[width], divisor = total if task.relative else 1
    if task.totals != NULL:
        task.totals[record] = <int64_t>total
    if total == 0:
        task.records.flags[record] |= SHORT
        fill(row, width, task.records.missing)
    else:
        for column in range(width):
            row[column] = sums[column] / divisor


def update_words(
    job,
    const uint8_t[::1] codes,
    spans,
    bytearray state,
    int mask,
    places,
    double[:, :] out,
    bint relative=True,
    const int32_t[::1] columns=None,
    int64_t[::1] totals=None,
):
    cdef WordUpdate task
    cdef Walk walk
    cdef Py_ssize_t i
    if not 0 < len(places) <= LONGEST_UPDATED_WORD or list(places) != sorted({0, *places}):
        raise ValueError("the places of a word must rise from 0")
    task.records, task.mask, task.relative = rows_of(job), mask, relative
    task.size, task.span = len(places), max(places)
    for i in range(task.size):
        task.places[i] = places[i]
    cdef int32_t word_count = (<object>mask) ** len(places)
    task.out = output_of(out, &task.records, word_count if columns is None else out.shape[1])
    task.columns = NULL
    if columns is not None:
        task.columns = &columns[0]
    task.totals = NULL if totals is None else &totals[0]
    cdef bint fits = columns is None or columns.shape[0] == word_count
    for i in range(word_count if fits and columns is not None else 0):
        fits &= 0 <= columns[i] < task.out.width
    if not fits or (totals is not None and totals.shape[0] != task.records.count):
        raise ValueError("columns and totals must fit out")
    walk.task, walk.touch, walk.finish = &task, touch_words, finish_words
    walk.track, walk.position_bytes, walk.size = &codes[0], 1, task.out.width + 1
    walk_spans(&walk, &task.records, codes.shape[0], spans, state)


cdef struct PairUpdate:
    Records records
    Output out
    const double* tables  # [channel][earlier code][later code][term]
    const double* units
    Py_ssize_t codes, channels, lags, channel_step, lag_step
    int statistic
    bint mean


cdef inline void add_terms(double* sums, const double* terms, double sign) noexcept nogil:
    cdef double updated[TERMS]  # a copy, which the compiler knows to overlap with nothing
    cdef int term
    for term in range(TERMS):
        updated[term] = sums[term] + sign * terms[term]
    for term in range(TERMS):
        sums[term] = updated[term]


cdef void touch_pairs(
    const void* context, double* sums, const uint8_t* position, Py_ssize_t before, Py_ssize_t after,
    double sign
) noexcept nogil:
    """The sums are [channel][lag][term]. At lag 0, each position is paired with itself."""
    cdef const PairUpdate* task = <const PairUpdate*>context
    cdef Py_ssize_t lag, _channel, lags = task.lags, code = position[0], row = task.codes * TERMS
    cdef const double* table = task.tables
    for _channel in range(task.channels):
        for lag in range(min(after, lags) + 1):
            add_terms(sums + lag * TERMS, table + code * row + position[lag] * TERMS, sign)
        for lag in range(1, min(before, lags) + 1):
            add_terms(sums + lag * TERMS, table + position[-lag] * row + code * TERMS, sign)
        sums += (lags + 1) * TERMS
        table += task.codes * row


cdef inline double spread_of(double count, double total, double squares) noexcept nogil:
    """The sum of squares about the mean. Going by way of a whole pivot cancels no digits."""
    cdef double pivot = rint(total / count), rest = total - count * pivot
    return squares - pivot * (total + rest) - rest * rest / count


cdef inline bint write_pair_means(
    const PairUpdate* task, int statistic, const double* own, double factor, double* target
) noexcept nogil:
    """Write one channel, and say whether any lag has no pair."""
    cdef const double* sums
    cdef double known = max(own[0], 1.0), missing = task.records.missing, pairs, value
    cdef double x_pivot = rint(own[1] / known), x_rest = (own[1] - known * x_pivot) / known
    cdef double y_pivot = rint(own[2] / known), y_rest = (own[2] - known * y_pivot) / known
    cdef double heads, tails
    cdef Py_ssize_t lag, step = task.lag_step
    cdef bint mean = task.mean
    cdef int64_t empty = 0
    for lag in range(task.lags):
        sums = own + (lag + 1) * TERMS
        pairs = sums[0]
        if statistic == PRODUCT:
            value = sums[1] + (sums[2] + sums[3])
        elif statistic == GEARY:
            value = sums[3]
        else:
            heads, tails = sums[1] - pairs * x_pivot, sums[2] - pairs * y_pivot
            value = sums[3] - y_pivot * sums[1] - x_pivot * tails  # still whole, and so exact
            value += pairs * x_rest * y_rest - y_rest * heads - x_rest * tails
        value = value * factor / (pairs if mean else 1)
        target[lag * step] = value if pairs > 0 else missing
        empty += pairs == 0
    return empty > 0


cdef void finish_pairs(
    const void* context, const double* sums, const uint8_t* _first, Py_ssize_t _length,
    Py_ssize_t record
) noexcept nogil:
    cdef const PairUpdate* task = <const PairUpdate*>context
    cdef double* target = row_of(&task.out, record)
    cdef double factor, spread, known = sums[0]
    cdef Py_ssize_t channel
    cdef bint short = False
    for channel in range(task.channels):
        factor = task.units[channel]
        if task.statistic == MORAN or task.statistic == GEARY:
            spread = spread_of(known, sums[1], sums[3] if task.statistic == MORAN else sums[2])
            factor = (known if task.statistic == MORAN else (known - 1) / 2) / spread
            if not spread > 0:
                factor = NAN
                task.records.flags[record] |= UNDEFINED * (known > 1)
        if task.statistic == PRODUCT:  # one call each, so that each is compiled on its own
            short = write_pair_means(task, PRODUCT, sums, factor, target)
        elif task.statistic == GEARY:
            short = write_pair_means(task, GEARY, sums, factor, target)
        else:
            short = write_pair_means(task, COVARIANCE, sums, factor, target)
        sums += (task.lags + 1) * TERMS
        target += task.channel_step
    if short:
        task.records.flags[record] |= SHORT


def update_pairs(
    job, const uint8_t[::1] codes, spans, bytearray state, terms, double[:, :, :] out,
    bint mean=True,
):
    cdef const double[:, :, :, ::1] tables = terms.tables
    cdef const double[::1] units = terms.units
    cdef PairUpdate task
    cdef Walk walk
    task.records, task.statistic, task.mean = rows_of(job), terms.statistic, mean
    task.channels, task.codes, task.lags = tables.shape[0], tables.shape[1], out.shape[2]
    if tables.shape[2] != task.codes or tables.shape[3] != TERMS or units.shape[0] != task.channels:
        raise ValueError("each channel needs a unit, and a square table of four terms")
    if out.shape[0] != task.records.count or out.shape[1] != task.channels:
        raise ValueError("out must have shape (records, channels, lags)")
    task.tables, task.units = &tables[0, 0, 0, 0], &units[0]
    task.out = Output(&out[0, 0, 0], out.strides[0] // 8, 0)
    task.channel_step, task.lag_step = out.strides[1] // 8, out.strides[2] // 8
    walk.task, walk.touch, walk.finish = &task, touch_pairs, finish_pairs
    walk.track, walk.position_bytes = &codes[0], 1
    walk.size = task.channels * (task.lags + 1) * TERMS
    walk_spans(&walk, &task.records, codes.shape[0], spans, state)


# The 400 sums of a lag. Storing them costs more than multiplying, so pairs of rows wait for others.
cdef struct LagSums:
    double cells[COLUMNS][PADDED]
    double earlier[WAITING_ROWS][PADDED]
    double later[WAITING_ROWS][PADDED]
    Py_ssize_t waiting
    char to_whole_line[CACHE_LINE - 8]


cdef inline Py_ssize_t lag_step(const ProductTask* task) noexcept nogil:
    return PADDED if task.block_width == COLUMNS else sizeof(LagSums) // sizeof(double)


cdef void add_waiting(LagSums* sums) noexcept nogil:
    add_outer_products(
        <Doubles*>sums.earlier, PADDED, <char*>sums.later, PADDED, sums.waiting, COLUMNS,
        sums.cells[0], PADDED,
    )
    sums.waiting = 0


cdef inline void widen_row(const uint8_t* position, double factor, double* row) noexcept nogil:
    cdef Doubles factors = repeat_double(factor)
    cdef int64_t edge = 0  # so as not to read past the row
    cdef int b
    for b from 0 <= b < BODY by DOUBLE_LANES:
        store_doubles(row + b, multiply_doubles(bytes_to_doubles(<int8_t*>position + b), factors))
    if EDGE > 0:
        memcpy(&edge, position + BODY, EDGE)
        store_doubles(row + BODY, multiply_doubles(bytes_to_doubles(<int8_t*>&edge), factors))


cdef inline void add_pair(
    const ProductTask* task, const uint8_t* first, Py_ssize_t lag, double sign, double* sums
) noexcept nogil:
    cdef double earlier[PADDED]
    cdef double later[PADDED]
    cdef Py_ssize_t column
    sums += PADDED + (lag - 1) * lag_step(task)
    cdef LagSums* block = <LagSums*>sums
    if task.block_width == COLUMNS:
        widen_row(first, sign, earlier)
        widen_row(first + lag * COLUMNS, 1, later)
        for column in range(PADDED):
            sums[column] += earlier[column] * later[column]
        return
    if block.waiting == WAITING_ROWS:
        add_waiting(block)
    widen_row(first, sign, block.earlier[block.waiting])
    widen_row(first + lag * COLUMNS, 1, block.later[block.waiting])
    block.waiting += 1


cdef void touch_products(
    const void* context, double* sums, const uint8_t* position, Py_ssize_t before, Py_ssize_t after,
    double sign
) noexcept nogil:
    """The sums are the totals of the columns, and then the products of each lag."""
    cdef const ProductTask* task = <const ProductTask*>context
    cdef double own[PADDED]
    cdef Py_ssize_t lag, column
    widen_row(position, sign, own)
    for column in range(PADDED):
        sums[column] += own[column]
    for lag in range(1, min(after, task.lags) + 1):
        add_pair(task, position, lag, sign, sums)
    for lag in range(1, min(before, task.lags) + 1):
        add_pair(task, position - lag * COLUMNS, lag, sign, sums)


cdef void finish_products(
    const void* context, const double* held, const uint8_t* first, Py_ssize_t length,
    Py_ssize_t record
) noexcept nogil:
    cdef const ProductTask* task = <const ProductTask*>context
    cdef Profile profile = task.batch
    cdef Sums sums
    cdef Py_ssize_t lag
    profile.small, profile.length = <const int8_t*>first, length
    sums.products, sums.bias = <double*>held + PADDED, 0
    sums.stride, sums.lag_step = PADDED, lag_step(task)
    for lag in range(task.lags if task.block_width > COLUMNS else 0):
        add_waiting(<LagSums*>(sums.products + lag * sums.lag_step))
    sums.lags = max(min(task.lags, length - 1), 0)
    memcpy(sums.totals, held, sizeof(sums.totals))
    finish_profile(task, profile, sums, record)


def update_products(
    job,
    const int8_t[:, ::1] scores,
    spans,
    bytearray state,
    Py_ssize_t lags,
    double[:, :] out,
    int statistic=arguments.Statistic.PRODUCT,
    bint mean=True,
):
    cdef ProductTask task
    cdef Walk walk
    if lags < 1 or divmod(out.shape[1], <object>lags) not in ((20, 0), (380, 0), (400, 0)):
        raise ValueError("out needs 20, 380 or 400 columns for each lag")
    if statistic != PRODUCT and statistic != COVARIANCE:
        raise ValueError("only products and covariances are updated")
    task.batch, task.records = profiles_of(scores, None, NO_SCALING), rows_of(job)
    task.first_lag, task.lags, task.statistic, task.mean = 1, lags, statistic, mean
    task.block_width, task.out = out.shape[1] // lags, output_of(out, &task.records, out.shape[1])
    walk.task, walk.touch, walk.finish = &task, touch_products, finish_products
    walk.track, walk.position_bytes = <const uint8_t*>&scores[0, 0], COLUMNS
    walk.size = PADDED + lags * lag_step(&task)
    walk_spans(&walk, &task.records, scores.shape[0], spans, state)
