"""Strings that are packed end to end: string i is data[offsets[i]:offsets[i + 1]]."""

from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

import numpy as np

cdef extern from * nogil:
    void __builtin_prefetch(const void* address)


def pack_strings(strings):
    cdef Py_ssize_t index, size = 0
    cdef const char* text
    cdef list encodable = list(strings)
    offsets = np.zeros(len(encodable) + 1, np.int64)
    cdef int64_t[::1] ends = offsets
    for index in range(len(encodable)):
        try:
            PyUnicode_AsUTF8AndSize(encodable[index], &size)
        except UnicodeError:  # a lone surrogate, as in the name of a file that is not UTF-8
            encodable[index] = encodable[index].encode(errors="backslashreplace").decode()
            PyUnicode_AsUTF8AndSize(encodable[index], &size)
        ends[index + 1] = ends[index] + size
    data = np.empty(ends[len(encodable)], np.uint8)
    cdef uint8_t[::1] out = data
    for index in range(len(encodable)):
        text = PyUnicode_AsUTF8AndSize(encodable[index], &size)
        memcpy(&out[0] + ends[index], text, size)
    return data, offsets


def spell_numbers(int64_t start, int64_t step, Py_ssize_t count):
    data, offsets = np.empty(20 * count, np.uint8), np.zeros(count + 1, np.int64)
    cdef uint8_t[::1] out = data
    cdef int64_t[::1] ends = offsets
    cdef Py_ssize_t index, place
    cdef uint64_t number, rest
    with nogil:
        for index in range(count):
            number = start + index * step
            place, rest = ends[index] + 1, number // 10
            while rest:
                place, rest = place + 1, rest // 10
            ends[index + 1] = place
            while place > ends[index]:
                place -= 1
                out[place], number = 48 + number % 10, number // 10
    return data[:ends[count]], offsets


def gather(
    const uint8_t[::1] text not None,
    const int64_t[:] starts not None,
    const int64_t[:] stops not None,
):
    cdef Py_ssize_t index, count = min(starts.shape[0], stops.shape[0])
    offsets = np.zeros(count + 1, np.int64)
    cdef int64_t[::1] ends = offsets
    cdef bint fits = True
    with nogil:
        for index in range(count):
            fits &= 0 <= starts[index] <= stops[index] <= text.shape[0]
            ends[index + 1] = ends[index] + stops[index] - starts[index]
    if not fits:
        raise ValueError("each part has a start and an end within the text")
    data = np.empty(ends[count], np.uint8)
    cdef uint8_t[::1] out = data
    with nogil:
        for index in range(count):
            memcpy(&out[0] + ends[index], &text[0] + starts[index], stops[index] - starts[index])
    return data, offsets


def decode(const uint8_t[::1] data not None, const int64_t[::1] offsets not None):
    cdef const char* first = <const char*>&data[0]
    cdef Py_ssize_t i
    return [
        PyUnicode_DecodeUTF8(first + offsets[i], offsets[i + 1] - offsets[i], "backslashreplace")
        for i in range(offsets.shape[0] - 1)
    ]


cdef inline uint64_t mix(uint64_t value) noexcept nogil:
    """The finaliser of SplitMix64 (Steele, Lea and Flood, 2014)."""
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9ULL
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBULL
    return value ^ (value >> 31)


def hash_each(const uint8_t[::1] data not None, const int64_t[::1] offsets not None):
    hashes = np.empty(offsets.shape[0] - 1, np.int64)
    cdef int64_t[::1] out = hashes
    cdef Py_ssize_t index, at, end
    cdef uint64_t value, word = 0
    with nogil:
        for index in range(out.shape[0]):
            at, end = offsets[index], offsets[index + 1]
            value = mix(end - at + 1)
            while at + 8 <= end:
                memcpy(&word, &data[at], 8)
                value, at = mix(value ^ word), at + 8
            word = 0
            while at < end:
                word, at = word << 8 | data[at], at + 1
            out[index] = mix(value ^ word) or 1
    return hashes


def find_repeats(const int64_t[::1] hashes not None, int64_t[::1] slots not None, bint add):
    repeated = np.zeros(hashes.shape[0], np.uint8)
    cdef uint8_t[::1] out = repeated
    cdef Py_ssize_t index, _probe, slot, count = hashes.shape[0], mask = slots.shape[0] - 1
    cdef int64_t key
    with nogil:
        for index in range(count if mask >= 0 else 0):
            if index + 16 < count:
                __builtin_prefetch(&slots[hashes[index + 16] & mask])
            key = hashes[index]
            slot = key & mask
            for _probe in range(slots.shape[0] if key else 0):
                if slots[slot] == key:
                    out[index] = True
                    break
                if slots[slot] == 0:
                    slots[slot] = key if add else 0
                    break
                slot = (slot + 1) & mask
    return repeated.view(bool)


def natural_keys(list paths not None):
    cdef Py_ssize_t size = 0, at, end
    cdef const char* text
    cdef bytearray key = bytearray()
    cdef char* out
    cdef Py_ssize_t written
    keys = []
    for path in paths:
        encoded = path.encode(errors="surrogatepass")
        text, size, at, written = encoded, len(encoded), 0, 0
        if len(key) < 4 * size + 2:
            key = bytearray(4 * size + 2)
        out = key
        while at < size:
            end = at
            while end < size and 48 <= text[end] <= 57:
                end += 1
            if end == at:
                out[written] = 1 if text[at] == b"/" else text[at]
                at, written = at + 1, written + 1
                continue
            while at + 1 < end and text[at] == b"0":
                at += 1
            out[written], out[written + 1] = 48, <char>min(end - at, 255)
            memcpy(out + written + 2, text + at, end - at)
            at, written = end, written + 2 + end - at
        out[written] = 0
        memcpy(out + written + 1, text, size)  # tells p01 from p1
        keys.append(out[:written + 1 + size])
    return keys
