# The cells of delimited text. Uses letters.pxi, and line_end from fasta.pxi.

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr, memcmp

cdef enum:
    UNPAIRED_QUOTES = 1
    TOO_MANY_CELLS = 2


cdef inline void trim(const uint8_t* text, int64_t* span) noexcept nogil:
    """Take off white space, with the no-break spaces and BOMs that pasting and joining bring."""
    while span[0] < span[1]:
        if text[span[0]] <= 32:
            span[0] += 1
        elif text[span[1] - 1] <= 32:
            span[1] -= 1
        elif (text[span[0]] | text[span[1] - 1]) < 128 or span[1] - span[0] < 2:
            break
        elif memcmp(text + span[0], b"\xc2\xa0", 2) == 0:
            span[0] += 2
        elif memcmp(text + span[1] - 2, b"\xc2\xa0", 2) == 0:
            span[1] -= 2
        elif span[1] - span[0] > 2 and memcmp(text + span[0], b"\xef\xbb\xbf", 3) == 0:
            span[0] += 3
        else:
            break


cdef Py_ssize_t read_quoted(
    uint8_t* text, Py_ssize_t at, Py_ssize_t size, int64_t* span, Py_ssize_t* line
) noexcept nogil:
    """From after the opening quote to after the closing one, or -1. Undoubles quotes in place."""
    cdef Py_ssize_t written = at
    span[0] = at
    while at < size:
        if text[at] == b'"':
            at += 1
            if at == size or text[at] != b'"':
                span[1] = written
                return at
        elif text[at] <= 13:
            line[0] += text[at] == 10 or (text[at] == 13 and (at + 1 == size or text[at + 1] != 10))
        if written < at:
            text[written] = text[at]
        at, written = at + 1, written + 1
    return -1


cdef inline Py_ssize_t skip_padding(
    const uint8_t* text, Py_ssize_t at, Py_ssize_t end, uint8_t delimiter
) noexcept nogil:
    while at < end and is_blank(text[at]) and (text[at] != delimiter or delimiter == b" "):
        at += 1
    return at


def split_cells(const uint8_t[::1] source not None, uint8_t delimiter, Py_ssize_t most_cells):
    cdef uint8_t* text = <uint8_t*>&source[0]
    cdef Py_ssize_t size = source.shape[0], at, end, room = 1, row_room = 1
    cdef int fault = 0
    with nogil:
        for at in range(0, size, 240):  # bytes count a vector at a time
            row_room += count_bytes(text + at, min(size - at, 240), b"\n", b"\r")
            room += count_bytes(text + at, min(size - at, 240), delimiter, delimiter)
    all_spans = np.empty((room + row_room, 2), np.int64)
    all_firsts, all_lines = np.empty(row_room + 1, np.int64), np.empty(row_room, np.int64)
    cdef int64_t[:, ::1] spans = all_spans
    cdef int64_t[::1] firsts = all_firsts, lines = all_lines
    cdef Py_ssize_t cells = 0, rows = 0, line = 0
    cdef const uint8_t* found
    at = firsts[0] = 0
    with nogil:
        while at < size and not fault:
            end, lines[rows] = line_end(text, at, size), line
            at = skip_padding(text, at, end, delimiter)
            while at < end or cells > firsts[rows]:
                if cells - firsts[rows] == most_cells:
                    fault = TOO_MANY_CELLS
                    break
                if at < end and text[at] == b'"':
                    at = read_quoted(text, at + 1, size, &spans[cells, 0], &line)
                    if at > end:
                        end = line_end(text, at, size)
                    if at >= 0 and delimiter != b" ":
                        at = skip_padding(text, at, end, delimiter)
                    if at < 0 or (at < end and text[at] != delimiter):
                        fault = UNPAIRED_QUOTES
                        break
                else:
                    found = <const uint8_t*>memchr(text + at, delimiter, end - at)
                    spans[cells, 0] = at
                    at = spans[cells, 1] = found - text if found else end
                trim(text, &spans[cells, 0])
                cells += 1
                if at == end:
                    break
                at = skip_padding(text, at + 1, end, delimiter)
                if at == end and delimiter == b" ":
                    break
            if fault:
                line = lines[rows]
                break
            if cells > firsts[rows]:
                rows += 1
                firsts[rows] = cells
            line += end < size
            at = end + 1 + (end + 1 < size and text[end] == b"\r" and text[end + 1] == b"\n")
    return all_spans[:cells], all_firsts[:rows + 1], all_lines[:rows], line, fault


cdef inline uint8_t count_bytes(
    const uint8_t* text, Py_ssize_t size, uint8_t one, uint8_t other
) noexcept nogil:
    cdef uint8_t count = 0
    cdef Py_ssize_t i
    for i in range(size):
        count += (text[i] == one) | (text[i] == other)
    return count


def find_words(
    const uint8_t[::1] text not None,
    const int64_t[:] starts not None,
    const int64_t[:] ends not None,
    tuple words not None,
):
    cdef uint8_t[::1] openings = np.zeros(1 << 15, np.uint8)  # the longest word that has each
    cdef Py_ssize_t i, size
    cdef const uint8_t* cell
    for word in words:
        cell, size = word, len(word)
        openings[opening_of(cell, size)] = min(max(openings[opening_of(cell, size)], size + 2), 255)
    found = np.empty(min(starts.shape[0], ends.shape[0]), np.uint8)
    cdef uint8_t[::1] out = found
    with nogil:
        for i in range(out.shape[0]):
            cell, size = &text[0] + starts[i], ends[i] - starts[i]
            out[i] = size == 0 or not is_letter(cell[0]) or size <= openings[opening_of(cell, size)]
    return found.view(bool)


cdef inline int opening_of(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    """The first three letters, whatever their case."""
    cdef int opening = 0
    cdef Py_ssize_t i
    for i in range(min(size, 3)):
        opening = opening << 5 | text[i] & 31
    return opening
