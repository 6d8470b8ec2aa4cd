"""Pack sequences and profiles that are already in memory into flat buffers."""

from cpython.bytes cimport PyBytes_AsString, PyBytes_Size
from cpython.tuple cimport PyTuple_GetItem
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport INT32_MAX, int64_t, uint8_t, uint64_t

import numpy as np

include "letters.pxi"


cdef inline const uint8_t* bytes_of(text, Py_ssize_t* size) except NULL:
    if type(text) is not str and isinstance(text, bytes):  # the second is a call in the stable ABI
        size[0] = PyBytes_Size(text)
        return <const uint8_t*>PyBytes_AsString(text)
    return <const uint8_t*>PyUnicode_AsUTF8AndSize(text, size)


cdef inline bint copy_peptide(const uint8_t* text, Py_ssize_t size, uint8_t* out) noexcept nogil:
    """Copy 8 to 32 bytes with no branch on their number. Returns whether all are of one case."""
    cdef uint64_t word, others = 0, ones = 0x0101010101010101U
    cdef uint64_t case = ones * (text[0] & 32)
    cdef Py_ssize_t part, start
    for part in range(4):
        start = min(8 * part, size - 8)
        memcpy(&word, text + start, 8)
        word ^= case
        memcpy(out + start, &word, 8)
        others |= word | (word + ones * (127 - 90)) | ~(word + ones * (128 - 65))
    return others & ones * 128 == 0


cdef bint has_odd_lines(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    """Whether letters follow a first line that is not as wide as wrapped lines usually are."""
    cdef Py_ssize_t width = 0
    while size > 0 and text[0] <= 32:
        text, size = text + 1, size - 1
    while size > 0 and text[size - 1] <= 32:
        size -= 1
    while width < size and not ends_line(text[width]):
        width += 1
    return width < size and not 40 <= width <= 120


cdef inline Py_ssize_t pack_one(
    const uint8_t* text, Py_ssize_t size, uint8_t* out, Marks* marks
) noexcept nogil:
    if 8 <= size <= 32 and copy_peptide(text, size, out) and is_plain(out, size, out, size):
        marks[0] = Marks(SMALL * (text[0] > 90), 0, 0, 0)
        return size
    cdef Copy copy = start_copy()
    cdef Py_ssize_t read = copy_letters(text, size, out, &copy)
    if read < size:
        copy.marks.bits |= STRAY
        copy.marks.stray = min(read, INT32_MAX)
    elif copy.lines and has_odd_lines(text, size):
        copy.marks.bits |= PARTS
    finish_copy(text, size, out, &copy)
    marks[0] = copy.marks
    return copy.written


def pack_letters(tuple texts not None):
    cdef Py_ssize_t record, size, end = 0, count = len(texts)
    cdef const uint8_t* text
    for record in range(count):
        bytes_of(<object>PyTuple_GetItem(texts, record), &size)
        end += size
    letters, offsets, table = np.empty(end, np.uint8), np.zeros(count + 1, np.int64), None
    cdef uint8_t[::1] out = letters
    cdef int64_t[::1] ends = offsets
    cdef Marks[::1] marked = None
    cdef Marks marks
    cdef int usual = 0  # what needs no second look if all records have it
    end = 0
    for record in range(count):
        text = bytes_of(<object>PyTuple_GetItem(texts, record), &size)
        end += pack_one(text, size, &out[end], &marks)
        ends[record + 1] = end
        if record == 0:
            usual = marks.bits & (SMALL | STOP)
        if table is None and marks.bits != usual:
            marked = table = np.zeros(count, MARKS)
            table["bits"][:record] = usual
        if marks.bits and table is not None:
            marked[record] = marks
    return letters[:end], offsets, table


def pack_spans(
    const uint8_t[::1] text not None,
    const int64_t[:] starts not None,
    const int64_t[:] stops not None,
):
    cdef Py_ssize_t i, end = 0, count = min(starts.shape[0], stops.shape[0])
    cdef bint fits = True
    with nogil:
        for i in range(count):
            fits &= 0 <= starts[i] <= stops[i] <= text.shape[0]
            end += stops[i] - starts[i]
    if not fits:
        raise ValueError("each part has a start and an end within the text")
    letters, offsets = np.empty(end, np.uint8), np.zeros(count + 1, np.int64)
    table = np.empty(count, MARKS)
    cdef uint8_t[::1] out = letters
    cdef int64_t[::1] ends = offsets
    cdef Marks[::1] marks = table
    end = 0
    with nogil:
        for i in range(count):
            end += pack_one(&text[starts[i]], stops[i] - starts[i], &out[end], &marks[i])
            ends[i + 1] = end
    return letters[:end], offsets, table
