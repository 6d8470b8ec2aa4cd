# The last step of some descriptors: scale each finished row in place.

# Uses records.pxi: for_each_record, output_of, prefetch_doubles, records_of, row_of, Output,
#     Records, UNDEFINED

from libc.math cimport NAN, sqrt
from libc.stdint cimport int32_t, int64_t

cdef struct RowTask:
    Records records
    Output out
    Py_ssize_t leading
    double weight
    const double* expected
    const double* inverse_deviations
    const int64_t* totals


cdef RowTask row_task(job, double[:, :] out) except *:
    cdef RowTask task
    task.records = records_of(job, job.offsets[len(job.flags)])
    task.out = output_of(out, &task.records, out.shape[1])
    return task


cdef void divide_row(const void* context, Py_ssize_t record, char* _scratch) noexcept nogil:
    cdef const RowTask* task = <const RowTask*>context
    cdef double* row = row_of(&task.out, record)
    cdef Py_ssize_t column, leading = task.leading, width = task.out.width
    prefetch_doubles(row + 8 * task.out.row_step, min(width, 64))
    cdef double even = 0, odd = row[width - 1] if (width - leading) % 2 > 0 else 0
    for column from leading <= column < width - 1 by 2:
        even, odd = even + row[column], odd + row[column + 1]
    cdef double denominator = 1 + task.weight * (even + odd)
    if denominator <= 0:
        task.records.flags[record] |= UNDEFINED
        denominator = NAN
    cdef double share = 1 / denominator, weighted_share = task.weight / denominator
    for column in range(width):
        row[column] *= share if column < leading else weighted_share


def pseudo_composition(job, double[:, :] out, Py_ssize_t leading, double weight):
    cdef RowTask task = row_task(job, out)
    task.leading, task.weight = max(leading, 0), weight
    for_each_record(divide_row, &task, &task.records, 0)


cdef void rescale_row(const void* context, Py_ssize_t record, char* _scratch) noexcept nogil:
    cdef const RowTask* task = <const RowTask*>context
    cdef double* row = row_of(&task.out, record)
    if not row[0] >= 0:  # a short record's row of NaN
        return
    # As integers, the least and greatest can be found in any order, and so by vectors.
    cdef int32_t least = <int32_t>row[0], greatest = 1
    cdef Py_ssize_t column
    for column in range(task.out.width):
        least, greatest = min(least, <int32_t>row[column]), max(greatest, <int32_t>row[column])
    if least or greatest > 1:
        for column in range(task.out.width):
            row[column] = (row[column] - least) / greatest


def rescale_counts(job, double[:, :] out):
    cdef RowTask task = row_task(job, out)
    if task.out.width:
        for_each_record(rescale_row, &task, &task.records, 0)


cdef void score_row(const void* context, Py_ssize_t record, char* _scratch) noexcept nogil:
    cdef const RowTask* task = <const RowTask*>context
    cdef double* row = row_of(&task.out, record)
    cdef double root = sqrt(task.totals[record])
    # Copied, or the compiler must read them again after each store, and cannot use vectors.
    cdef const double* expected = task.expected
    cdef const double* inverse_deviations = task.inverse_deviations
    cdef Py_ssize_t column
    for column in range(task.out.width):
        row[column] = (row[column] - expected[column]) * inverse_deviations[column] * root


def standard_scores(job, double[:, :] out, expected, const int64_t[::1] totals):
    cdef RowTask task = row_task(job, out)
    cdef const double[::1] means = expected
    cdef const double[::1] inverse_deviations = (expected * (1 - expected)) ** -0.5
    if means.shape[0] != task.out.width or totals.shape[0] != task.records.count:
        raise ValueError("expected and totals must fit out")
    task.expected, task.inverse_deviations = &means[0], &inverse_deviations[0]
    task.totals = &totals[0]
    for_each_record(score_row, &task, &task.records, 0)
