# Lagged products of property scales: survey each record, and send it the cheaper way.

# Uses vectors.pxi: round_up, LOOKED_UP_SHORTS, LOOKUP_CODES
# Uses records.pxi: fill, for_each_record, output_of, prefetch_doubles, records_of, reserve, row_of,
#     COVARIANCE, Output, PRODUCT, SHORT, SQUARED_DIFFERENCE, UNDEFINED
# Uses codes.pxi: coder_of, code_bytes, count_codes, count_pairs, find_masks, load_codes,
#     mask_bytes, STRETCH
# Uses words.pxi: write_counts
# Uses lookups.pxi: clear_table, look_up_lags, take_digits, write_lags, PairTable
# Uses scale_task.pxi: tabulate_scales, takes_differences, takes_own_mean, MAX_WHOLE_LEVEL, Scale,
#     ScaleTask, Survey
# Uses scale_tracks.pxi: multiply_along_tracks, whole_vectors, TILE_LAGS
# Uses scale_peptides.pxi: is_peptide, multiply_across_channels, tabulate_by_code, CHANNEL_LANES

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t


cdef inline int choose_pivot(const ScaleTask* task, const Survey* record) noexcept nogil:
    """Any of the record's codes; where its own mean counts, the commonest, which lies near that."""
    cdef int64_t best = 0
    cdef int code
    if not takes_own_mean(task) and record.codes[0] != task.coder.mask:
        return record.codes[0]
    for code in range(task.coder.mask):
        best = max(best, <int64_t>record.counts[code] << 8 | code)
    return best & 255


cdef void multiply_scales_in(const void* context, Py_ssize_t index, char* scratch) noexcept nogil:
    cdef const ScaleTask* task = <const ScaleTask*>context
    cdef uint8_t* codes = <uint8_t*>(scratch + task.codes_at)
    cdef double* pairs = <double*>(scratch + task.pairs_at)
    cdef double* sums = <double*>(scratch + task.sums_at)
    cdef double* row = row_of(&task.out, index)
    cdef int code, mask = task.coder.mask
    cdef bint defined = True, lacks_pairs
    cdef Py_ssize_t masks = 0
    cdef Survey record
    prefetch_doubles(row + task.out.row_step, min(task.out.row_step, 64))
    record.codes, record.masks = codes, <int32_t*>(scratch + task.masks_at)
    record.length = load_codes(&task.coder, &task.records, index, codes)
    record.known = count_codes(codes, record.length, mask, record.counts)
    record.lags = min(task.lags, record.length - 1) if record.known > 1 else 0
    record.pivot = choose_pivot(task, &record)
    if record.known < record.length:
        masks = find_masks(codes, record.length, mask, record.masks)
    lacks_pairs = count_pairs(codes, record.length, mask, record.masks, masks, task.lags, pairs)
    if lacks_pairs or not record.known:
        task.records.flags[index] |= SHORT
    if task.composition.first != NULL and record.known:
        write_counts(record.counts, mask, record.known, row_of(&task.composition, index))
    elif task.composition.first != NULL:
        fill(row_of(&task.composition, index), mask, task.records.missing)

    cdef bint is_short = record.lags and is_peptide(record.length, task.lags, task.channel_count)
    if task.table != NULL and not (is_short and task.by_code != NULL):
        look_up_lags(task.table, codes, record.length, task.lags, sums)
        write_lags(sums, pairs, task.lags, True, task.records.missing, row)
    elif is_short:
        defined = multiply_across_channels(task, &record, pairs, row)
    else:
        if task.statistic != SQUARED_DIFFERENCE:
            for code in range(round_up(mask, 32)):
                record.weights[code] = record.counts[code] if code < mask else 0
        defined = multiply_along_tracks(task, &record, scratch, row)
    if not defined:
        task.records.flags[index] |= UNDEFINED


cdef bint is_worth_a_table(const ScaleTask* task, const double[:, ::1] terms) noexcept:
    """A table costs as much as six channels of whole levels, or two of doubles."""
    cdef Py_ssize_t channel, cost = 0
    for channel in range(task.channel_count):
        cost += 1 if terms[task.channels[2 * channel], 2] <= MAX_WHOLE_LEVEL else 3
    return (
        cost > 6 and task.statistic == SQUARED_DIFFERENCE and task.averaged and task.lag_step == 1
        and task.coder.mask < LOOKUP_CODES
    )


cdef void tabulate_differences(const ScaleTask* task, PairTable* table) noexcept:
    cdef const Scale* scale
    cdef double difference
    cdef Py_ssize_t channel, a, b, codes = task.coder.mask
    clear_table(table)
    for channel in range(task.channel_count):
        scale = task.scales + task.channels[2 * channel]
        for a in range(codes):
            for b in range(codes):
                difference = (scale.levels[a] - scale.levels[b]) * scale.unit
                table.entries[a][b] += difference * difference * (1.0 / task.channel_count)
    take_digits(table)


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
    task.least = 0 if takes_differences(&task) else -INFINITY
    task.averaged, task.crossed = out.shape[1] == 1, crossed
    cdef PairTable table
    task.table, task.by_code = NULL, NULL
    if is_worth_a_table(&task, terms):
        tabulate_differences(&task, &table)
        task.table = &table
    cdef bytearray by_code
    cdef Py_ssize_t shortest = max(task.records.shortest - task.coder.word + 1, 0)
    cdef bint has_lanes = task.table == NULL or task.channel_count <= CHANNEL_LANES
    if has_lanes and is_peptide(shortest, lags, task.channel_count):
        by_code = tabulate_by_code(&task)
        task.by_code = <double*><char*>by_code
    task.composition.first = NULL
    if composition is not None:
        task.composition = output_of(composition, &task.records, task.coder.mask)

    cdef Py_ssize_t margin = min(lags, task.records.longest) + TILE_LAGS + 3 * LOOKED_UP_SHORTS
    for i in range(1 + crossed):
        reserve(&used, margin * sizeof(double))  # stays zero
        task.tracks_at[i] = reserve(&used, (task.records.longest + margin) * sizeof(double))
    task.codes_at = reserve(&used, code_bytes(&task.records))
    task.masks_at = reserve(&used, mask_bytes(&task.records))
    task.pairs_at = reserve(&used, (lags + STRETCH) * sizeof(double))
    task.changes_at = reserve(&used, whole_vectors(lags) * sizeof(double))
    task.values_at = reserve(&used, whole_vectors(lags) * sizeof(double))
    task.sums_at = reserve(&used, (whole_vectors(lags) + LOOKED_UP_SHORTS) * sizeof(double))
    for_each_record(multiply_scales_in, &task, &task.records, used)
