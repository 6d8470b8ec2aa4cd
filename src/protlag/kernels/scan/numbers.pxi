# Numbers in text.

# Uses ../characters.pxi: is_digit

from libc.math cimport INFINITY, isfinite
from libc.stdint cimport int64_t, uint8_t, uint64_t

cdef double[16] POWERS_OF_TEN = [10.0 ** power for power in range(16)]


cdef inline const uint8_t* skip_digits(
    const uint8_t* at, const uint8_t* end, uint64_t* value
) noexcept nogil:
    while at < end and is_digit(at[0]):
        value[0] = value[0] * 10 + (at[0] - 48)
        at += 1
    return at


cdef double convert_slowly(const uint8_t* start, const uint8_t* end) noexcept with gil:
    try:
        return float(start[:end - start])
    except ValueError:
        return INFINITY


cdef inline const uint8_t* read_number(
    const uint8_t* start, const uint8_t* end, double* value
) noexcept nogil:
    """Where the number ends: at white space, a comma or a minus sign. NULL if it is none."""
    cdef bint negative = start < end and start[0] == b"-"
    cdef uint64_t mantissa = 0, exponent = 0
    cdef const uint8_t* at = skip_digits(start + negative, end, &mantissa)
    cdef const uint8_t* point = at
    cdef Py_ssize_t digits = at - start - negative, decimals = 0
    if at < end and at[0] == b".":
        at = skip_digits(at + 1, end, &mantissa)
        decimals = at - point - 1
    if digits + decimals == 0:
        return NULL
    if at + 1 < end and at[0] in b"eE":
        at = skip_digits(at + 1 + (at[1] in b"+-"), end, &exponent)
        value[0] = convert_slowly(start, at)
    elif digits + decimals > 15:
        value[0] = convert_slowly(start, at)
    else:  # both are exact, so the quotient is rounded once
        value[0] = <double><int64_t>mantissa * (1 - 2 * negative)
        if decimals:
            value[0] /= POWERS_OF_TEN[decimals]
    return at if isfinite(value[0]) and (at == end or at[0] in b" \t\r\n,-") else NULL
