# Plain sums of a profile's rows: over ranges of positions, or by the residue at each.

# Uses records.pxi: fill, for_each_record, output_of, records_of, row_of, Output, Records, SHORT
# Uses codes.pxi: coder_of, code_bytes, load_codes, Coder
# Uses profile_rows.pxi: load_rows, profiles_of, profile_of, COLUMNS, NO_SCALING, Profile

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t

from . import arguments

cdef enum:
    LOADED_ROWS = 64

cdef struct SumTask:
    Records records
    Profile batch
    Output out
    double floor
    bint mean
    const int64_t* starts
    const int64_t* stops
    Coder coder


cdef inline void add_row(double* sums, const double* row, double floor) noexcept nogil:
    cdef int column
    for column in range(COLUMNS):
        sums[column] += floor if row[column] < floor else row[column]


cdef void sum_ranges_in(const void* context, Py_ssize_t record, char* _scratch) noexcept nogil:
    cdef const SumTask* task = <const SumTask*>context
    cdef Profile profile = profile_of(&task.batch, &task.records, record)
    cdef double rows[LOADED_ROWS][COLUMNS]
    cdef double sums[COLUMNS]
    cdef double* target = row_of(&task.out, record)
    cdef Py_ssize_t ranges = task.out.width // COLUMNS, index, start, stop, position, column
    cdef Py_ssize_t loaded_from = 0, loaded_to = 0
    for index in range(record * ranges, (record + 1) * ranges):
        start, stop = max(task.starts[index], 0), min(task.stops[index], profile.length)
        if stop <= start:
            task.records.flags[record] |= SHORT
            fill(target, COLUMNS, task.records.missing)
        else:
            fill(sums, COLUMNS, 0)
            position = start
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
    cdef uint8_t* codes = <uint8_t*>scratch
    cdef double rows[LOADED_ROWS][COLUMNS]
    cdef double* sums = row_of(&task.out, record)
    cdef Py_ssize_t start, count, i, known = 0
    load_codes(&task.coder, &task.records, record, codes)
    fill(sums, task.out.width, 0)
    for start from 0 <= start < profile.length by LOADED_ROWS:
        count = min(<Py_ssize_t>LOADED_ROWS, profile.length - start)
        load_rows(&profile, start, count, rows[0])
        for i in range(count):
            if codes[start + i] != task.coder.mask:
                add_row(sums + codes[start + i] * COLUMNS, rows[i], task.floor)
                known += 1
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
    for_each_record(sum_by_residue_in, &task, &task.records, code_bytes(&task.records))
