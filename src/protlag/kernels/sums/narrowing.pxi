# Profiles of any numeric type, packed as bytes if their scores allow it.

# Uses vectors.pxi: prefetch
# Uses records.pxi: CACHE_LINE, PAGE

from cpython.buffer cimport PyBUF_RECORDS_RO, PyBuffer_IsContiguous, PyBuffer_Release
from cpython.buffer cimport PyObject_GetBuffer
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint64_t, uintptr_t
from libc.string cimport memcpy

import numpy as np

cdef enum:
    NARROWED = 256  # values between checks, and between prefetches

ctypedef fused Number:
    int8_t
    int16_t
    int32_t
    int64_t
    float
    double


cdef inline uint64_t bits_of(double value) noexcept nogil:
    cdef uint64_t bits = 0
    memcpy(&bits, &value, 8)
    return bits


cdef inline bint narrow_some(const Number* values, Py_ssize_t count, int8_t* out) noexcept nogil:
    """A cast out of range is undefined, so adding moves a float's whole part to its low bits."""
    cdef Py_ssize_t i
    cdef int32_t bits = 0, differing = 0
    cdef uint64_t wide_bits = 0, wide_differing = 0  # so that no lane changes width to be checked
    cdef double shift = <int64_t>3 << 51
    cdef Number shifted
    for i in range(count):
        if Number is double:
            shifted = values[i] + shift
            wide_bits = bits_of(shifted) - bits_of(shift)
            wide_differing |= bits_of(shifted - shift - values[i])
        elif Number is int64_t:
            wide_bits = values[i]
        elif Number is float:
            shifted = values[i] + <float>(3 << 22)
            memcpy(&bits, &shifted, 4)
        else:
            bits = values[i]
        if sizeof(Number) == 8:
            out[i] = <int8_t>wide_bits
            wide_differing |= (wide_bits + 128) >> 8
        else:
            out[i] = <int8_t>bits
            differing |= <Number><int8_t>bits != values[i]
    return not differing and not wide_differing


cdef bint narrow(const Number* values, Py_ssize_t count, int8_t* out) noexcept nogil:
    cdef Py_ssize_t start, i
    for start from 0 <= start < count - NARROWED by NARROWED:
        for i from 0 <= i < NARROWED * <Py_ssize_t>sizeof(Number) by CACHE_LINE:
            prefetch(<char*>(values + start) + PAGE + i)
        if not narrow_some(values + start, NARROWED, out + start):
            return False
    start = max(count - NARROWED, 0)
    return narrow_some(values + start, count - start, out + start)


cdef bint narrow_buffer(const Py_buffer* view, int8_t* out) noexcept nogil:
    cdef Py_ssize_t count = view.len // view.itemsize
    if view.format[0] == b"f":
        return narrow(<const float*>view.buf, count, out)
    if view.format[0] == b"d":
        return narrow(<const double*>view.buf, count, out)
    if view.itemsize == 1:
        return narrow(<const int8_t*>view.buf, count, out)
    if view.itemsize == 2:
        return narrow(<const int16_t*>view.buf, count, out)
    if view.itemsize == 4:
        return narrow(<const int32_t*>view.buf, count, out)
    return narrow(<const int64_t*>view.buf, count, out)


def narrow_scores(list matrices not None, int8_t[:, ::1] out not None):
    cdef Py_buffer view
    cdef Py_ssize_t done = 0
    for matrix in matrices:
        PyObject_GetBuffer(matrix, &view, PyBUF_RECORDS_RO)
        is_usable = view.format[0] in b"bhilqfd" and <uintptr_t>view.buf % view.itemsize == 0
        if not (is_usable and PyBuffer_IsContiguous(&view, b"C")):
            PyBuffer_Release(&view)
            matrix = np.array(matrix, matrix.dtype.char if is_usable else np.float64, order="C")
            PyObject_GetBuffer(matrix, &view, PyBUF_RECORDS_RO)
        try:
            if done + view.len // view.itemsize > out.shape[0] * out.shape[1]:
                raise ValueError("out is too small")
            if not narrow_buffer(&view, &out[0, 0] + done):
                return False
            done += view.len // view.itemsize
        finally:
            PyBuffer_Release(&view)
    return True
