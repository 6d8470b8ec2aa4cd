# Plain sums of a profile's rows: over ranges of positions, or by the residue at each.

# Uses vectors.pxi: add_whole_row, count_bits, equal_bits
# Uses records.pxi: fill, for_each_record, output_of, records_of, row_of, Output, Records, SHORT
# Uses codes.pxi: coder_of, code_bytes, load_codes, Coder, STRETCH
# Uses profile_rows.pxi: has_whole_scores, load_rows, profiles_of, profile_of, COLUMNS, NO_SCALING,
#     Profile

from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t
from libc.string cimport memset

from . import arguments

cdef enum:
    LOADED_ROWS = 64
    WHOLE_STEP = 32  # between rows of whole sums, so that no vector crosses a cache line

cdef struct SumTask:
    Records records
    Profile batch
    Output out
    double floor
    bint mean
    const int64_t* starts
    const int64_t* stops
    Coder coder
    Py_ssize_t codes_at


cdef inline void add_row(double* sums, const double* row, double floor) noexcept nogil:
    cdef int column
    for column in range(COLUMNS):
        sums[column] += floor if row[column] < floor else row[column]


cdef inline bint has_whole_sums(const SumTask* task, const Profile* profile) noexcept nogil:
    """Whether its terms are bytes, and their sums fit in 32 bits."""
    return has_whole_scores(profile) and profile.length < 1 << 24 and task.floor in (0, -INFINITY)


cdef inline void sum_whole_rows(
    const int8_t* scores, Py_ssize_t count, int8_t floor, double* sums
) noexcept nogil:
    cdef int32_t whole[COLUMNS]
    cdef Py_ssize_t i
    memset(whole, 0, sizeof(whole))
    for i in range(count):
        add_whole_row(whole, scores + i * COLUMNS, floor)
    for i in range(COLUMNS):
        sums[i] = whole[i]


cdef void sum_ranges_in(const void* context, Py_ssize_t record, char* _scratch) noexcept nogil:
    cdef const SumTask* task = <const SumTask*>context
    cdef Profile profile = profile_of(&task.batch, &task.records, record)
    cdef double rows[LOADED_ROWS][COLUMNS]
    cdef double sums[COLUMNS]
    cdef double* target = row_of(&task.out, record)
    cdef Py_ssize_t ranges = task.out.width // COLUMNS, index, start, stop, position, column
    cdef Py_ssize_t loaded_from = 0, loaded_to = 0
    cdef bint is_whole = has_whole_sums(task, &profile)
    cdef int8_t floor = -128 if task.floor else 0
    for index in range(record * ranges, (record + 1) * ranges):
        start, stop = max(task.starts[index], 0), min(task.stops[index], profile.length)
        if stop <= start:
            task.records.flags[record] |= SHORT
            fill(target, COLUMNS, task.records.missing)
        else:
            fill(sums, COLUMNS, 0)
            position = start
            if is_whole:
                sum_whole_rows(profile.small + start * COLUMNS, stop - start, floor, sums)
                position = stop
            while position < stop:
                if not loaded_from <= position < loaded_to:
                    loaded_from, loaded_to = position, min(position + LOADED_ROWS, profile.length)
                    load_rows(&profile, position, loaded_to - position, rows[0])
                for position in range(position, min(stop, loaded_to)):
                    add_row(sums, rows[position - loaded_from], task.floor)
                position += 1
            for column in range(COLUMNS):
                target[column] = sums[column] / (stop - start) if task.mean else sums[column]
        target += COLUMNS


def range_sums(
    job,
    scores,
    const int64_t[:, ::1] starts,
    const int64_t[:, ::1] stops,
    double[:, :] out,
    int scaling=arguments.Scaling.NONE,
    double floor=-INFINITY,
    bint mean=True,
):
    cdef SumTask task
    task.batch, task.floor, task.mean = profiles_of(scores, None, scaling), floor, mean
    task.records = records_of(job, task.batch.length)
    if not starts.shape[0] == stops.shape[0] == out.shape[0] or starts.shape[1] != stops.shape[1]:
        raise ValueError("starts and stops need one row for each record")
    task.out = output_of(out, &task.records, COLUMNS * starts.shape[1])
    task.starts, task.stops = &starts[0, 0], &stops[0, 0]
    for_each_record(sum_ranges_in, &task, &task.records, 0)


cdef void sum_by_residue_in(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const SumTask* task = <const SumTask*>context
    cdef Profile profile = profile_of(&task.batch, &task.records, record)
    cdef int32_t* whole = <int32_t*>scratch
    cdef uint8_t* codes = <uint8_t*>(scratch + task.codes_at)
    cdef double rows[LOADED_ROWS][COLUMNS]
    cdef double* sums = row_of(&task.out, record)
    cdef Py_ssize_t start, count, i, column, known = 0, mask = task.coder.mask
    cdef int8_t floor = -128 if task.floor else 0
    load_codes(&task.coder, &task.records, record, codes)
    if has_whole_sums(task, &profile):
        memset(whole, 0, (mask + 1) * WHOLE_STEP * sizeof(int32_t))
        for i in range(profile.length):
            add_whole_row(whole + codes[i] * WHOLE_STEP, profile.small + i * COLUMNS, floor)
        for i in range(mask):
            for column in range(COLUMNS):
                sums[i * COLUMNS + column] = whole[i * WHOLE_STEP + column]
    else:
        fill(sums, task.out.width, 0)
        for start from 0 <= start < profile.length by LOADED_ROWS:
            count = min(<Py_ssize_t>LOADED_ROWS, profile.length - start)
            load_rows(&profile, start, count, rows[0])
            for i in range(count):
                if codes[start + i] != mask:
                    add_row(sums + codes[start + i] * COLUMNS, rows[i], task.floor)
    for i from 0 <= i < profile.length by STRETCH:
        known += count_bits(~equal_bits(codes + i, mask))
    if not known:
        task.records.flags[record] |= SHORT
        fill(sums, task.out.width, task.records.missing)
    elif task.mean:
        for i in range(task.out.width):
            sums[i] /= known


def residue_sums(
    job,
    scores,
    const uint8_t[::1] letters,
    coding,
    double[:, :] out,
    double floor=-INFINITY,
    bint mean=True,
):
    cdef SumTask task
    task.batch, task.floor, task.mean = profiles_of(scores, None, NO_SCALING), floor, mean
    task.records = records_of(job, min(task.batch.length, letters.shape[0]))
    task.coder = coder_of(letters, coding)
    task.out = output_of(out, &task.records, COLUMNS * task.coder.mask)
    task.codes_at = (task.coder.mask + 1) * WHOLE_STEP * sizeof(int32_t)
    cdef Py_ssize_t used = task.codes_at + code_bytes(&task.records)
    for_each_record(sum_by_residue_in, &task, &task.records, used)
