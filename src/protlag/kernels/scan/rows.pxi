# Rows of a profile: a position, a letter, 20 scores, perhaps 20 percentages, and a tail of text.

from libc.stdint cimport int8_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcmp, memcpy, strlen

cdef extern from "fields.h" nogil:
    const bint CAN_READ_VECTORS
    bint read_vectors(const uint8_t* text, int width, int8_t* scores, int8_t* percentages)

cdef enum Outcome:
    READ, UNREADABLE, NEEDS_DOUBLES, NO_MEMORY

cdef struct Rows:
    uint8_t* letters
    char* scores  # int8, or double if wide
    int8_t* percentages
    Py_ssize_t count, room, first_position
    int tail  # the fields after the numbers, as in the first row
    bint wide, has_percentages, use_vectors

# Each number from -99 to 127 as "%4d" prints it, and its value, so that a look-up both checks and
# converts a field. The multiplier in slot_of gives each its own slot.
cdef uint32_t[512] PRINTED
cdef int8_t[512] VALUES


cdef inline uint32_t load_word(const uint8_t* text) noexcept nogil:
    cdef uint32_t word = 0
    memcpy(&word, text, 4)
    return word


cdef inline uint32_t slot_of(uint32_t word) noexcept nogil:
    return <uint32_t>(word * 0xBACAB307U) >> 23


cdef void fill_printed():
    cdef uint32_t word
    PRINTED[0] = 1  # an empty slot must not hold a word that leads to it
    for value in range(-99, 128):
        word = load_word(f"{value:4}".encode())
        PRINTED[slot_of(word)], VALUES[slot_of(word)] = word, value


fill_printed()


cdef inline uint32_t read_field(const uint8_t* end, int width, int8_t* out) noexcept nogil:
    """Zero if the text before `end` is a number."""
    cdef uint32_t word = load_word(end - 4)
    if width == 3:
        word = word & 0xFFFFFF00U | 32
    cdef uint32_t slot = slot_of(word), wrong = PRINTED[slot] ^ word
    out[0] = VALUES[slot]
    return wrong | (width == 3 and is_digit((end - 3)[0]))  # which would continue the field before


cdef inline uint32_t read_five(const uint8_t* at, int width, int8_t* out) noexcept nogil:
    cdef uint32_t wrong = 0
    cdef int column
    for column in range(5):
        wrong |= read_field(at + width * (column + 1), width, out + column)
    return wrong


cdef inline bint read_columns(const uint8_t* at, int width, int8_t* out) noexcept nogil:
    """Read 20 fields that are 3 or 4 wide. Compilers unroll short loops, but not one of 20."""
    cdef uint32_t wrong = 0
    cdef int group
    for group in range(4):
        wrong |= read_five(at + 5 * width * group, width, out + 5 * group)
    return wrong == 0


cdef inline const uint8_t* read_fixed(
    Rows* rows, const uint8_t* at, const uint8_t* end
) noexcept nogil:
    """Read the numbers as PSI-BLAST lays them out after the letter, or return NULL."""
    cdef int8_t* scores = <int8_t*>rows.scores + 20 * rows.count
    cdef int8_t* percentages = rows.percentages + 20 * rows.count
    if rows.wide or end - at < 164 or at[0] != b" " or at[1] != b" ":
        return NULL
    cdef int column, width = 3 if is_digit(at[4]) else 4
    cdef const uint8_t* between = at + 2 + 20 * width
    cdef uint8_t largest = 0
    cdef bint fits
    if rows.use_vectors:
        fits = read_vectors(at + 2, width, scores, percentages)
    else:
        fits = read_columns(at + 2, 3, scores) if width == 3 else read_columns(at + 2, 4, scores)
        if not rows.has_percentages:
            return between if fits and between[0] <= 32 else NULL
        fits &= read_columns(between + 1, 4, percentages)
        for column in range(20):
            largest = max(largest, <uint8_t>percentages[column])
    fits &= largest <= 100 and between[0] == b" " and between[81] <= 32
    return between + 81 if fits else NULL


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


cdef inline bint is_usual_tail(const uint8_t* at) noexcept nogil:
    """Whether two fields follow, spaced as in `  0.47 0.01`."""
    return (
        load_word(at) & 0xFFF0FFFFU == load_word(b"  0.")
        and load_word(at + 4) & 0xF0FFF0F0U == load_word(b"00 0")
        and load_word(at + 7) & 0xF0F0FFF0U == load_word(b"0.00")
    )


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
    if end - at > 11 and is_usual_tail(at):
        at, tail = at + 11, 2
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


def scan_rows(
    bytes text not None, size_t start, int first_position, bint has_percentages, bint portable=False
):
    cdef const uint8_t* base = text
    cdef const uint8_t* end = base + len(text)
    cdef const uint8_t* first = base + min(start, <size_t>len(text))
    cdef const uint8_t* at = first
    cdef Rows rows = Rows(NULL, NULL, NULL, 0, 0, first_position, 0, False, has_percentages, False)
    cdef Outcome outcome
    rows.use_vectors = has_percentages and not portable and CAN_READ_VECTORS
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


cdef const uint8_t* find_after(
    const uint8_t* at, const uint8_t* end, const char* word
) noexcept nogil:
    cdef Py_ssize_t size = strlen(word)
    while end - at >= size:
        if at[0] == word[0] and memcmp(at, word, size) == 0:
            return at + size
        at += 1
    return NULL


cdef double read_plain_profile(Rows* rows, const uint8_t* at, const uint8_t* end) noexcept nogil:
    """The gapped lambda, or 0 unless the text is one profile just as PSI-BLAST writes it."""
    cdef const char* columns = b"ARNDCQEGHILKMFPSTWYV"
    cdef double gapped_lambda = 0
    cdef int column
    at = find_after(at, min(at + 25, end), b"Last position-specific")
    if at == NULL:
        return 0
    at += line_end(at, 0, end - at)
    for column in range(41):
        while at < end and at[0] <= 32:
            at += 1
        if column < 40 and (at == end or at[0] != columns[column % 20]):
            return 0
        at += column < 40
    while rows.count < rows.room and read_row(rows, &at, end) == READ:
        pass
    if rows.count == 0 or rows.tail == 1 or not 0 < end - at < 400 or at[0] != b"K":
        return 0
    if find_after(at, end, b"Last position") or not find_after(at, min(at + 20, end), b" Lambda"):
        return 0
    at = find_after(at, end, b"PSI Gapped")
    for column in range(2):  # K, then lambda
        if at != NULL:
            at = read_number(skip_blanks(at, end), end, &gapped_lambda)
    return gapped_lambda if at != NULL and at < end and gapped_lambda > 0 else 0


def scan_plain_profiles(const uint8_t[::1] text not None, const int64_t[::1] offsets not None):
    cdef Py_ssize_t index, count = offsets.shape[0] - 1, room = text.shape[0] // 140 + 1
    letters, numbers = np.empty(room, np.uint8), np.empty((2, room, 20), np.int8)
    row_offsets, lambdas = np.zeros(count + 1, np.int64), np.empty(count)
    cdef uint8_t[::1] letters_out = letters
    cdef int8_t[:, :, ::1] out = numbers
    cdef int64_t[::1] ends = row_offsets
    cdef double[::1] lambdas_out = lambdas
    cdef Rows rows = Rows(NULL, NULL, NULL, 0, 0, 1, 0, False, True, CAN_READ_VECTORS)
    with nogil:
        for index in range(count):
            rows.letters, rows.scores = &letters_out[ends[index]], <char*>&out[0, ends[index], 0]
            rows.percentages = &out[1, ends[index], 0]
            rows.count, rows.room = 0, room - ends[index]
            lambdas_out[index] = read_plain_profile(
                &rows, &text[0] + offsets[index], &text[0] + offsets[index + 1]
            )
            ends[index + 1] = ends[index] + (rows.count if lambdas_out[index] else 0)
    room = ends[count]
    return letters[:room], row_offsets, numbers[0, :room], numbers[1, :room], lambdas
