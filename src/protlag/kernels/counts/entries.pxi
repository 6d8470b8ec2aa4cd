# Gather blocks of sparse rows into one.

from libc.stdint cimport int32_t, int64_t

ctypedef fused Real:
    float
    double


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
