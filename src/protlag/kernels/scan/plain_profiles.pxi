# Many profiles in one call, if they are just as PSI-BLAST or MMseqs2 writes them.

# Uses ../characters.pxi: ends_line, is_digit, skip_blanks
# Uses numbers.pxi: read_number
# Uses rows.pxi: fill_rows, ReadRows

from libc.math cimport NAN
from libc.stdint cimport int8_t, int64_t, uint8_t
from libc.string cimport memcmp, memcpy, memset, strlen

import numpy as np

cdef const char* COLUMN_LETTERS = b"ARNDCQEGHILKMFPSTWYV"
cdef const char* TABLE_HEADING = (
    b"Pos\tCns\tA\tC\tD\tE\tF\tG\tH\tI\tK\tL\tM\tN\tP\tQ\tR\tS\tT\tV\tW\tY\n"
)
cdef int[20] TABLE_ORDER = np.argsort(np.argsort(list(<bytes>COLUMN_LETTERS))).tolist()


cdef const uint8_t* find_after(
    const uint8_t* at, const uint8_t* end, const char* word
) noexcept nogil:
    cdef Py_ssize_t size = strlen(word)
    while end - at >= size:
        if at[0] == word[0] and memcmp(at, word, size) == 0:
            return at + size
        at += 1
    return NULL


cdef double read_plain_profile(
    ReadRows* rows, const uint8_t* at, const uint8_t* end
) noexcept nogil:
    """The gapped lambda, or 0 unless the text is one profile just as PSI-BLAST writes it."""
    cdef double gapped_lambda = 0
    cdef int column
    at = find_after(at, min(at + 25, end), b"Last position-specific")
    if at == NULL:
        return 0
    while at < end and not ends_line(at[0]):
        at += 1
    for column in range(41):
        while at < end and at[0] <= 32:
            at += 1
        if column < 40 and (at == end or at[0] != COLUMN_LETTERS[column % 20]):
            return 0
        at += column < 40
    rows.first_position, rows.has_percentages = 1, True
    fill_rows(rows, &at, end)
    if rows.count == 0 or rows.tail == 1 or not 0 < end - at < 400 or at[0] != b"K":
        return 0
    at = skip_blanks(at + 1, end) - 1
    if find_after(at, end, b"Last position") or not find_after(at, min(at + 7, end), b" Lambda"):
        return 0
    at = find_after(at, end, b"PSI Gapped")
    for column in range(2):  # K, then lambda
        if at != NULL:
            at = read_number(skip_blanks(at, end), end, &gapped_lambda)
    return gapped_lambda if at != NULL and at < end and gapped_lambda > 0 else 0


cdef bint read_plain_table(ReadRows* rows, const uint8_t* at, const uint8_t* end) noexcept nogil:
    """Whether the text is one profile just as MMseqs2 writes it, with no row of zeros."""
    cdef const uint8_t* key = find_after(at, min(at + 26, end), b"Query profile of sequence ")
    cdef int8_t[20] given
    cdef int8_t* scores = <int8_t*>rows.scores
    cdef int8_t bits
    cdef Py_ssize_t _row, column
    if key != NULL:
        at = key
        while at < end and is_digit(at[0]):
            at += 1
        if at == key or at == end or at[0] != b"\n":
            return False
        at += 1
    at = find_after(at, min(at + strlen(TABLE_HEADING), end), TABLE_HEADING)
    if at == NULL:
        return False
    rows.first_position, rows.has_percentages = 0, False
    fill_rows(rows, &at, end)
    if at < end or rows.count == 0 or rows.tail:
        return False
    for _row in range(rows.count):
        memcpy(given, scores, 20)
        bits = 0
        for column in range(20):
            scores[column] = given[TABLE_ORDER[column]]
            bits |= given[column]
        if not bits:
            return False
        scores += 20
    memset(rows.percentages, -1, 20 * rows.count)
    return True


def scan_plain_profiles(const uint8_t[::1] text not None, const int64_t[::1] offsets not None):
    cdef bint is_table
    cdef Py_ssize_t index, count = offsets.shape[0] - 1, room = 1
    for index in range(count):  # a row of MMseqs2's takes at least 44 bytes, and PSI-BLAST's 140
        if offsets[index] < offsets[index + 1]:
            is_table = text[offsets[index]] in b"PQ"
            room += (offsets[index + 1] - offsets[index]) // (44 if is_table else 140)
    letters = np.empty(room, np.uint8)
    scores, percentages = np.empty((room, 20), np.int8), np.empty((room, 20), np.int8)
    row_offsets, lambdas = np.zeros(count + 1, np.int64), np.empty(count)
    cdef uint8_t[::1] letters_out = letters
    cdef int8_t[:, ::1] out = scores, percentages_out = percentages
    cdef int64_t[::1] ends = row_offsets
    cdef double[::1] lambdas_out = lambdas
    cdef ReadRows rows = ReadRows(NULL, NULL, NULL, 0, 0, 1, 0, False, True)
    cdef const uint8_t* start
    cdef const uint8_t* end
    with nogil:
        for index in range(count):
            rows.letters, rows.scores = &letters_out[ends[index]], <char*>&out[ends[index], 0]
            rows.percentages = &percentages_out[ends[index], 0]
            rows.count, rows.room = 0, room - ends[index]
            start, end = &text[0] + offsets[index], &text[0] + offsets[index + 1]
            if read_plain_table(&rows, start, end):
                lambdas_out[index] = NAN
            else:
                lambdas_out[index] = read_plain_profile(&rows, start, end)
            ends[index + 1] = ends[index] + (rows.count if lambdas_out[index] else 0)
    room = ends[count]
    return letters[:room], row_offsets, scores[:room], percentages[:room], lambdas
