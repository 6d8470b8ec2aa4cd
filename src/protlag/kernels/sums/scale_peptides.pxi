# Lagged products of property scales, with vectors across the channels.
#
# A peptide is shorter than one vector along it, so here each lane is a channel and each pair is
# visited in turn.

# Uses vectors.pxi: add_doubles, divide_doubles, load, multiply_add_doubles, repeat_double,
#     round_up, store_doubles, subtract_doubles, Doubles, DOUBLE_LANES
# Uses records.pxi: fill, GEARY, MORAN
# Uses scale_task.pxi: over_variance, takes_differences, takes_own_mean, Scale, ScaleTask, Survey

cdef enum:
    PEPTIDE_LENGTH = 64
    PEPTIDE_CHANNELS = 256
    CHANNEL_LANES = 8


cdef inline bint is_peptide(Py_ssize_t length, Py_ssize_t lags, Py_ssize_t channels) noexcept nogil:
    """Whether the pairs cost less than the fixed work of a track for each channel."""
    cdef Py_ssize_t vectors = round_up(channels, CHANNEL_LANES) // DOUBLE_LANES
    return (
        length <= PEPTIDE_LENGTH
        and channels <= PEPTIDE_CHANNELS
        and length * (min(lags, length) + 2) * vectors < 150 * channels
    )


cdef bytearray tabulate_by_code(const ScaleTask* task):
    cdef Py_ssize_t codes = task.coder.mask, channel, side, code, place
    cdef bytearray memory = bytearray(
        round_up(task.channel_count, CHANNEL_LANES) * 2 * codes * sizeof(double)
    )
    cdef double* table = <double*><char*>memory
    cdef Scale* scale
    for channel in range(task.channel_count):
        for side in range(2):
            scale = task.scales + task.channels[2 * channel + side]
            for code in range(codes):
                place = ((channel // CHANNEL_LANES * 2 + side) * codes + code) * CHANNEL_LANES
                place += channel % CHANNEL_LANES
                table[place] = (scale.levels[code] - scale.zero) * scale.unit
    return memory


cdef inline void spell_across(
    const ScaleTask* task, const Survey* record, const double* table, Doubles* track
) noexcept nogil:
    """One vector of channels for each position, centred if need be, and zeros at masks."""
    cdef Doubles pivot = repeat_double(0), total = repeat_double(0), value
    cdef Py_ssize_t i
    if takes_own_mean(task):
        load(&pivot, table + record.pivot * CHANNEL_LANES)
    for i in range(record.length):
        value = pivot
        if record.codes[i] != task.coder.mask:
            load(&value, table + record.codes[i] * CHANNEL_LANES)
        track[i] = subtract_doubles(value, pivot)
        total = add_doubles(total, track[i])
    if takes_own_mean(task):
        total = divide_doubles(total, repeat_double(record.known))
        for i in range(record.length):
            if record.codes[i] != task.coder.mask:
                track[i] = subtract_doubles(track[i], total)


cdef inline Doubles sum_pairs_across(
    const Survey* record, const Doubles* x, const Doubles* y, Py_ssize_t lag, bint differences,
    int mask
) noexcept nogil:
    cdef Doubles total = repeat_double(0), difference
    cdef Py_ssize_t i
    for i in range(record.length - lag):
        if not differences:
            total = multiply_add_doubles(total, x[i], y[i + lag])
        elif record.known == record.length or record.codes[i] != mask != record.codes[i + lag]:
            difference = subtract_doubles(x[i], y[i + lag])
            total = multiply_add_doubles(total, difference, difference)
    return total


cdef inline bint multiply_across_channels(
    const ScaleTask* task, const Survey* record, const double* pairs, double* row
) noexcept nogil:
    """Fill the row one vector of channels at a time. False if any is undefined."""
    cdef Doubles x[PEPTIDE_LENGTH]
    cdef Doubles y[PEPTIDE_LENGTH]
    cdef Doubles* later = &y[0] if task.crossed else &x[0]
    cdef Doubles total
    cdef double factors[DOUBLE_LANES]
    cdef double means[DOUBLE_LANES]
    cdef const double* table
    cdef double* target
    cdef double average
    cdef Py_ssize_t first, lanes, lane, lag, side = task.coder.mask * CHANNEL_LANES
    cdef bint defined = True
    for first from 0 <= first < task.channel_count by DOUBLE_LANES:
        lanes = min(<Py_ssize_t>DOUBLE_LANES, task.channel_count - first)
        table = task.by_code + first // CHANNEL_LANES * 2 * side + first % CHANNEL_LANES
        spell_across(task, record, table, x)
        if task.crossed:
            spell_across(task, record, table + side, y)
        fill(factors, DOUBLE_LANES, 1.0 / task.channel_count if task.averaged else 1)
        if task.statistic == MORAN or task.statistic == GEARY:
            store_doubles(means, sum_pairs_across(record, x, x, 0, False, 0))
            for lane in range(lanes):
                factors[lane] *= over_variance(task, record.known, means[lane])
                defined &= means[lane] > 0
        for lag in range(task.lags):
            if pairs[lag] > 0:
                total = sum_pairs_across(
                    record, x, later, lag + 1, takes_differences(task), task.coder.mask
                )
                store_doubles(means, divide_doubles(total, repeat_double(pairs[lag])))
                for lane in range(DOUBLE_LANES):
                    means[lane] *= factors[lane]
            else:
                fill(means, DOUBLE_LANES, task.records.missing)
            target = row + lag * task.lag_step
            if task.averaged:
                average = target[0] if first else 0
                for lane in range(lanes):
                    average += means[lane]
                target[0] = average
            else:
                for lane in range(lanes):
                    target[(first + lane) * task.channel_step] = means[lane]
    return defined
