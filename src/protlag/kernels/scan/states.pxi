# The states of a hidden Markov model: rows of several lines, which all have one pattern.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr

import numpy as np


cdef inline const uint8_t* skip_white_space(const uint8_t* at, const uint8_t* end) noexcept nogil:
    while at < end and (is_blank(at[0]) or ends_line(at[0])):
        at += 1
    return at


cdef inline const uint8_t* read_cost(
    const uint8_t* at, const uint8_t* end, double* value
) noexcept nogil:
    """A number, or `*` for infinity."""
    value[0] = INFINITY
    return at + 1 if at[0] == b"*" else read_number(at, end, value)


cdef const uint8_t* read_state(
    const uint8_t* at, const uint8_t* end, const char* pattern, double* value, uint8_t* letter,
    const uint8_t** field
) noexcept nogil:
    """Where the state ends, or NULL if a `field` does not fit the pattern."""
    while pattern[0]:
        at = skip_blanks(at, end) if pattern[0] == b"$" else skip_white_space(at, end)
        field[0] = at
        if pattern[0] == b"$":
            at = at if at == end or ends_line(at[0]) else NULL
        elif at == end:
            return NULL
        elif pattern[0] == b"l":
            at = <const uint8_t*>memchr(at, b"\n", end - at)
            at = end if at == NULL else at
        elif pattern[0] == b"n":
            at, value = read_cost(at, end, value), value + 1
        else:
            if pattern[0] == b"c":
                letter[0] = at[0] if at + 1 == end or at[1] <= 32 else 0
            while at < end and at[0] > 32:
                at += 1
        if at == NULL:
            return NULL
        pattern += 1
    return at


def scan_states(const uint8_t[::1] text not None, bytes pattern not None):
    cdef Py_ssize_t count = 0, width = pattern.count(b"n"), room = text.shape[0] // width + 1
    values, letters = np.empty((room, width)), np.zeros(room, np.uint8)
    places = np.empty(room + 1, np.int64)
    cdef double[:, ::1] values_out = values
    cdef uint8_t[::1] letters_out = letters
    cdef int64_t[::1] starts = places
    cdef const char* fields = pattern
    cdef const uint8_t* end = &text[0] + text.shape[0]
    cdef const uint8_t* at = &text[0]
    cdef const uint8_t* stop = at
    with nogil:
        while True:
            at = skip_white_space(at, end)
            starts[count] = at - &text[0]
            at = read_state(at, end, fields, &values_out[count, 0], &letters_out[count], &stop)
            if at == NULL:
                break
            count += 1
    return values[:count], letters[:count].tobytes(), places[:count + 1], stop - &text[0]
