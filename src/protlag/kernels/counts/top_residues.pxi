# The residues that a profile ranks first at each position.

# Uses sums/vectors.pxi: round_up
# Uses sums/records.pxi: for_each_record, records_of, Records

from libc.stdint cimport int8_t, int16_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

cdef enum:
    RANKED_ROWS = 64  # at a time

cdef int16_t[20 * RANKED_ROWS] COLUMN_KEYS
COLUMN_KEYS[:] = list(range(31, 11, -1)) * RANKED_ROWS

cdef struct RankTask:
    Records records
    const int8_t* first
    const int8_t* second
    const uint8_t* names
    uint8_t* out
    Py_ssize_t ranks, step


cdef inline bint is_level(const int8_t* row) noexcept nogil:
    cdef uint64_t parts[3]
    memcpy(parts, row, 16)
    memcpy(parts + 2, row + 12, 8)
    cdef uint64_t level = <uint8_t>row[0] * 0x0101010101010101ULL
    return (parts[0] ^ level) | (parts[1] ^ level) | (parts[2] ^ level) == 0


cdef inline void write_keys(const int8_t* values, Py_ssize_t count, int16_t* keys) noexcept nogil:
    """A key is a value and then its column, so that keys differ, and the greatest names both."""
    cdef Py_ssize_t i
    for i in range(count):
        keys[i] = values[i] * 32 + COLUMN_KEYS[i]


cdef void rank_rows_of(const void* context, Py_ssize_t record, char* _scratch) noexcept nogil:
    """The maxima are taken at every offset, and not only where rows start, to use whole vectors."""
    cdef const RankTask* task = <const RankTask*>context
    cdef int16_t keys[20 * RANKED_ROWS + 64]
    cdef int16_t fours[20 * RANKED_ROWS + 64]
    cdef int16_t twenties[20 * RANKED_ROWS + 64]
    cdef uint8_t is_ranked[RANKED_ROWS]
    cdef Py_ssize_t start, rows, row, i, rank, column, size, end = task.records.offsets[record + 1]
    cdef uint8_t* out
    for start from task.records.offsets[record] <= start < end by RANKED_ROWS:
        rows, out = min(end - start, <Py_ssize_t>RANKED_ROWS), task.out + task.step * start
        size = round_up(20 * rows, 32)
        write_keys(task.first + 20 * start, 20 * rows, keys)
        memset(keys + 20 * rows, 0, 64 * sizeof(int16_t))
        memset(fours + size, 0, 8)
        for row in range(rows):
            is_ranked[row] = True
            if is_level(task.first + 20 * (start + row)):
                is_ranked[row] = not is_level(task.second + 20 * (start + row))
                write_keys(task.second + 20 * (start + row), 20, keys + 20 * row)
        for rank in range(task.ranks):
            for i in range(size):
                fours[i] = max(max(keys[i], keys[i + 5]), max(keys[i + 10], keys[i + 15]))
            for i in range(size):
                twenties[i] = max(
                    max(fours[i], fours[i + 1]), max(fours[i + 2], fours[i + 3]), fours[i + 4]
                )
            for row in range(rows):
                column = 31 - (twenties[20 * row] & 31)
                keys[20 * row + column] = -32768
                if is_ranked[row]:
                    out[row * task.step + rank] = task.names[column]


def top_letters(
    job,
    const int8_t[:, ::1] first,
    const int8_t[:, ::1] second,
    const uint8_t[::1] names,
    Py_ssize_t ranks,
    uint8_t[:, ::1] out,
):
    cdef RankTask task
    task.records = records_of(job, min(first.shape[0], second.shape[0], out.shape[0]))
    if not first.shape[1] == second.shape[1] == names.shape[0] == 20:
        raise ValueError("a profile has 20 columns")
    if not 0 < ranks <= min(out.shape[1], 20):
        raise ValueError("out needs a column for each of 1 to 20 ranks")
    task.first, task.second, task.names = &first[0, 0], &second[0, 0], &names[0]
    task.out, task.ranks, task.step = &out[0, 0], ranks, out.shape[1]
    for_each_record(rank_rows_of, &task, &task.records, 0)
