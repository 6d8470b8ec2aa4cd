# Lagged products of property scales along a sequence.
#
# A track is a sequence spelt as one property's levels, with zeros for masks and around its ends.
# Levels are taken relative to one of the record's own codes: then a constant track is exactly zero,
# and centring cancels few digits. Every statistic follows from the products of two tracks and from
# sums over their edges.

from libc.math cimport INFINITY, NAN
from libc.stdint cimport INT32_MAX, int16_t, int32_t, int64_t, uint8_t
from libc.string cimport memset

cdef enum:
    # A tile multiplies BACK_SHIFTS views of one track by FORWARD_SHIFTS views of the other,
    # so that 8 loads give 16 lags.
    BACK_SHIFTS = REGISTERS // 8
    FORWARD_SHIFTS = 4
    TILE_LAGS = BACK_SHIFTS * FORWARD_SHIFTS
    SHORT_LANES = VECTOR_BYTES // 2
    MAX_WHOLE_LEVEL = 8191  # 32 products of these fit in 32 bits

ctypedef fused Level:
    int16_t
    double

cdef struct Scale:
    double levels[MAX_CODES]
    int16_t whole_levels[MAX_CODES]
    double zero, unit
    Py_ssize_t block  # positions whose products add up within 32 bits; 0 unless levels are whole

cdef struct ScaleTask:
    Records records
    Coder coder
    Scale* scales
    const int64_t* channels
    Py_ssize_t channel_count, lags
    int statistic
    double least  # rounding must not take a mean of squares below zero
    Output out, composition
    Py_ssize_t channel_step, lag_step
    bint averaged
    Py_ssize_t codes_at, bounds_at, pairs_at, sums_at, changes_at, values_at
    Py_ssize_t tracks_at[2]

# What is known of one record before any property is looked at
cdef struct Survey:
    const uint8_t* codes
    Py_ssize_t length, known
    Py_ssize_t lags  # those that the length allows
    Runs runs
    int pivot  # the code whose level counts as zero
    int32_t counts[MAX_CODES]


cdef inline Py_ssize_t whole_vectors(Py_ssize_t lags) noexcept nogil:
    """A few lags too many cost less than a loop's ragged end."""
    return (lags + SHORT_LANES - 1) & -SHORT_LANES


cdef inline void spell_track(
    const ScaleTask* task, const Survey* record, Py_ssize_t scale, Level* track
) noexcept nogil:
    cdef const Level* levels
    if Level is double:
        levels = task.scales[scale].levels
    else:
        levels = task.scales[scale].whole_levels
    cdef Level pivot = levels[record.pivot]
    cdef const uint8_t* codes = record.codes
    cdef Py_ssize_t i, length = record.length
    cdef int16_t code, mask = task.coder.mask
    cdef Level table[MAX_CODES]
    for code in range(32):
        table[code] = (levels[code] - pivot) * (code < mask)
    for code in range(32, mask + 1):
        table[code] = (levels[code] - pivot) * (code < mask)
    if mask >= LOOKUP_CODES:
        for i in range(length):
            track[i] = table[codes[i]]
    elif Level is double:
        for i from 0 <= i < length by DOUBLE_LANES:
            store_doubles(track + i, look_up_doubles(table, codes + i))
    else:
        for i from 0 <= i < length by SHORT_LANES:
            look_up_shorts(table, codes + i, track + i)
    for i from 0 <= i < whole_vectors(record.lags) + TILE_LAGS + SHORT_LANES by SHORT_LANES:
        memset(track + length + i, 0, SHORT_LANES * sizeof(Level))


cdef inline void fold(Vector* totals, int lanes, int level) noexcept nogil:
    cdef int i
    for i in range(TILE_LAGS >> (level + 1) if lanes >> level > 1 else 0):
        if Vector is Doubles:
            totals[i] = fold_doubles(totals[2 * i], totals[2 * i + 1], level)
        elif Vector is Pairs:
            totals[i] = fold_pairs(totals[2 * i], totals[2 * i + 1], level)


cdef inline void add_tile(
    Vector* _kind, const char* x, const char* y, Py_ssize_t size, double* sums
) noexcept nogil:
    """Add the products of `size` bytes of two tracks, at lags 0..TILE_LAGS - 1, to sums."""
    cdef Py_ssize_t level_bytes = 8 if Vector is Doubles else 2, i
    cdef int back, forward, lag, lanes = VECTOR_BYTES // lane_bytes(_kind)
    cdef Vector totals[TILE_LAGS]
    cdef Vector earlier[BACK_SHIFTS]
    cdef Vector later
    for lag in range(TILE_LAGS):
        clear(&totals[lag])
    for i from 0 <= i < size by VECTOR_BYTES:
        for back in range(BACK_SHIFTS):
            load(&earlier[back], x + i - back * level_bytes)
        for forward in range(FORWARD_SHIFTS):
            load(&later, y + i + forward * BACK_SHIFTS * level_bytes)
            for back in range(BACK_SHIFTS):
                lag = forward * BACK_SHIFTS + back
                totals[lag] = multiply_add(totals[lag], earlier[back], later)
    # Folding vectors in pairs leaves each lag's sum in one lane.
    fold(totals, lanes, 0)
    fold(totals, lanes, 1)
    fold(totals, lanes, 2)
    fold(totals, lanes, 3)
    for lag in range(TILE_LAGS // lanes):
        add_lanes_to(sums + lag * lanes, totals[lag])


cdef inline void multiply_tracks(
    const Survey* record, const Level* x, const Level* y, Py_ssize_t block, double* sums
) noexcept nogil:
    """sums[lag] = the sum of x[i] * y[i + lag] from lag 0, widened after each block."""
    cdef Py_ssize_t lag, start, size
    for lag from 0 <= lag < record.lags + 1 by TILE_LAGS:
        fill(sums + lag, TILE_LAGS, 0)
        start = 0
        while start < record.length - lag:
            size = min(block, record.length - lag - start) * sizeof(Level)
            if Level is double:
                add_tile(<Doubles*>NULL, <char*>&x[start], <char*>&y[start + lag], size, sums + lag)
            else:
                add_tile(<Pairs*>NULL, <char*>&x[start], <char*>&y[start + lag], size, sums + lag)
            start += block


cdef inline double edge_term(double level, bint squared) noexcept nogil:
    return level * level if squared else level


cdef inline void add_edge(
    const Level* x, const Level* y, Py_ssize_t lags, bint squared, double x_weight, double y_weight,
    double* changes
) noexcept nogil:
    cdef Py_ssize_t lag
    for lag in range(lags):
        changes[lag] += (
            x_weight * edge_term(x[-1 - lag], squared) + y_weight * edge_term(y[lag], squared)
        )


cdef inline void add_edges(
    const Survey* record, const Level* x, const Level* y, bint squared, double x_weight,
    double y_weight, double* changes
) noexcept nogil:
    """Add how each lag changes the sum of x_weight * x + y_weight * y (or squares) over its pairs.

    One more lag moves the partners of a run by one place, so only the run's ends matter.
    """
    cdef Py_ssize_t run, start, end, lags = whole_vectors(record.lags)
    for run in range(record.runs.count):
        start, end = record.runs.bounds[2 * run], record.runs.bounds[2 * run + 1]
        add_edge(x + end, y + start, lags, squared, -x_weight, -y_weight, changes)
        if record.runs.count > 1:
            add_edge(x + start, y + end, lags, squared, x_weight, y_weight, changes)


cdef inline double sum_of_track(
    const ScaleTask* task, const Survey* record, Py_ssize_t scale
) noexcept nogil:
    cdef const double* levels = task.scales[scale].levels
    cdef double total = 0, pivot = levels[record.pivot]
    cdef int code
    for code in range(task.coder.mask):
        total += record.counts[code] * (levels[code] - pivot)
    return total


cdef inline double centre_of_track(
    const ScaleTask* task, const Survey* record, Py_ssize_t scale, double total
) noexcept nogil:
    if task.statistic == PRODUCT:
        return task.scales[scale].zero - task.scales[scale].levels[record.pivot]
    return total / record.known


cdef bint add_channel(
    Level* _kind, const ScaleTask* task, const Survey* record, Py_ssize_t u, Py_ssize_t v,
    Py_ssize_t block, char* scratch
) noexcept nogil:
    """Add the statistic of scales u and v, summed over pairs. False if it is undefined.

    At each lag it is `values` plus the running sum of `changes`.
    """
    cdef Level* x = <Level*>(scratch + task.tracks_at[0])
    cdef Level* y = <Level*>(scratch + task.tracks_at[u != v])
    cdef double* sums = <double*>(scratch + task.sums_at)
    cdef double* changes = <double*>(scratch + task.changes_at)
    cdef double* pairs = <double*>(scratch + task.pairs_at)
    cdef double* values = <double*>(scratch + task.values_at)
    cdef double factor = task.scales[u].unit * task.scales[v].unit, spread = 1
    cdef double x_total = 0, y_total, x_centre, y_centre, at_lag_zero
    cdef Py_ssize_t lag, lags = whole_vectors(record.lags)
    spell_track(task, record, u, x)
    if u != v:
        spell_track(task, record, v, y)
    multiply_tracks(record, x, y, block, sums)
    if task.statistic != SQUARED_DIFFERENCE:
        x_total = sum_of_track(task, record, u)
    if task.statistic == MORAN or task.statistic == GEARY:
        spread = sums[0] - x_total * x_total / record.known
        factor = record.known if task.statistic == MORAN else (record.known - 1) / 2.0
        factor = factor / spread if spread > 0 else NAN
    if task.statistic == SQUARED_DIFFERENCE or task.statistic == GEARY:
        add_edges(record, x, y, True, factor, factor, changes)
        at_lag_zero = sums[0]
        for lag in range(lags):
            values[lag] += 2 * factor * (at_lag_zero - sums[lag + 1])
    else:
        y_total = x_total if u == v else sum_of_track(task, record, v)
        x_centre = centre_of_track(task, record, u, x_total)
        y_centre = centre_of_track(task, record, v, y_total)
        add_edges(record, x, y, False, -factor * y_centre, -factor * x_centre, changes)
        at_lag_zero = y_centre * x_total + x_centre * y_total
        for lag in range(lags):
            values[lag] += factor * (sums[lag + 1] - at_lag_zero + pairs[lag] * x_centre * y_centre)
    return spread > 0


cdef inline void write_means(
    const ScaleTask* task, Py_ssize_t channels, char* scratch, double* target
) noexcept nogil:
    """Turn what add_channel gathered into means, and clear it for the next."""
    cdef double* values = <double*>(scratch + task.values_at)
    cdef double* changes = <double*>(scratch + task.changes_at)
    cdef const double* pairs = <double*>(scratch + task.pairs_at)
    cdef double missing = task.records.missing, least = task.least, mean, change = 0
    cdef Py_ssize_t lag, step = task.lag_step, lags = whole_vectors(task.lags)
    for lag in range(task.lags):
        change += changes[lag]
        changes[lag] = change
    for lag in range(lags):
        mean = (values[lag] + changes[lag]) / (pairs[lag] * channels)
        values[lag] = (least if mean < least else mean) if pairs[lag] > 0 else missing
    for lag in range(task.lags):
        target[lag * step] = values[lag]
    for lag in range(lags):
        values[lag] = changes[lag] = 0


cdef void multiply_scales_in(const void* context, Py_ssize_t index, char* scratch) noexcept nogil:
    cdef const ScaleTask* task = <const ScaleTask*>context
    cdef uint8_t* codes = <uint8_t*>(scratch + task.codes_at)
    cdef double* pairs = <double*>(scratch + task.pairs_at)
    cdef double* row = row_of(&task.out, index)
    cdef int code, mask = task.coder.mask
    cdef int64_t best = 0
    cdef Py_ssize_t channel, u, v, block
    cdef bint defined = True
    cdef Survey record
    record.codes = codes
    record.length = load_codes(&task.coder, &task.records, index, codes)
    record.known = count_codes(codes, record.length, mask, record.counts)
    record.lags = min(task.lags, record.length - 1) if record.known > 1 else 0
    record.runs = Runs(<int32_t*>(scratch + task.bounds_at), 1)
    record.runs.bounds[0], record.runs.bounds[1] = 0, record.length
    if record.known < record.length:
        record.runs = find_runs(codes, record.length, mask, record.runs.bounds)
    if count_pairs(codes, record.length, mask, record.runs, task.lags, pairs) or not record.known:
        task.records.flags[index] |= SHORT
    if task.composition.first != NULL and record.known:
        write_counts(record.counts, mask, record.known, row_of(&task.composition, index))
    elif task.composition.first != NULL:
        fill(row_of(&task.composition, index), mask, task.records.missing)
    record.pivot = codes[record.runs.bounds[0]] if record.known else 0
    if task.statistic != PRODUCT and task.statistic != SQUARED_DIFFERENCE:
        for code in range(mask):  # the commonest lies near the record's own mean
            best = max(best, <int64_t>record.counts[code] << 8 | code)
        record.pivot = best & 255

    for channel in range(task.channel_count):
        u, v = task.channels[2 * channel], task.channels[2 * channel + 1]
        block = min(task.scales[u].block, task.scales[v].block)
        if record.lags and block:
            defined &= add_channel(<int16_t*>NULL, task, &record, u, v, block, scratch)
        elif record.lags:
            defined &= add_channel(<double*>NULL, task, &record, u, v, 4096, scratch)
        if not task.averaged:
            write_means(task, 1, scratch, row + channel * task.channel_step)
    if task.averaged:
        write_means(task, task.channel_count, scratch, row)
    if not defined:
        task.records.flags[index] |= UNDEFINED


cdef bytearray tabulate_scales(const double[:, ::1] levels, const double[:, ::1] terms):
    cdef bytearray memory = bytearray(levels.shape[0] * sizeof(Scale))
    cdef Scale* scale = <Scale*><char*>memory
    cdef Py_ssize_t index, code
    cdef double top
    for index in range(levels.shape[0]):
        scale.zero, scale.unit, top = terms[index, 0], terms[index, 1], terms[index, 2]
        if top <= MAX_WHOLE_LEVEL:
            scale.block = <Py_ssize_t>(INT32_MAX / 32 / max(top * top, 1.0)) * 32
        for code in range(levels.shape[1]):
            scale.levels[code] = levels[index, code]
            if scale.block:
                scale.whole_levels[code] = <int16_t>levels[index, code]
        scale += 1
    return memory


def scale_products(
    job,
    const uint8_t[::1] letters,
    coding,
    scales,
    const int64_t[:, ::1] channels,
    int statistic,
    double[:, :, :] out,
    double[:, :] composition=None,
):
    cdef const double[:, ::1] levels = scales.levels
    cdef const double[:, ::1] terms = scales.terms
    cdef ScaleTask task
    cdef Py_ssize_t i, used = 0, lags = out.shape[2]
    cdef bint crossed = False
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    if levels.shape[1] != task.coder.mask or terms.shape[0] != levels.shape[0]:
        raise ValueError("the scales do not fit the coding")
    if out.shape[0] != task.records.count or out.shape[1] not in (1, channels.shape[0]):
        raise ValueError("out must have shape (records, channels or 1, lags)")
    for i in range(channels.shape[0]):
        if not (0 <= channels[i, 0] < levels.shape[0] and 0 <= channels[i, 1] < levels.shape[0]):
            raise ValueError("a channel names a scale that is not there")
        crossed |= channels[i, 0] != channels[i, 1]
    if crossed and statistic != PRODUCT and statistic != COVARIANCE:
        raise ValueError("this statistic takes one scale at a time")
    cdef bytearray tables = tabulate_scales(levels, terms)
    task.scales, task.channels = <Scale*><char*>tables, &channels[0, 0]
    task.channel_count, task.lags, task.statistic = channels.shape[0], lags, statistic
    task.out = Output(&out[0, 0, 0], out.strides[0] // 8, 0)
    task.channel_step, task.lag_step = out.strides[1] // 8, out.strides[2] // 8
    task.least = 0 if statistic == SQUARED_DIFFERENCE or statistic == GEARY else -INFINITY
    task.averaged = out.shape[1] == 1
    task.composition.first = NULL
    if composition is not None:
        task.composition = output_of(composition, &task.records, task.coder.mask)

    cdef Py_ssize_t margin = min(lags, task.records.longest) + TILE_LAGS + 3 * SHORT_LANES
    for i in range(1 + crossed):
        reserve(&used, margin * sizeof(double))  # stays zero
        task.tracks_at[i] = reserve(&used, (task.records.longest + margin) * sizeof(double))
    task.codes_at = reserve(&used, code_bytes(&task.records))
    task.bounds_at = reserve(&used, (task.records.longest + 2) * sizeof(int32_t))
    task.pairs_at = reserve(&used, whole_vectors(lags) * sizeof(double))
    task.changes_at = reserve(&used, whole_vectors(lags) * sizeof(double))
    task.values_at = reserve(&used, whole_vectors(lags) * sizeof(double))
    task.sums_at = reserve(&used, (whole_vectors(lags) + TILE_LAGS) * sizeof(double))
    for_each_record(multiply_scales_in, &task, &task.records, used)
