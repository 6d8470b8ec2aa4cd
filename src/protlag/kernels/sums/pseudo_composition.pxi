# The last step of Chou's descriptors: one denominator for each row.

from libc.math cimport NAN

cdef struct PseudoTask:
    Records records
    Output out
    Py_ssize_t leading
    double weight


cdef void scale_row(const void* context, Py_ssize_t record, char* _scratch) noexcept nogil:
    cdef const PseudoTask* task = <const PseudoTask*>context
    cdef double* row = row_of(&task.out, record)
    cdef Py_ssize_t column, leading = task.leading, width = task.out.width
    cdef double total = 0
    for column in range(leading, width):
        total += row[column]
    cdef double denominator = 1 + task.weight * total
    if denominator <= 0:
        task.records.flags[record] |= UNDEFINED
        denominator = NAN
    cdef double share = 1 / denominator, weighted_share = task.weight / denominator
    for column in range(width):
        row[column] *= share if column < leading else weighted_share


def pseudo_composition(job, double[:, :] out, Py_ssize_t leading, double weight):
    cdef PseudoTask task
    task.records = records_of(job, job.offsets[len(job.flags)])
    task.out = output_of(out, &task.records, out.shape[1])
    task.leading, task.weight = max(leading, 0), weight
    for_each_record(scale_row, &task, &task.records, 0)
