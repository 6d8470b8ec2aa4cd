# Finished counts or frequencies times a table.

# Uses sums/records.pxi: fill, for_each_record, output_of, records_of, row_of, Output, Records

cdef struct SumTask:
    Output out
    const double* rows
    const double* weights
    Py_ssize_t size


cdef inline void multiply_row(
    const double* row, const double* weights, Py_ssize_t size, double* out, Py_ssize_t width
) noexcept nogil:
    """`size` is a multiple of 4, as the number of residues and of nucleotide words is."""
    cdef Py_ssize_t column, i, lane
    cdef double sums[4]
    for column in range(width):
        fill(sums, 4, 0)
        for i in range(0, size, 4):
            for lane in range(4):
                sums[lane] += row[i + lane] * weights[i + lane]
        out[column] = (sums[0] + sums[2]) + (sums[1] + sums[3])
        weights += size


cdef void write_sums(const void* context, Py_ssize_t record, char* _scratch) noexcept nogil:
    cdef const SumTask* task = <const SumTask*>context
    cdef const double* row = task.rows + record * task.size
    if task.size == 20:  # as a constant, so that the row stays in registers
        multiply_row(row, task.weights, 20, row_of(&task.out, record), task.out.width)
    else:
        multiply_row(row, task.weights, task.size, row_of(&task.out, record), task.out.width)


def weighted_sums(job, const double[:, ::1] rows, const double[:, ::1] weights, double[:, :] out):
    cdef Records records = records_of(job, job.offsets[len(job.flags)])
    if rows.shape[0] != records.count or rows.shape[1] != weights.shape[1] or rows.shape[1] % 4:
        raise ValueError("rows need an entry for each weight, in fours, and one for each record")
    cdef SumTask task = SumTask(
        output_of(out, &records, weights.shape[0]), &rows[0, 0], &weights[0, 0], rows.shape[1]
    )
    for_each_record(write_sums, &task, &records, 0)
