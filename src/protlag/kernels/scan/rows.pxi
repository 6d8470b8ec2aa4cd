# Rows of a profile: a position, a letter, 20 scores, perhaps 20 percentages, and a tail of text.

# Uses sums/vectors.pxi: all_set, alternate_parts, at_most, equal_bytes, load_places, lowest_bit,
#     repeat_byte, store_parts, ByteLanes, PARTS
# Uses ../characters.pxi: ends_line, is_digit, skip_blanks
# Uses numbers.pxi: read_number, skip_digits

from libc.stdint cimport int8_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy

cdef enum Outcome:
    READ, UNREADABLE, NEEDS_DOUBLES, NO_MEMORY

cdef struct ReadRows:
    uint8_t* letters
    char* scores  # int8, or double if wide
    int8_t* percentages
    Py_ssize_t count, room, first_position
    int tail  # the fields after the numbers, as in the first row
    bint wide, has_percentages

cdef bytes ZERO_FIELDS = b"   0" * 20
cdef const uint8_t* NO_PERCENTAGES = ZERO_FIELDS


cdef inline uint32_t load_word(const uint8_t* text) noexcept nogil:
    cdef uint32_t word = 0
    memcpy(&word, text, 4)
    return word


cdef inline bint read_fields(
    const uint8_t* text, int width, const uint8_t* later, int8_t* scores, int8_t* percentages
) noexcept nogil:
    """Read 20 scores of -99 to 99, and `later` 20 percentages, 4 wide. False if any is not so.

    A vector holds one place of many fields: 16 in each of its parts.
    """
    cdef const uint8_t** starts = [text, later, text + 4 * width, later + 16]
    cdef int8_t** targets = [scores, percentages, scores + 4, percentages + 4]
    cdef int* widths = [width, 4, width, 4]
    cdef ByteLanes places[4]
    cdef ByteLanes blank = repeat_byte(b" "), zero = repeat_byte(b"0"), good = repeat_byte(255)
    cdef ByteLanes is_score, tens, units, has_tens, is_long, is_short, minus, size, negative
    cdef int part
    for part from 0 <= part < 4 by PARTS:
        load_places(starts + part, widths + part, places)
        is_score = alternate_parts(255, 0) if part % 2 == 0 else repeat_byte(0)
        tens, units = places[2] ^ zero, places[3] ^ zero
        has_tens = at_most(tens, 9)
        minus = equal_bytes(places[2], repeat_byte(b"-")) & is_score
        is_short = equal_bytes(places[1], blank) & (
            has_tens | minus | equal_bytes(places[2], blank)
        )
        is_long = has_tens & equal_bytes(
            places[1], repeat_byte(b"-") & is_score | repeat_byte(b"1") & ~is_score
        )
        size = 10 * (tens & has_tens) + units + (is_long & ~is_score & repeat_byte(100))
        good &= equal_bytes(places[0], blank) & (is_short | is_long)
        good &= at_most(units, 9) & at_most(size, 100)
        negative = minus | is_long & is_score
        store_parts(targets + part, (size ^ negative) - negative)
    return all_set(good)


cdef inline const uint8_t* read_fixed(
    ReadRows* rows, const uint8_t* at, const uint8_t* end
) noexcept nogil:
    """Read the numbers as PSI-BLAST lays them out after the letter, or return NULL."""
    cdef int8_t* scores = <int8_t*>rows.scores + 20 * rows.count
    cdef int8_t* percentages = rows.percentages + 20 * rows.count
    if rows.wide or end - at < 164 or at[0] != b" " or at[1] != b" ":
        return NULL
    cdef bint fits, narrow = is_digit(at[4])
    cdef const uint8_t* after = at + (62 if narrow else 82)
    cdef const uint8_t* later = NO_PERCENTAGES
    if rows.has_percentages:
        if after[0] != b" ":
            return NULL
        later, after = after + 1, after + 81
    if narrow:  # one call each, so that each is compiled for its width
        fits = read_fields(at + 2, 3, later, scores, percentages)
    else:
        fits = read_fields(at + 2, 4, later, scores, percentages)
    return after if fits and after[0] <= 32 else NULL


cdef inline uint64_t white_space_bits(const uint8_t* text) noexcept nogil:
    """A bit for each of 64 bytes, set where it is a blank or a control character."""
    cdef uint64_t word = 0, bits = 0, ones = 0x0101010101010101U
    cdef int part
    for part in range(8):
        memcpy(&word, text + 8 * part, 8)
        word = ~(word | (word & 127 * ones) + (127 - 32) * ones) & 128 * ones
        bits |= word * 0x0002040810204081U >> 56 << 8 * part
    return bits


cdef inline const uint8_t* read_tabbed(
    ReadRows* rows, const uint8_t* at, const uint8_t* end
) noexcept nogil:
    """Read the scores as MMseqs2 lays them out, by padding each to 4 wide, or return NULL."""
    if rows.wide or rows.has_percentages or end - at < 68 or at[0] != b"\t":
        return NULL
    cdef uint64_t stops = white_space_bits(at) >> 2 << 2
    cdef uint32_t fields[20]
    cdef uint32_t word, kept, blanks = 0x20202020
    cdef int column, stop
    for column in range(20):  # the four bytes that end with each field
        stop, stops = lowest_bit(stops | <uint64_t>1 << 63), stops & (stops - 1)
        fields[column] = load_word(at + stop - 4)
    for column in range(20):  # what follows the last tab, or else nothing
        word = fields[column]
        kept = 0xFFFFFF00U if word & 255 == ord("\t") else 0U
        kept = 0xFFFF0000U if word >> 8 & 255 == ord("\t") else kept
        kept = 0xFF000000U if word >> 16 & 255 == ord("\t") else kept
        fields[column] = word & kept | blanks & ~kept
    cdef int8_t* scores = <int8_t*>rows.scores + 20 * rows.count
    cdef int8_t* percentages = rows.percentages + 20 * rows.count
    cdef bint fits = read_fields(<uint8_t*>fields, 4, NO_PERCENTAGES, scores, percentages)
    return at + stop if fits and stop < 63 else NULL


cdef Outcome read_free(
    ReadRows rows, const uint8_t* at, const uint8_t* end, const uint8_t** stop
) noexcept nogil:
    """Read the numbers wherever they stand."""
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
    stop[0] = at
    return READ if at == end or at[0] <= 32 else UNREADABLE


cdef inline bint is_usual_tail(const uint8_t* at) noexcept nogil:
    """Whether two fields follow, spaced as in `  0.47 0.01`."""
    return (
        load_word(at) & 0xFFF0FFFFU == load_word(b"  0.")
        and load_word(at + 4) & 0xF0FFF0F0U == load_word(b"00 0")
        and load_word(at + 7) & 0xF0F0FFF0U == load_word(b"0.00")
    )


cdef inline Outcome read_row(
    ReadRows* rows, const uint8_t** cursor, const uint8_t* end
) noexcept nogil:
    cdef uint64_t position = 0
    cdef const uint8_t* start = skip_blanks(cursor[0], end)
    cdef const uint8_t* at = skip_digits(start, end, &position)
    cdef const uint8_t* after
    cdef const uint8_t* stop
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
    if after == NULL:
        after = read_tabbed(rows, at, end)
    if after == NULL:
        outcome = read_free(rows[0], at, end, &stop)
        if outcome != READ:
            return outcome
        after = stop
    at = after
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


cdef Outcome fill_rows(ReadRows* shared, const uint8_t** cursor, const uint8_t* end) noexcept nogil:
    """Read rows while there is room."""
    cdef ReadRows rows = shared[0]  # copies, which stores of bytes cannot alias
    cdef const uint8_t* at = cursor[0]
    cdef Outcome outcome = READ
    while outcome == READ and rows.count < rows.room:
        outcome = read_row(&rows, &at, end)
    shared[0], cursor[0] = rows, at
    return outcome


cdef bint resize(void** buffer, size_t size) noexcept nogil:
    cdef void* moved = realloc(buffer[0], size)
    if moved != NULL:
        buffer[0] = moved
    return moved != NULL


cdef Outcome read_rows(ReadRows* rows, const uint8_t** cursor, const uint8_t* end) noexcept nogil:
    cdef Outcome outcome = READ
    rows.count = rows.room = 0
    while outcome == READ:
        rows.room = max(2 * rows.room, 2048)
        if not (
            resize(<void**>&rows.letters, rows.room)
            and resize(<void**>&rows.scores, rows.room * (160 if rows.wide else 20))
            and resize(<void**>&rows.percentages, rows.room * 20)
        ):
            return NO_MEMORY
        outcome = fill_rows(rows, cursor, end)
    return outcome


def scan_rows(bytes text not None, size_t start, int first_position, bint has_percentages):
    cdef const uint8_t* base = text
    cdef const uint8_t* end = base + len(text)
    cdef const uint8_t* first = base + min(start, <size_t>len(text))
    cdef const uint8_t* at = first
    cdef ReadRows rows = ReadRows(NULL, NULL, NULL, 0, 0, first_position, 0, False, has_percentages)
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
