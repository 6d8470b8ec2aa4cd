# Lagged products of property scales, with vectors along the sequence.
#
# A track is a sequence spelt as one property's levels, with zeros for masks and around its ends.
# Levels are taken relative to one of the record's own codes: then a constant track is exactly zero,
# and centring cancels few digits. Every statistic follows from the products of two tracks and from
# sums over their edges.

# Uses vectors.pxi: add_doubles_to, add_lanes_to, add_quad_bias, clear, fold_doubles, fold_pairs,
#     fold_quads, keep_in_register, lane_bytes, load, look_up_bytes, look_up_doubles,
#     look_up_shorts, multiply_add, multiply_add_doubles, multiply_doubles, repeat_double,
#     repeat_int, reverse_lanes, short_table, store_doubles, store_lanes, subtract_doubles,
#     total_lanes, widen_levels, Doubles, DOUBLE_LANES, FULL_RANGE_QUADS, LOOKED_UP_SHORTS,
#     LOOKUP_CODES, Pairs, Quads, QUAD_BIAS, REGISTERS, ShortTable, Vector, VECTOR_BYTES
# Uses records.pxi: fill, GEARY, MORAN, PRODUCT, SQUARED_DIFFERENCE
# Uses codes.pxi: MAX_CODES
# Uses scale_task.pxi: over_variance, takes_differences, ScaleTask, Survey

from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t
from libc.string cimport memset

cdef enum:
    # A tile multiplies BACK_SHIFTS views of one track by FORWARD_SHIFTS views of the other,
    # so that 8 loads give 16 lags.
    BACK_SHIFTS = REGISTERS // 8
    FORWARD_SHIFTS = 4
    TILE_LAGS = BACK_SHIFTS * FORWARD_SHIFTS
    SHORT_LANES = VECTOR_BYTES // 2
    BYTE_BLOCK = 65536  # products of two bytes that fit in 32 bits

ctypedef fused Level:
    int8_t
    int16_t
    double


cdef inline Py_ssize_t whole_vectors(Py_ssize_t lags) noexcept nogil:
    return (lags + SHORT_LANES - 1) & -SHORT_LANES


cdef inline Py_ssize_t looped_lags(Py_ssize_t lags) noexcept nogil:
    """A few lags too many cost less than a loop's ragged end, unless that is all there is."""
    return lags if lags < 4 else whole_vectors(lags)


cdef inline void spell_track(
    const ScaleTask* task, const Survey* record, Py_ssize_t scale, Level* track
) noexcept nogil:
    cdef const Level* levels
    if Level is double:
        levels = task.scales[scale].levels
    elif Level is int16_t:
        levels = task.scales[scale].short_levels
    else:
        levels = task.scales[scale].byte_levels
    cdef Level pivot = levels[record.pivot]
    cdef const uint8_t* codes = record.codes
    cdef Py_ssize_t i, length = record.length
    cdef int16_t code, mask = task.coder.mask
    cdef Level table[MAX_CODES]
    cdef ShortTable shorts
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
    elif Level is int16_t:
        shorts = short_table(table)
        for i from 0 <= i < length by LOOKED_UP_SHORTS:
            look_up_shorts(&shorts, codes + i, track + i)
    else:
        for i from 0 <= i < length by VECTOR_BYTES:
            look_up_bytes(<uint8_t*>table, codes + i, <uint8_t*>track + i)
    cdef Py_ssize_t zeros = (whole_vectors(record.lags) + TILE_LAGS) * sizeof(Level) + VECTOR_BYTES
    for i from 0 <= i < zeros by VECTOR_BYTES:
        memset(<char*>(track + length) + i, 0, VECTOR_BYTES)


cdef inline void fold(Vector* totals, int lanes, int level) noexcept nogil:
    cdef int i
    for i in range(TILE_LAGS >> (level + 1) if lanes >> level > 1 else 0):
        if Vector is Doubles:
            totals[i] = fold_doubles(totals[2 * i], totals[2 * i + 1], level)
        elif Vector is Pairs:
            totals[i] = fold_pairs(totals[2 * i], totals[2 * i + 1], level)
        else:
            totals[i] = fold_quads(totals[2 * i], totals[2 * i + 1], level)


cdef inline void add_tile(
    Vector* _kind, const char* x, const char* y, Py_ssize_t size, int forwards, double* sums
) noexcept nogil:
    """Add the products of `size` bytes of two tracks to sums, for forwards * BACK_SHIFTS lags."""
    cdef Py_ssize_t level_bytes = 8 if Vector is Doubles else 2 if Vector is Pairs else 1, i
    cdef int back, forward, lag, lanes = VECTOR_BYTES // lane_bytes(_kind)
    cdef Vector totals[TILE_LAGS]
    cdef Vector earlier[BACK_SHIFTS]
    cdef Vector later
    for lag in range(TILE_LAGS):
        clear(&totals[lag])
    for i from 0 <= i < size by VECTOR_BYTES:
        for back in range(BACK_SHIFTS):
            load(&earlier[back], x + i - back * level_bytes)
        for forward in range(forwards):
            load(&later, y + i + forward * BACK_SHIFTS * level_bytes)
            if Vector is Quads:
                later = add_quad_bias(later)
            keep_in_register(later)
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


cdef inline void add_lags(
    Vector* _kind, const void* x, const void* y, Py_ssize_t size, Py_ssize_t lags, double* sums
) noexcept nogil:
    if lags <= BACK_SHIFTS:  # one call each, so that each is compiled on its own
        add_tile(_kind, <const char*>x, <const char*>y, size, 1, sums)
    elif lags <= 2 * BACK_SHIFTS:
        add_tile(_kind, <const char*>x, <const char*>y, size, 2, sums)
    else:
        add_tile(_kind, <const char*>x, <const char*>y, size, FORWARD_SHIFTS, sums)


cdef inline void multiply_tracks(
    const Survey* record, const Level* x, const Level* y, Py_ssize_t block, double* sums
) noexcept nogil:
    """sums[lag] = the sum of x[i] * y[i + lag] from lag 0, widened after each block.

    Sums of bytes are too large by QUAD_BIAS times the total of x.
    """
    cdef Py_ssize_t lag, start, size, end, left
    for lag from 0 <= lag < record.lags + 1 by TILE_LAGS:
        fill(sums + lag, TILE_LAGS, 0)
        left = record.lags + 1 - lag
        start, end = 0, record.length + BACK_SHIFTS - 1 if Level is int8_t else record.length - lag
        while start < end:
            size = min(block, end - start) * sizeof(Level)
            if Level is double:
                add_lags(<Doubles*>NULL, x + start, y + start + lag, size, left, sums + lag)
            elif Level is int16_t:
                add_lags(<Pairs*>NULL, x + start, y + start + lag, size, left, sums + lag)
            else:
                add_lags(<Quads*>NULL, x + start, y + start + lag, size, left, sums + lag)
            start += block


cdef inline double edge_term(double level, bint squared) noexcept nogil:
    return level * level if squared else level


cdef inline void add_edges(
    const ScaleTask* task, const Survey* record, const Level* x, const Level* y, bint squared,
    double x_weight, double y_weight, char* scratch
) noexcept nogil:
    """From the sum of x_weight * x + y_weight * y (or squares), take what has no partner at a lag.

    That is one more position at each end for each lag, and whatever faces a mask.
    """
    cdef double* changes = <double*>(scratch + task.changes_at)
    cdef const Level* end = x + record.length
    cdef Py_ssize_t lag
    for lag in range(looped_lags(record.lags)):
        changes[lag] -= (
            x_weight * edge_term(end[-1 - lag], squared) + y_weight * edge_term(y[lag], squared)
        )
    if record.known < record.length:
        take_facing_masks(task, record, x, y, squared, x_weight, y_weight, scratch)


cdef inline void sum_windows(
    Vector* _kind, const char** tracks, int size, const int32_t* places, Py_ssize_t count,
    bint squared, double* sums
) noexcept nogil:
    """For two tracks, sum the SHORT_LANES levels or squares from each of 32 places or fewer."""
    cdef int v, lanes = VECTOR_BYTES // lane_bytes(_kind), vectors = SHORT_LANES // lanes
    cdef Vector totals[8]
    cdef Vector levels, ones
    cdef const char* window
    cdef Py_ssize_t i
    for v in range(2 * vectors):
        clear(&totals[v])
    for i in range(count):
        for v in range(2 * vectors):
            window = tracks[v // vectors] + (<Py_ssize_t>places[i] + v % vectors * lanes) * size
            if Vector is Pairs:
                levels, ones = widen_levels(window, size), repeat_int(1)
            elif Vector is Doubles:
                ones = repeat_double(1)
                load(&levels, window)
            totals[v] = multiply_add(totals[v], levels, levels if squared else ones)
    for v in range(2 * vectors):
        store_lanes(sums + v * lanes, totals[v])


cdef void take_facing_masks(
    const ScaleTask* task, const Survey* record, const Level* x, const Level* y, bint squared,
    double x_weight, double y_weight, char* scratch
) noexcept nogil:
    """At each lag, take off the terms of x that lie so far before a mask, and those of y after."""
    cdef Py_ssize_t i, lag, start, count, masks = record.length - record.known
    cdef double* values = <double*>(scratch + task.values_at)
    cdef const char* tracks[2]
    cdef const int32_t* places
    cdef double sums[2 * SHORT_LANES]
    cdef Doubles before, after
    for lag from 0 <= lag < record.lags by SHORT_LANES:
        tracks[0], tracks[1] = <char*>(x - lag - SHORT_LANES), <char*>(y + lag + 1)
        for start from 0 <= start < masks by 32:
            places, count = record.masks + start, min(masks - start, 32)
            if Level is double:
                sum_windows(<Doubles*>NULL, tracks, sizeof(Level), places, count, squared, sums)
            else:
                sum_windows(<Pairs*>NULL, tracks, sizeof(Level), places, count, squared, sums)
            for i from 0 <= i < SHORT_LANES by DOUBLE_LANES:
                load(&before, sums + SHORT_LANES - DOUBLE_LANES - i)
                load(&after, sums + SHORT_LANES + i)
                before = multiply_doubles(reverse_lanes(before), repeat_double(-x_weight))
                add_doubles_to(
                    values + lag + i, multiply_add_doubles(before, after, repeat_double(-y_weight))
                )


cdef inline double sum_of_track(
    const ScaleTask* task, const Survey* record, Py_ssize_t scale
) noexcept nogil:
    cdef const double* levels = task.scales[scale].levels
    cdef Doubles total = repeat_double(0), pivot = repeat_double(levels[record.pivot]), count, level
    cdef int code
    for code from 0 <= code < task.coder.mask by DOUBLE_LANES:
        load(&count, record.weights + code)
        load(&level, levels + code)
        total = multiply_add_doubles(total, count, subtract_doubles(level, pivot))
    return total_lanes(total)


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
    cdef double* pairs = <double*>(scratch + task.pairs_at)
    cdef double* values = <double*>(scratch + task.values_at)
    cdef double factor = task.scales[u].unit * task.scales[v].unit, spread = 1
    cdef double x_total = 0, y_total, x_centre, y_centre, at_lag_zero
    cdef Py_ssize_t lag, lags = looped_lags(record.lags)
    spell_track(task, record, u, x)
    if u != v:
        spell_track(task, record, v, y)
    multiply_tracks(record, x, y, block, sums)
    if task.statistic != SQUARED_DIFFERENCE:
        x_total = sum_of_track(task, record, u)
        if Level is int8_t:  # in a squared difference the excess cancels
            for lag in range(lags + 1):
                sums[lag] -= QUAD_BIAS * x_total
    if task.statistic == MORAN or task.statistic == GEARY:
        spread = sums[0] - x_total * x_total / record.known
        factor = over_variance(task, record.known, spread)
    if takes_differences(task):
        add_edges(task, record, x, y, True, factor, factor, scratch)
        at_lag_zero = sums[0]
        for lag in range(lags):
            values[lag] += 2 * factor * (at_lag_zero - sums[lag + 1])
    else:
        y_total = x_total if u == v else sum_of_track(task, record, v)
        x_centre = centre_of_track(task, record, u, x_total)
        y_centre = centre_of_track(task, record, v, y_total)
        add_edges(task, record, x, y, False, -factor * y_centre, -factor * x_centre, scratch)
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
    cdef Py_ssize_t lag, step = task.lag_step, lags = looped_lags(task.lags)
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


cdef inline bint fits_bytes(
    const ScaleTask* task, const Survey* record, Py_ssize_t scale
) noexcept nogil:
    cdef double pivot = task.scales[scale].levels[record.pivot]
    return FULL_RANGE_QUADS and pivot <= 128 and task.scales[scale].top - pivot <= 127


cdef inline bint multiply_along_tracks(
    const ScaleTask* task, const Survey* record, char* scratch, double* row
) noexcept nogil:
    """Fill the row one channel at a time. False if any is undefined."""
    cdef Py_ssize_t channel, u, v, block
    cdef bint defined = True
    for channel in range(task.channel_count):
        u, v = task.channels[2 * channel], task.channels[2 * channel + 1]
        block = min(task.scales[u].block, task.scales[v].block)
        if record.lags and fits_bytes(task, record, u) and fits_bytes(task, record, v):
            defined &= add_channel(<int8_t*>NULL, task, record, u, v, BYTE_BLOCK, scratch)
        elif record.lags and block:
            defined &= add_channel(<int16_t*>NULL, task, record, u, v, block, scratch)
        elif record.lags:
            defined &= add_channel(<double*>NULL, task, record, u, v, 4096, scratch)
        if not task.averaged:
            write_means(task, 1, scratch, row + channel * task.channel_step)
    if task.averaged:
        write_means(task, task.channel_count, scratch, row)
    return defined
