# Rows of a profile: a position, a letter, 20 scores, perhaps 20 percentages, and a tail of text.

from libc.stdint cimport int8_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy

cdef enum Outcome:
    READ, UNREADABLE, NEEDS_DOUBLES, NO_MEMORY

cdef struct Rows:
    uint8_t* letters
    char* scores  # int8, or double if wide
    int8_t* percentages
    Py_ssize_t count, room, first_position
    int width  # of a score in the last row that had fixed columns
    int tail  # the fields after the numbers, as in the first row
    bint wide, has_percentages

# Each number from -99 to 127 as "%4d" prints it, in the low half, with its value above. One look-up
# both checks and converts a field. The multiplier gives each its own slot.
cdef uint64_t[512] PRINTED


cdef inline uint32_t load_word(const uint8_t* text) noexcept nogil:
    return text[0] | text[1] << 8 | text[2] << 16 | <uint32_t>text[3] << 24


cdef inline uint32_t slot_of(uint32_t word) noexcept nogil:
    return <uint32_t>(word * 0xBACAB307U) >> 23


cdef void fill_printed():
    cdef uint32_t word
    PRINTED[0] = 1  # an empty slot must not hold a word that leads to it
    for value in range(-99, 128):
        word = load_word(f"{value:4}".encode())
        PRINTED[slot_of(word)] = word | (value & 0xFF) << 32


fill_printed()


cdef inline bint read_columns(const uint8_t* at, int width, int8_t* out) noexcept nogil:
    """Read 20 fields that are 3 or 4 wide."""
    cdef uint32_t word, wrong = 0
    cdef uint64_t entry
    cdef int column
    for column in range(20):
        word = load_word(at + width * column + width - 4)
        if width == 3:
            word = word & 0xFFFFFF00U | 32
        entry = PRINTED[slot_of(word)]
        wrong |= <uint32_t>entry ^ word
        out[column] = <int8_t>(entry >> 32)
    return wrong == 0


cdef inline const uint8_t* read_fixed(Rows* rows, const uint8_t* at, const uint8_t* end) noexcept nogil:
    """Read the numbers as PSI-BLAST lays them out after the letter, or return NULL."""
    cdef int8_t* scores = <int8_t*>rows.scores + 20 * rows.count
    cdef int8_t* percentages = rows.percentages + 20 * rows.count
    if rows.wide or end - at < 164 or at[0] != b" " or at[1] != b" ":
        return NULL
    rows.width = 3 if is_digit(at[4]) else 4
    if not (read_columns(at + 2, 3, scores) if rows.width == 3 else read_columns(at + 2, 4, scores)):
        return NULL
    at += 2 + 20 * rows.width
    if rows.has_percentages:
        if at[0] != b" " or not read_columns(at + 1, 4, percentages):
            return NULL
        at += 81
    return at if at[0] <= 32 else NULL


cdef inline const uint8_t* skip_blanks(const uint8_t* at, const uint8_t* end) noexcept nogil:
    while at < end and is_blank(at[0]):
        at += 1
    return at


cdef Outcome read_free(Rows* rows, const uint8_t** cursor, const uint8_t* end) noexcept nogil:
    """Read the numbers wherever they stand."""
    cdef const uint8_t* at = cursor[0]
    cdef Py_ssize_t column, first = 20 * rows.count
    cdef double value
    for column in range(40 if rows.has_percentages else 20):
        at = read_number(skip_blanks(at, end), end, &value)
        if at == NULL:
            return UNREADABLE
        if column >= 20:
            if not 0 <= value <= 100:
                return UNREADABLE
            rows.percentages[first + column - 20] = <int8_t>(value + 0.5)
        elif rows.wide:
            (<double*>rows.scores)[first + column] = value
        elif -128 <= value <= 127 and value == <int8_t>value:
            rows.scores[first + column] = <int8_t>value
        else:
            return NEEDS_DOUBLES
    cursor[0] = at
    return READ if at == end or at[0] <= 32 else UNREADABLE


cdef inline Outcome read_row(Rows* rows, const uint8_t** cursor, const uint8_t* end) noexcept nogil:
    cdef uint64_t position = 0
    cdef const uint8_t* start = skip_blanks(cursor[0], end)
    cdef const uint8_t* at = skip_digits(start, end, &position)
    cdef const uint8_t* after
    cdef Outcome outcome
    cdef int tail = 0
    if at == start or position != <uint64_t>(rows.first_position + rows.count):
        return UNREADABLE
    at = skip_blanks(at, end)
    if at == end or not (at[0] == b"*" or 65 <= at[0] & 0xDF <= 90):
        return UNREADABLE
    rows.letters[rows.count] = at[0] if at[0] == b"*" else at[0] & 0xDF
    at += 1
    after = read_fixed(rows, at, end)
    if after != NULL:
        at = after
    else:
        outcome = read_free(rows, &at, end)
        if outcome != READ:
            return outcome
    while at < end and not ends_line(at[0]):
        tail += tail < 3 and at[0] > 32 and (at - 1)[0] <= 32
        at += 1
    if rows.count == 0:
        rows.tail = tail
    if tail != rows.tail or tail > 2:
        return UNREADABLE
    while at < end and at[0] <= 32 and at[0] != 0:
        at += 1
    cursor[0] = at
    rows.count += 1
    return READ


cdef bint resize(void** buffer, size_t size) noexcept nogil:
    cdef void* moved = realloc(buffer[0], size)
    if moved != NULL:
        buffer[0] = moved
    return moved != NULL


cdef Outcome read_rows(Rows* rows, const uint8_t** cursor, const uint8_t* end) noexcept nogil:
    cdef Outcome outcome = READ
    rows.count = rows.room = 0
    while outcome == READ:
        if rows.count == rows.room:
            rows.room = max(2 * rows.room, 2048)
            if not (
                resize(<void**>&rows.letters, rows.room)
                and resize(<void**>&rows.scores, rows.room * (160 if rows.wide else 20))
                and resize(<void**>&rows.percentages, rows.room * 20)
            ):
                return NO_MEMORY
        outcome = read_row(rows, cursor, end)
    return outcome


def scan_rows(bytes text not None, size_t start, int first_position, bint has_percentages):
    cdef const uint8_t* base = text
    cdef const uint8_t* end = base + len(text)
    cdef const uint8_t* first = base + min(start, <size_t>len(text))
    cdef const uint8_t* at = first
    cdef Rows rows = Rows(NULL, NULL, NULL, 0, 0, first_position, 0, 0, False, has_percentages)
    cdef Outcome outcome
    with nogil:
        outcome = read_rows(&rows, &at, end)
        if outcome == NEEDS_DOUBLES:
            at, rows.wide = first, True
            outcome = read_rows(&rows, &at, end)
    try:
        if outcome == NO_MEMORY:
            raise MemoryError
        return (
            rows.letters[:rows.count],
            rows.scores[:rows.count * (160 if rows.wide else 20)],
            (<char*>rows.percentages)[:rows.count * 20] if has_percentages else None,
            rows.tail,
            at - base,
        )
    finally:
        free(rows.letters)
        free(rows.scores)
        free(rows.percentages)
