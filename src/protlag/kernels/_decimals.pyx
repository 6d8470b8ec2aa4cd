"""Round to decimal places, and read decimal digits, in whole arrays."""

from libc.math cimport fabs, floor, fma, pow, rint
from libc.stdint cimport int8_t, uint32_t

cdef double ALL_WHOLE = 2.0 ** 52
cdef double NEAR = 1e-7


def round_exactly(double[:, :] values not None, int decimals):
    cdef double factor = pow(10, decimals), value, scaled, whole, lost
    cdef Py_ssize_t row, column
    with nogil:
        for row in range(values.shape[0]):
            for column in range(values.shape[1]):
                value = values[row, column]
                scaled = value * factor
                if value == 0 or not fabs(scaled) < ALL_WHOLE:
                    continue
                whole = rint(scaled)
                if fabs(scaled - whole) == 0.5:  # a tie, unless the product's rounding made it one
                    lost = fma(value, factor, -scaled)
                    if lost != 0:
                        whole = floor(scaled) + (lost > 0)
                values[row, column] = whole / factor


def find_near_ties(const double[:, :] values not None, int decimals):
    cdef double factor = pow(10, decimals), scaled
    cdef Py_ssize_t row, column
    found = []
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            scaled = values[row, column] * factor
            if fabs(scaled - rint(scaled)) > 0.5 - NEAR:
                found.append((row, column))
    return found


def read_whole_numbers(
    const uint32_t[:, :, ::1] cells not None, Py_ssize_t first, int8_t[:, ::1] out not None
):
    cdef Py_ssize_t row, column, place, size = cells.shape[2]
    cdef const uint32_t* cell
    cdef uint32_t digit
    cdef int value, negative
    if size < 2 or out.shape[0] != cells.shape[0]:
        return False
    if not 0 <= first <= cells.shape[1] - out.shape[1]:
        return False
    for row in range(cells.shape[0]):
        for column in range(out.shape[1]):
            cell = &cells[row, first + column, 0]
            negative = cell[0] == ord("-")
            digit = cell[negative] - ord("0")
            if digit > 9:
                return False
            value = digit
            for place in range(negative + 1, size):
                if cell[place] == 0:
                    break
                digit = cell[place] - ord("0")
                value = 10 * value + digit
                if digit > 9 or value > 127:
                    return False
            out[row, column] = (value ^ -negative) + negative
    return True
