# The mean of each of some scales.

# Uses sums/vectors.pxi: DOUBLE_LANES
# Uses sums/records.pxi: output_of, records_of, Output, Records
# Uses sums/codes.pxi: coder_of, code_bytes, load_codes, Coder
# Uses counts/lanes.pxi: counts_to_doubles, quotient, Lanes
# Uses groups.pxi: count_into_lane, for_each_group, mark_short, start_group, weigh_counts,
#     widen_counts, write_lanes, Group, GROUP, GROUP_CODES, GROUP_VECTORS

from libc.stdint cimport uint8_t

cdef enum:
    MEAN_COLUMNS = 32  # at a time

cdef struct MeanTask:
    Records records
    Coder coder
    Output out
    const double* scales


cdef inline void write_means(
    const MeanTask* task, Py_ssize_t index, uint8_t* codes, int mask
) noexcept nogil:
    cdef Group group
    cdef Lanes means[MEAN_COLUMNS][GROUP_VECTORS]
    cdef Lanes totals[GROUP_VECTORS]
    cdef Lanes inverses[GROUP_VECTORS]
    cdef Py_ssize_t lane, length, start, count, i, v
    start_group(&group, &task.records, index, mask)
    for lane in range(group.size):
        length = load_codes(&task.coder, &task.records, group.first + lane, codes)
        count_into_lane(&group, lane, codes, length, mask)
    widen_counts(&group, mask)
    for v in range(GROUP_VECTORS):
        totals[v] = counts_to_doubles(group.totals + v * DOUBLE_LANES, 4)
        inverses[v] = 1 / totals[v]
    for i in range(mask):  # shares, so that a mean is finite where its scale is
        for v in range(GROUP_VECTORS):
            group.amounts[i][v] = quotient(group.amounts[i][v], totals[v], inverses[v])
    for start from 0 <= start < task.out.width by MEAN_COLUMNS:
        count = min(task.out.width - start, <Py_ssize_t>MEAN_COLUMNS)
        for i in range(count):
            weigh_counts(&group, task.scales + (start + i) * mask, mask, means[i])
        write_lanes(&group, means[0], start, count, &task.out)
    mark_short(&group, &task.records, &task.out)


cdef void means_of(const void* context, Py_ssize_t index, char* scratch) noexcept nogil:
    cdef const MeanTask* task = <const MeanTask*>context
    if task.coder.mask == 20:  # as a constant, it unrolls the loops
        write_means(task, index, <uint8_t*>scratch, 20)
    else:
        write_means(task, index, <uint8_t*>scratch, task.coder.mask)


def scale_means(
    job, const uint8_t[::1] letters, coding, const double[:, ::1] scales, double[:, :] out
):
    cdef MeanTask task
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    if not scales.shape[1] == task.coder.mask <= GROUP_CODES:
        raise ValueError(f"a scale needs a value for each of at most {GROUP_CODES} codes")
    task.out, task.scales = output_of(out, &task.records, scales.shape[0]), &scales[0, 0]
    for_each_group(means_of, &task, &task.records, GROUP, code_bytes(&task.records))
