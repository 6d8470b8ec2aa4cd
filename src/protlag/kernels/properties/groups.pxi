# The counts of a group of records, with a lane for each record.

# Uses sums/vectors.pxi: round_up, DOUBLE_LANES
# Uses sums/records.pxi: fill, for_each_record, row_of, Output, Records, SHORT, Worker
# Uses sums/codes.pxi: count_codes, MAX_CODES, STRETCH
# Uses counts/lanes.pxi: counts_to_doubles, plus_product, repeat, Lanes

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

cdef enum:
    GROUP = 16  # records
    GROUP_VECTORS = GROUP // DOUBLE_LANES
    GROUP_CODES = 64  # the most that are counted

cdef struct Group:
    Py_ssize_t first, size
    int32_t totals[GROUP]
    int32_t counts[GROUP_CODES + 1][GROUP]
    Lanes amounts[GROUP_CODES][GROUP_VECTORS]  # the same, as doubles


cdef int for_each_group(
    Worker worker, const void* task, const Records* records, Py_ssize_t size, Py_ssize_t scratch
) except -1:
    cdef Records groups = records[0]
    groups.count = round_up(groups.count, size) // size
    return for_each_record(worker, task, &groups, scratch)


cdef inline void start_group(
    Group* group, const Records* records, Py_ssize_t index, int mask
) noexcept nogil:
    group.first = index * GROUP
    group.size = min(records.count - group.first, <Py_ssize_t>GROUP)
    memset(group.totals, 0, sizeof(group.totals))
    memset(group.counts, 0, (mask + 1) * sizeof(group.counts[0]))


cdef inline void count_into_lane(
    Group* group, Py_ssize_t lane, const uint8_t* codes, Py_ssize_t length, int mask
) noexcept nogil:
    """The codes must be followed by masks."""
    cdef int32_t counts[MAX_CODES]
    cdef Py_ssize_t i
    if length <= STRETCH:
        for i in range(length):
            group.counts[codes[i]][lane] += 1
        group.totals[lane] = length - group.counts[mask][lane]
    else:
        group.totals[lane] = count_codes(codes, length, mask, counts)
        for i in range(mask):
            group.counts[i][lane] = counts[i]


cdef inline void widen_counts(Group* group, int mask) noexcept nogil:
    cdef Py_ssize_t code, v
    for code in range(mask):
        for v in range(GROUP_VECTORS):
            group.amounts[code][v] = counts_to_doubles(&group.counts[code][v * DOUBLE_LANES], 4)


cdef inline void weigh_counts(
    const Group* group, const double* weights, int mask, Lanes* out
) noexcept nogil:
    cdef Lanes sums[GROUP_VECTORS]
    cdef Py_ssize_t code, v
    for v in range(GROUP_VECTORS):
        sums[v] = repeat(0)
    for code in range(mask):
        for v in range(GROUP_VECTORS):
            sums[v] = plus_product(sums[v], group.amounts[code][v], repeat(weights[code]))
    for v in range(GROUP_VECTORS):
        out[v] = sums[v]


cdef inline void write_lanes(
    const Group* group, const Lanes* columns, Py_ssize_t start, Py_ssize_t count, const Output* out
) noexcept nogil:
    """Write `count` columns, each of a group's vectors, into the rows from column `start` on."""
    cdef Py_ssize_t lane, i
    cdef double* row
    for lane in range(group.size):
        row = row_of(out, group.first + lane) + start
        for i in range(count):
            row[i] = (<const double*>columns)[i * GROUP + lane]


cdef inline void mark_short(
    const Group* group, const Records* records, const Output* out
) noexcept nogil:
    cdef Py_ssize_t lane
    for lane in range(group.size):
        if group.totals[lane] == 0:
            records.flags[group.first + lane] |= SHORT
            fill(row_of(out, group.first + lane), out.width, records.missing)
