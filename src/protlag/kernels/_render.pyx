"""Rows of numbers as text, in the fewest digits that read back exactly, without the GIL.

The digits are found by Raffaello Giulietti's Schubfach algorithm (2020).
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memmove

import numpy as np

cdef extern from * nogil:
    ctypedef uint64_t Wide "unsigned __int128"
    int __builtin_clzll(uint64_t value)

ctypedef fused Real:
    float
    double

cdef enum:
    LEAST_POWER = -292
    POWERS = 617
    NUMBER_BYTES = 25  # the longest number, and the separator before it
    INDEX_BYTES = 8  # of LIBSVM: seven digits and a colon
    SLACK = 48  # digits are stored in whole words, which may reach past a number's end

cdef uint64_t[POWERS][2] TENS  # the first 128 bits of each power of ten, rounded up
cdef uint64_t ZEROS = 0x3030303030303030ULL

cdef struct Column:  # of strings that are packed end to end
    const uint8_t* data
    const int64_t* offsets


cdef void fill_tens():
    for power in range(LEAST_POWER, LEAST_POWER + POWERS):
        size = (<object>10) ** abs(power)
        if power < 0:
            bits = -(-((<object>1) << (size.bit_length() + 127)) // size)
        else:
            bits = -(-(size << 128) >> size.bit_length())
        TENS[power - LEAST_POWER][0], TENS[power - LEAST_POWER][1] = divmod(bits, 1 << 64)


fill_tens()


cdef inline uint64_t scale(const uint64_t* ten, uint64_t value) noexcept nogil:
    """The top word of the product, made odd if anything was cut off."""
    cdef Wide product = <Wide>ten[0] * value + (<Wide>ten[1] * value >> 64)
    return <uint64_t>(product >> 64) | (<uint64_t>product > 1)


cdef inline uint64_t shortest(uint64_t c, int q, bint is_edge, int* exponent) noexcept nogil:
    """The digits for c 2^q, perhaps with zeros after them. At an edge, c is a power of two."""
    cdef int k = (q * 1262611 - is_edge * 524031) >> 22
    cdef int shift = q + (-k * 1741647 >> 19) + 1
    cdef const uint64_t* ten = TENS[-k - LEAST_POWER]
    # Four times the value, and the bounds of what reads back as it
    cdef uint64_t exact = scale(ten, 4 * c << shift)
    cdef uint64_t lower = scale(ten, 4 * c - 2 + is_edge << shift) + (c & 1)
    cdef uint64_t upper = scale(ten, 4 * c + 2 << shift) - (c & 1)
    cdef uint64_t digits = exact >> 2, fewer = digits // 10 * 10
    cdef uint64_t fits_down = lower <= 4 * digits, fits_up = 4 * digits + 4 <= upper
    cdef uint64_t is_nearer_up = exact + (digits & 1) > 4 * digits + 2
    cdef uint64_t fewer_down = lower <= 4 * fewer, fewer_up = 4 * fewer + 40 <= upper
    cdef uint64_t take_fewer = -((fewer_down ^ fewer_up) & (digits >= 10))
    digits += fits_up & ((fits_down ^ 1) | is_nearer_up)
    exponent[0] = k
    return take_fewer & (fewer + 10 * fewer_up) | ~take_fewer & digits


cdef inline uint64_t eight_digits(uint64_t number) noexcept nogil:
    """A digit in each byte, the first in the lowest."""
    cdef uint64_t high = number // 10000
    number = high | (number - 10000 * high) << 32
    high = number * 10486 >> 20 & 0x7F0000007FULL
    number = high | (number - 100 * high) << 16
    high = number * 103 >> 10 & 0xF000F000F000FULL
    return high | (number - 10 * high) << 8


cdef inline uint8_t* write_integer(uint64_t number, uint8_t* out) noexcept nogil:
    """Of up to eight digits."""
    cdef int count = 1 + (number > 9) + (number > 99) + (number > 999) + (number > 9999)
    count += (number > 99999) + (number > 999999) + (number > 9999999)
    number = (eight_digits(number) | ZEROS) >> 8 * (8 - count)
    memcpy(out, &number, 8)
    return out + count


cdef inline uint8_t* write_digits(
    uint64_t digits, int exponent, int least, int most, uint8_t* out
) noexcept nogil:
    """With an exponent unless from `least` to `most` digits come before the point."""
    while digits < 100000000000ULL:
        digits, exponent = digits * 100000, exponent - 5
    while digits < 1000000000000000ULL:
        digits, exponent = digits * 10, exponent - 1
    cdef uint64_t is_short = digits < 10000000000000000ULL
    digits *= 1 + 9 * is_short
    cdef int point = exponent + 17 - <int>is_short
    cdef uint64_t top = digits // 100000000, first = top // 100000000
    cdef uint64_t middle = eight_digits(top - 100000000 * first)
    cdef uint64_t last = eight_digits(digits - 100000000 * top)
    cdef int count = 17 - __builtin_clzll(last) // 8 if last else (
        9 - __builtin_clzll(middle) // 8 if middle else 1
    )
    middle, last = middle | ZEROS, last | ZEROS
    if least <= point <= 0:
        memcpy(out, b"0.000000", 8)
        out += 2 - point
    elif not 1 < point <= most:  # one digit before the point
        out[0], out[1] = 48 + first, b"."
        memcpy(out + 2, &middle, 8)
        memcpy(out + 10, &last, 8)
        if point == 1:
            return out + max(count, 2) + 1
        out += count + (count > 1)
        out[0], out[1] = b"e", b"-" if point < 1 else b"+"
        return write_integer(abs(point - 1), out + 2)
    out[0] = 48 + first
    memcpy(out + 1, &middle, 8)
    memcpy(out + 9, &last, 8)
    if point <= 0:
        return out + count
    memmove(out + point + 1, out + point, 16)
    out[point] = b"."
    return out + max(count, point + 1) + 1


cdef inline uint8_t* write_number(Real value, uint8_t* out) noexcept nogil:
    cdef int width = 23 if Real is float else 52, bias = 127 if Real is float else 1023
    cdef uint64_t bits = 0
    memcpy(&bits, &value, sizeof(Real))
    cdef uint64_t fraction = bits & ((1ULL << width) - 1), digits
    cdef int exponent = 0, stored = bits >> width & (2 * bias + 1)
    if value != value:
        memcpy(out, b"NaN", 3)
        return out + 3
    out[0] = b"-"
    out += bits >> (8 * sizeof(Real) - 1)
    if value == 0 or stored == 2 * bias + 1:
        memcpy(out, <const char*>b"0.0" if value == 0 else <const char*>b"Inf", 3)
        return out + 3
    digits = shortest(
        fraction | <uint64_t>(stored > 0) << width,
        max(stored, 1) - bias - width,
        fraction == 0 and stored > 1,
        &exponent,
    )
    if Real is float:
        return write_digits(digits, exponent, -5, 13, out)
    else:
        return write_digits(digits, exponent, -4, 16, out)


cdef inline uint8_t* write_row(
    const Real* values, Py_ssize_t width, uint8_t separator, uint8_t* out
) noexcept nogil:
    cdef Py_ssize_t column
    for column in range(width):
        out = write_number(values[column], out)
        out[0] = separator
        out += 1
    return out


cdef inline uint8_t* write_pair(Py_ssize_t column, Real value, uint8_t* out) noexcept nogil:
    out = write_integer(column + 1, out)
    out[0] = b":"
    out = write_number(value, out + 1)
    out[0] = b" "
    return out + 1


cdef inline uint8_t* write_pairs(const Real* values, Py_ssize_t width, uint8_t* out) noexcept nogil:
    """The last is written even if it is zero."""
    cdef Py_ssize_t column
    for column in range(width):
        if values[column] != 0 or column == width - 1:
            out = write_pair(column, values[column], out)
    return out


def render_lines(list cells not None, const Real[:, ::1] values, uint8_t separator, bint as_pairs):
    cdef Py_ssize_t rows = values.shape[0], width = values.shape[1], count = len(cells)
    cdef Py_ssize_t row, column, size = SLACK + rows * (count + 1), written = rows * width
    cdef const uint8_t[::1] data
    cdef const int64_t[::1] offsets
    cdef uint8_t[::1] view
    cdef uint8_t* out
    cdef Column* cell
    cdef Column* columns = <Column*>malloc((count + 1) * sizeof(Column))
    if columns == NULL:
        raise MemoryError
    try:
        for column in range(count):
            data, offsets = cells[column].data, cells[column].offsets
            if offsets.shape[0] != rows + 1:
                raise ValueError("each column has one cell for each row")
            columns[column] = Column(&data[0], &offsets[0])
            size += offsets[rows] - offsets[0]
        if as_pairs:
            with nogil:
                written = rows
                for row in range(rows):
                    for column in range(width):
                        written += values[row, column] != 0
        text = np.empty(size + written * (NUMBER_BYTES + INDEX_BYTES * as_pairs), np.uint8)
        view = text
        out = &view[0]
        with nogil:
            for row in range(rows):
                for cell in columns[:count]:
                    size = cell.offsets[row + 1] - cell.offsets[row]
                    memcpy(out, cell.data + cell.offsets[row], size)
                    out[size] = separator
                    out += size + 1
                if as_pairs:
                    out = write_pairs(&values[row, 0], width, out)
                else:
                    out = write_row(&values[row, 0], width, separator, out)
                out += count + width == 0
                (out - 1)[0] = b"\n"
        return text[:out - &view[0]]
    finally:
        free(columns)


def render_entries(
    labels, const int64_t[::1] offsets, const int32_t[::1] columns, const Real[::1] data, int width
):
    cdef const uint8_t[::1] cells = labels.data
    cdef const int64_t[::1] bounds = labels.offsets
    cdef Py_ssize_t row, at, size, last, rows = offsets.shape[0] - 1
    if bounds.shape[0] != rows + 1 or not offsets[rows] == columns.shape[0] == data.shape[0]:
        raise ValueError("each row has a label, and each value a column")
    size = SLACK + cells.shape[0] + rows + (rows + data.shape[0]) * (NUMBER_BYTES + INDEX_BYTES)
    text = np.empty(size, np.uint8)
    cdef uint8_t[::1] view = text
    cdef uint8_t* out = &view[0]
    with nogil:
        for row in range(rows):
            size, last = bounds[row + 1] - bounds[row], -1
            memcpy(out, &cells[0] + bounds[row], size)
            out[size] = b" "
            out += size + 1
            for at in range(offsets[row], offsets[row + 1]):
                if data[at] != 0:
                    out, last = write_pair(columns[at], data[at], out), columns[at]
            if last != width - 1:
                out = write_pair(width - 1, <Real>0, out)
            (out - 1)[0] = b"\n"
    return text[:out - &view[0]]


def find_unusual(
    const uint8_t[::1] data not None,
    const int64_t[::1] offsets not None,
    const uint8_t[::1] anywhere not None,
    const uint8_t[::1] at_start not None,
):
    found = np.empty(offsets.shape[0] - 1, np.uint8)
    cdef uint8_t[::1] out = found
    cdef Py_ssize_t index, at
    cdef uint8_t is_unusual
    with nogil:
        for index in range(out.shape[0]):
            is_unusual = offsets[index] == offsets[index + 1] or at_start[data[offsets[index]]]
            for at in range(offsets[index], offsets[index + 1]):
                is_unusual |= anywhere[data[at]]
            out[index] = is_unusual
    return found.view(bool)


def prefix_sizes(const uint8_t[::1] data not None, const int64_t[::1] offsets not None):
    cdef Py_ssize_t index, count = offsets.shape[0] - 1, at = 0
    page = np.empty(offsets[count] - offsets[0] + 4 * count, np.uint8)
    cdef uint8_t[::1] out = page
    cdef uint32_t size
    with nogil:
        for index in range(count):
            size = offsets[index + 1] - offsets[index]
            memcpy(&out[at], &size, 4)
            memcpy(&out[0] + at + 4, &data[0] + offsets[index], size)
            at += 4 + size
    return page


def transpose(const Real[:, ::1] values):
    cdef Py_ssize_t rows = values.shape[0], width = values.shape[1], start, row, column
    columns = np.empty((width, rows), np.float32 if Real is float else np.float64)
    cdef Real[:, ::1] out = columns
    with nogil:
        for start in range(0, rows, 16):  # few enough rows at a time to stay in cache
            for column in range(width):
                for row in range(start, min(start + 16, rows)):
                    out[column, row] = values[row, column]
    return columns
