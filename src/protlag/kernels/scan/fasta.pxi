# FASTA text to packed letters.

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr, memcmp

import numpy as np

cdef struct Record:
    int64_t start, id_start, id_end, body_start, line, letters_end
    Marks marks

RECORD = np.dtype([
    *((name, np.int64) for name in "start id_start id_end body_start line letters_end".split()),
    ("marks", MARKS),
])

cdef struct Cursor:
    const uint8_t* text
    Py_ssize_t size, at, line, written


cdef inline Py_ssize_t line_end(const uint8_t* text, Py_ssize_t at, Py_ssize_t size) noexcept nogil:
    cdef const uint8_t* feed
    cdef const uint8_t* carriage
    cdef Py_ssize_t span
    while at < size:
        span = min(size - at, 512)  # so that text with one kind of line end is not searched whole
        feed = <const uint8_t*>memchr(text + at, b"\n", span)
        carriage = <const uint8_t*>memchr(text + at, b"\r", feed - text - at if feed else span)
        if carriage or feed:
            return (carriage if carriage else feed) - text
        at += span
    return size


cdef inline bint opens_line(const uint8_t* text, Py_ssize_t at) noexcept nogil:
    while at > 0 and is_blank(text[at - 1]):
        at -= 1
    if at >= 3 and memcmp(text + at - 3, b"\xef\xbb\xbf", 3) == 0:
        at -= 3
    return at == 0 or ends_line(text[at - 1])


cdef void read_header(Cursor* cursor, Record* record) noexcept nogil:
    cdef const uint8_t* text = cursor.text
    cdef Py_ssize_t at = cursor.at + 1, end = line_end(text, at, cursor.size)
    while at < end:
        if text[at] == 0xC2 and at + 1 < end and text[at + 1] == 0xA0:
            at += 1
        elif text[at] > 32:
            break
        at += 1
    record.id_start = at
    while at < end and text[at] > 32:
        if text[at] == 0xC2 and at + 1 < end and text[at + 1] == 0xA0:
            break
        at += 1
    record.start, record.id_end, record.line = cursor.at, at, cursor.line
    cursor.at = end


cdef void read_body(Cursor* cursor, Record* record, uint8_t* out) noexcept nogil:
    """Read up to the next header. A line with a stray byte is noted and passed over."""
    cdef const uint8_t* text = cursor.text
    cdef Py_ssize_t start = cursor.at, at = cursor.at, size = cursor.size
    cdef Copy copy = start_copy()
    out += cursor.written
    while at < size:
        at += copy_letters(text + at, size - at, out, &copy)
        if at == size or (text[at] == b">" and opens_line(text, at)):
            break
        if at + 3 <= size and memcmp(text + at, b"\xef\xbb\xbf", 3) == 0:  # in files joined by cat
            at += 3
            continue
        if text[at] in b";#" and opens_line(text, at):
            copy.marks.bits |= DOUBTFUL * (copy.written == 0)  # padding can look like a comment
        elif not copy.marks.bits & STRAY:
            copy.marks.bits |= STRAY
            copy.marks.stray = at - start
        at = line_end(text, at, size)
    finish_copy(text + start, at - start, out, &copy)
    cursor.at = at
    cursor.line += copy.lines
    cursor.written += copy.written
    record.body_start, record.letters_end, record.marks = start, cursor.written, copy.marks


def scan_fasta(const uint8_t[::1] text not None):
    cdef Cursor cursor = Cursor(&text[0], text.shape[0], 0, 0, 0)
    letters, records = np.empty(cursor.size, np.uint8), np.zeros(cursor.size // 256 + 2, RECORD)
    cdef uint8_t[::1] out = letters
    cdef int64_t[::1] cells = records.view(np.int64)
    cdef Record* found = <Record*>&cells[0]
    cdef Py_ssize_t room, count = 1
    with nogil:
        read_body(&cursor, found, &out[0])
    while cursor.at < cursor.size:
        if count == len(records):
            records = np.concatenate([records, np.zeros(3 * count, RECORD)])
            cells = records.view(np.int64)
        found, room = <Record*>&cells[0], len(records)
        with nogil:
            while cursor.at < cursor.size and count < room:
                read_header(&cursor, found + count)
                read_body(&cursor, found + count, &out[0])
                count += 1
    return letters[:cursor.written], records[:count], cursor.line
