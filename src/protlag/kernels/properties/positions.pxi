# Rows that keep each position apart.

# Uses sums/records.pxi: for_each_record, length_of, output_of, records_of, row_of, Output, Records
# Uses letters.pxi: letters_of, word_at, Letters

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

import numpy as np

ctypedef fused Score:
    int8_t
    double

cdef struct PositionTask:
    Records records
    Letters letters
    Output out
    const int64_t* shifts
    const void* table  # or the scores, or the share that each count is of a window
    Py_ssize_t channels, window


cdef int place_records(
    PositionTask* task, const int64_t[::1] shifts, double[:, :] out, Py_ssize_t overlap
) except -1:
    """A row stands for `overlap` more positions than it has values for."""
    cdef Py_ssize_t record, size = out.shape[1] // task.channels
    task.out = output_of(out, &task.records, size * task.channels)
    if shifts.shape[0] != task.records.count:
        raise ValueError("shifts needs one entry for each record")
    for record in range(task.records.count):
        if not 0 <= shifts[record] <= size + overlap - length_of(&task.records, record):
            raise ValueError("a record does not fit its row")
    task.shifts = &shifts[0]
    return 0


cdef inline double* clear_margins(
    const PositionTask* task, Py_ssize_t record, Py_ssize_t count
) noexcept nogil:
    """Write zeros around the place of `count` positions, and return that place."""
    cdef double* row = row_of(&task.out, record)
    cdef Py_ssize_t start = min(task.shifts[record] * task.channels, task.out.width)
    cdef Py_ssize_t end = start + count * task.channels
    if start:
        memset(row, 0, start * sizeof(double))
    if end < task.out.width:
        memset(row + end, 0, (task.out.width - end) * sizeof(double))
    return row + start


cdef inline void copy_rows(
    const PositionTask* task, const uint8_t* text, Py_ssize_t count, double* row, Py_ssize_t size
) noexcept nogil:
    cdef const double* table = <const double*>task.table
    cdef Py_ssize_t i
    for i in range(count):
        memcpy(row + i * size, table + task.letters.classes[text[i]] * size, size * sizeof(double))


cdef void write_rows(const void* context, Py_ssize_t record, char* _scratch) noexcept nogil:
    cdef const PositionTask* task = <const PositionTask*>context
    cdef const uint8_t* text = task.letters.first + task.records.offsets[record]
    cdef Py_ssize_t count = max(length_of(&task.records, record) - task.letters.word + 1, 0)
    cdef Py_ssize_t i, size = task.channels
    cdef double* row = clear_margins(task, record, count)
    if task.letters.word > 1:
        for i in range(count):
            memcpy(
                row + i * size,
                <const double*>task.table + word_at(&task.letters, text + i) * size,
                size * sizeof(double),
            )
    # With a constant size, the compiler copies a row without a call.
    elif size == 1:
        copy_rows(task, text, count, row, 1)
    elif size == 3:
        copy_rows(task, text, count, row, 3)
    elif size == 4:
        copy_rows(task, text, count, row, 4)
    elif size == 5:
        copy_rows(task, text, count, row, 5)
    elif size == 20:
        copy_rows(task, text, count, row, 20)
    else:
        copy_rows(task, text, count, row, size)


def position_rows(
    job, const uint8_t[::1] letters, coding, const double[:, ::1] table, shifts, out
):
    cdef PositionTask task
    task.records, task.letters = records_of(job, letters.shape[0]), letters_of(letters, coding)
    if table.shape[0] != task.letters.mask + 1 or not table.shape[1]:
        raise ValueError("the table needs a row for each code, and one for the mask")
    task.table, task.channels = &table[0, 0], table.shape[1]
    place_records(&task, shifts, out, task.letters.word - 1)
    for_each_record(write_rows, &task, &task.records, 0)


cdef inline void widen_scores(
    const PositionTask* task, Py_ssize_t record, const Score* scores
) noexcept nogil:
    cdef Py_ssize_t i, length = length_of(&task.records, record)
    cdef double* row = clear_margins(task, record, length)
    scores += 20 * task.records.offsets[record]
    for i in range(20 * length):
        row[i] = scores[i]


cdef void write_bytes(const void* task, Py_ssize_t record, char* _scratch) noexcept nogil:
    widen_scores(<const PositionTask*>task, record, <const int8_t*>(<PositionTask*>task).table)


cdef void write_doubles(const void* task, Py_ssize_t record, char* _scratch) noexcept nogil:
    widen_scores(<const PositionTask*>task, record, <const double*>(<PositionTask*>task).table)


def position_scores(job, const Score[:, ::1] scores, shifts, out):
    cdef PositionTask task
    if scores.shape[1] != 20:
        raise ValueError("scores need 20 columns")
    task.records, task.table, task.channels = records_of(job, scores.shape[0]), &scores[0, 0], 20
    place_records(&task, shifts, out, 0)
    for_each_record(write_doubles if Score is double else write_bytes, &task, &task.records, 0)


cdef void write_shares(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const PositionTask* task = <const PositionTask*>context
    cdef const uint8_t* text = task.letters.first + task.records.offsets[record]
    cdef const double* shares = <const double*>task.table
    cdef uint8_t* codes = <uint8_t*>scratch
    cdef double* row = row_of(&task.out, record)
    cdef Py_ssize_t i, j, size = task.channels, window = task.window
    cdef Py_ssize_t windows = task.out.width // size
    cdef int32_t counts[256]
    cdef uint8_t code
    memset(codes, size, windows + window)
    for i in range(length_of(&task.records, record)):
        codes[task.shifts[record] + i] = task.letters.classes[text[i]]
    memset(counts, 0, (size + 1) * sizeof(int32_t))
    for i in range(window - 1):
        counts[codes[i]] += 1
    if 2 * window < size:  # most values are zero, so visit only the codes that occur
        memset(row, 0, task.out.width * sizeof(double))
    for i in range(windows):
        counts[codes[i + window - 1]] += 1
        if 2 * window < size:
            for j in range(i, i + window):
                code = codes[j]
                if code < size:
                    row[code] = shares[counts[code]]
        else:
            for j in range(size):
                row[j] = shares[counts[j]]
        counts[codes[i]] -= 1
        row += size


def window_shares(job, const uint8_t[::1] letters, coding, Py_ssize_t window, shifts, out):
    cdef PositionTask task
    task.records, task.letters = records_of(job, letters.shape[0]), letters_of(letters, coding)
    if window < 1 or coding.word != 1 or coding.radix > 255:
        raise ValueError("a window holds one or more single letters")
    cdef const double[::1] shares = np.arange(window + 1) / window
    task.table, task.channels, task.window = &shares[0], coding.radix, window
    place_records(&task, shifts, out, window - 1)
    for_each_record(write_shares, &task, &task.records, task.out.width // task.channels + window)
