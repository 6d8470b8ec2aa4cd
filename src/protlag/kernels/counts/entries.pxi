# Gather blocks of sparse rows into one, and list the ones of a one-hot code.

# Uses sums/records.pxi: for_each_record, records_of, Records
# Uses sums/codes.pxi: coder_of, code_bytes, load_codes, Coder
# Uses lanes.pxi: Real

from libc.stdint cimport int32_t, int64_t, uint8_t

import numpy as np

from .count_arguments import Entries


def copy_entries(block, int32_t shift, int64_t[::1] places, int32_t[::1] columns, Real[::1] data):
    cdef const int64_t[:] starts = block.starts, stops = block.stops
    cdef const int32_t[::1] own_columns = block.columns
    cdef const double[::1] values = block.values
    cdef Py_ssize_t row, i, start, size, place, rows = places.shape[0]
    cdef Py_ssize_t held = min(own_columns.shape[0], values.shape[0])
    cdef Py_ssize_t room = min(columns.shape[0], data.shape[0])
    if starts.shape[0] != rows or stops.shape[0] != rows:
        raise ValueError("the block needs a start and a stop for each row")
    with nogil:
        for row in range(rows):
            start, size, place = starts[row], stops[row] - starts[row], places[row]
            if min(start, size, place) < 0 or start + size > held or place + size > room:
                raise ValueError("a row lies outside its entries")
            for i in range(size):
                columns[place + i] = own_columns[start + i] + shift
                data[place + i] = <Real>values[start + i]
            places[row] = place + size


cdef struct OneHotTask:
    Records records
    Coder coder
    const int64_t* shifts
    int64_t* stops
    int32_t* columns


cdef void list_ones(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const OneHotTask* task = <const OneHotTask*>context
    cdef uint8_t* codes = <uint8_t*>scratch
    cdef Py_ssize_t i, length = load_codes(&task.coder, &task.records, record, codes)
    cdef Py_ssize_t stop = task.records.offsets[record], mask = task.coder.mask
    for i in range(length):
        task.columns[stop] = (task.shifts[record] + i) * mask + codes[i]
        stop += codes[i] != mask
    task.stops[record] = stop


def one_hot_entries(job, const uint8_t[::1] letters, coding, const int64_t[::1] shifts, width):
    cdef OneHotTask task
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    if shifts.shape[0] != task.records.count:
        raise ValueError("each record needs a shift")
    cdef int64_t[::1] stops = np.empty(task.records.count, np.int64)
    cdef int32_t[::1] columns = np.empty(letters.shape[0], np.int32)
    task.shifts, task.stops, task.columns = &shifts[0], &stops[0], &columns[0]
    for_each_record(list_ones, &task, &task.records, code_bytes(&task.records))
    starts = job.offsets[:task.records.count]
    return Entries(starts, stops.base, columns.base, np.ones(letters.shape[0]), width)
