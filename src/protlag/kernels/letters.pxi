# The one rule for the text of a sequence, in a file or in memory.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcmp, memcpy

import numpy as np

include "characters.pxi"

# Bits of Marks.bits, as protlag.kernels.Mark explains them
cdef enum:
    END_GAP = 1
    INNER_GAP = 2
    DOT = 4
    NUMBERING = 8
    STOP = 16
    STRAY = 32
    DOUBTFUL = 64
    BASES = 128
    SMALL = 256
    PARTS = 512
    # These serve only while a record is copied.
    LONG_GAP = 1024
    BLANK = 2048
    BOTH_CASES = 4096

# Sets of letters, with a bit for the low five bits of each
cdef uint32_t BASE_LETTERS = letter_set(b"ACGTUN", 6)
cdef uint32_t STATE_LETTERS = letter_set(b"BCEGHILMOPSTU", 13)
cdef uint32_t ODD_LETTERS = letter_set(b"BJOUZ", 5)
cdef uint32_t WORD_LETTERS = letter_set(b"ACEIOPU", 7)  # unlike the s, t, y and k that mark sites

cdef struct Marks:
    int32_t bits, stray, gaps_before, gaps_after

MARKS = np.dtype([(name, np.int32) for name in ("bits", "stray", "gaps_before", "gaps_after")])

cdef struct Copy:  # of one record, so far
    Py_ssize_t written, lines
    Py_ssize_t last_gap  # the letters before it
    int64_t numbered_from  # the residues that numbering counts before the first
    uint8_t case  # of the last letter: 32 if it was small
    Marks marks


cdef extern from *:
    """
    typedef uint8_t Letters __attribute__((vector_size(16)));

    static inline int copy_capitals(const uint8_t* text, uint8_t* out, uint8_t small) {
        Letters bytes;
        uint64_t others[2];
        memcpy(&bytes, text, 16);
        bytes ^= small;
        memcpy(out, &bytes, 16);
        bytes = (Letters)((Letters)(bytes - 65) > 25);
        memcpy(others, &bytes, 16);
        if (!(others[0] | others[1])) return 16;
        return others[0] ? __builtin_ctzll(others[0]) / 8 : 8 + __builtin_ctzll(others[1]) / 8;
    }
    """
    # Copies 16 bytes as capitals, and counts the letters of that case that lead. Little-endian.
    int copy_capitals(const uint8_t* text, uint8_t* out, uint8_t case) nogil


cdef inline bint is_letter(uint8_t byte) noexcept nogil:
    return 65 <= byte & 0xDF <= 90


cdef inline bint is_spacing(uint8_t byte) noexcept nogil:
    """A blank, or a byte of a no-break space."""
    return is_blank(byte) or byte == 0xC2 or byte == 0xA0


cdef inline uint32_t letter_set(const uint8_t* letters, Py_ssize_t count) noexcept nogil:
    cdef uint32_t found = 0
    cdef Py_ssize_t i
    for i in range(count):
        found |= 1U << (letters[i] & 31)
    return found


cdef inline Copy start_copy() noexcept nogil:
    return Copy(0, 0, 0, 0, 0, Marks(0, 0, 0, 0))


cdef inline void note_gap(Copy* copy, Py_ssize_t written) noexcept nogil:
    if written == 0:
        copy.marks.gaps_before += 1
    elif written == copy.last_gap:
        copy.marks.gaps_after += 1
        copy.marks.bits |= LONG_GAP
    else:
        copy.marks.bits |= INNER_GAP * (copy.marks.gaps_after > 0)
        copy.marks.gaps_after, copy.last_gap = 1, written


cdef Py_ssize_t skip_numbers(
    const uint8_t* text, Py_ssize_t start, Py_ssize_t size, Py_ssize_t written, Copy* copy
) noexcept nogil:
    """Pass a line that has only numbers, or a number that counts the residues, but no other."""
    cdef Py_ssize_t before = start, end = start
    cdef int64_t number = 0
    while before > 0 and (is_spacing(text[before - 1]) or text[before - 1] == b"-"):
        before -= 1
    cdef bint opens_line = before == 0 or ends_line(text[before - 1])
    while opens_line and end < size and (is_spacing(text[end]) or text[end] in b"0123456789.-"):
        end += 1
    if opens_line and (end == size or ends_line(text[end])):
        return end
    end = start
    while end < size and end < start + 12 and is_digit(text[end]):
        number, end = 10 * number + text[end] - 48, end + 1
    cdef bint stands_apart = start > 0 and is_spacing(text[start - 1])
    stands_apart &= end == size or not is_letter(text[end])
    if opens_line and written == 0 and not copy.marks.bits & NUMBERING:
        copy.numbered_from = number - 1
    # It is the position of the next residue or of the last.
    number -= copy.numbered_from + written
    return end if (opens_line or stands_apart) and 0 <= number <= 1 else start


cdef inline Py_ssize_t copy_letters(
    const uint8_t* text, Py_ssize_t size, uint8_t* out, Copy* copy
) noexcept nogil:
    """Add letters, as capitals, and `*` to a record. Returns the place of any other byte."""
    cdef Py_ssize_t read = 0, written = copy.written, lines = 0, end
    cdef uint8_t byte, case = copy.case
    cdef int count
    while read < size:
        while read + 16 <= size:
            count = copy_capitals(text + read, out + written, case)
            if count < 16:
                read, written = read + count, written + count
                break
            read, written = read + 16, written + 16
        while read < size and 65 <= text[read] ^ case <= 90:
            out[written] = text[read] ^ case
            read, written = read + 1, written + 1
        if read == size:
            break
        byte = text[read]
        if byte == b"\n":
            lines += 1
        elif byte == b"\r":
            lines += read + 1 == size or text[read + 1] != b"\n"
        elif is_letter(byte):
            copy.marks.bits |= BOTH_CASES if written else SMALL
            case = copy.case = byte & 32
            continue
        elif byte == b"*":
            out[written] = byte
            written += 1
        elif byte == b"-" or byte == b".":
            copy.marks.bits |= DOT * (byte == b".")
            note_gap(copy, written)
        elif is_digit(byte):
            end = skip_numbers(text, read, size, written, copy)
            if end == read:
                break
            copy.marks.bits |= NUMBERING
            read = end - 1
        elif byte == 0xC2 and read + 1 < size and text[read + 1] == 0xA0:  # a no-break space
            copy.marks.bits |= BLANK
            read += 1
        elif byte == 32 or 9 <= byte <= 13:
            copy.marks.bits |= BLANK
            if byte == 9 and written and read + 1 < size and is_letter(text[read + 1]):
                copy.marks.bits |= PARTS
        else:
            break
        read += 1
    copy.written = written
    copy.lines += lines
    return read


cdef bint ends_in_states(const uint8_t* letters, Py_ssize_t length) noexcept nogil:
    """Whether the last letters are runs of those that name states."""
    cdef Py_ssize_t i, repeats = 0, tail = min(length // 2, 24)
    if tail < 10 or letter_set(letters + length - tail, tail) & ~STATE_LETTERS:
        return False
    for i in range(length - tail + 1, length):
        repeats += letters[i] == letters[i - 1]
    return 3 * repeats >= tail


cdef bint opens_with_bases(const uint8_t* letters, Py_ssize_t length) noexcept nogil:
    """Whether the first letters are bases of three kinds or more, unlike poly-A."""
    cdef uint32_t found = letter_set(letters, min(length, 32))
    if length < 10 or found & ~BASE_LETTERS:
        return False
    found &= found - 1
    return found & (found - 1) != 0


cdef bint opens_with_word(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    """Whether the text starts as `Met`, `AcGly` or `GLY TRP` do."""
    cdef Py_ssize_t i
    for i in range(min(size - 2, 4)):
        if 65 <= text[i] <= 90 and text[i + 1] >= 97 and text[i + 2] >= 97:
            return True
    return size > 6 and is_letter(text[1]) and is_letter(text[2]) and not is_letter(text[3])


cdef bint has_small_word(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    """Whether small letters among capitals could spell a word or a modification."""
    cdef uint32_t found = 0
    cdef Py_ssize_t i
    for i in range(size):
        found |= <uint32_t>(97 <= text[i] <= 122) << (text[i] & 31)
    return found & WORD_LETTERS != 0


cdef inline bint ends_as_word(const uint8_t* end) noexcept nogil:
    """As AMIDE, NEGATIVE, POSITIVES and SEQUENCE do."""
    return (
        (memcmp(end - 4, b"MIDE", 4) == 0)
        | (memcmp(end - 4, b"TIVE", 4) == 0)
        | (memcmp(end - 4, b"IVES", 4) == 0)
        | (memcmp(end - 4, b"ENCE", 4) == 0)
    )


cdef inline bint opens_in_capitals(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    cdef uint32_t start = 0
    if size >= 4:
        memcpy(&start, text, 4)
    return start & 0xE0E0E0E0U == 0x40404040U


cdef bint is_doubtful(
    const uint8_t* text, Py_ssize_t size, const uint8_t* letters, Copy* copy
) noexcept nogil:
    """Cheap signs of text that only looks like a sequence. Python judges those that have one."""
    cdef Py_ssize_t length = copy.written
    cdef int bits = copy.marks.bits
    if length == 0:
        return bits & NUMBERING != 0
    if (bits & INNER_GAP and not bits & LONG_GAP) or ends_in_states(letters, length):
        return True
    while text[0] <= 32:
        text, size = text + 1, size - 1
    if bits & BOTH_CASES and (length <= 100 or copy.case) and has_small_word(text, size):
        return True
    if bits & DOT and size > 1 and text[1] == b".":  # a flanking residue
        return True
    cdef bint is_small = not opens_in_capitals(text, size)
    if is_small and opens_with_word(text, size):
        return True
    if (bits & BLANK or (is_small and length <= 12)) and letter_set(letters, length) & ODD_LETTERS:
        return True
    return (
        (length == 3 and memcmp(letters, b"NAN", 3) == 0)
        or (length == 4 and memcmp(letters, b"NULL", 4) == 0)
        or (length == 7 and memcmp(letters, b"MISSING", 7) == 0)
        or (length > 5 and ends_as_word(letters + length))
    )


cdef inline bint is_plain(
    const uint8_t* text, Py_ssize_t size, const uint8_t* letters, Py_ssize_t length
) noexcept nogil:
    """Whether the ends of a record that has only letters rule out every mark. Most records' do."""
    cdef int skip = (text[0] == b"\r") + (text[0] <= 32)
    return (
        opens_in_capitals(text + skip, size - skip)
        & (letter_set(letters, 6) & ~BASE_LETTERS != 0)
        & (letter_set(letters + length - 8, 8) & ~STATE_LETTERS != 0)
        & (not ends_as_word(letters + length))
        & (letters[length - 1] != b"*")
    )


cdef inline void finish_copy(
    const uint8_t* text, Py_ssize_t size, const uint8_t* letters, Copy* copy
) noexcept nogil:
    """Drop a final `*`, and complete the marks."""
    cdef Marks* marks = &copy.marks
    if not (marks.bits | marks.gaps_before | marks.gaps_after) and copy.written >= 8:
        if is_plain(text, size, letters, copy.written):
            return
    if marks.gaps_after and copy.last_gap < copy.written:
        marks.bits |= INNER_GAP
        marks.gaps_after = 0
    if marks.gaps_before or marks.gaps_after:
        marks.bits |= END_GAP
    if copy.written and letters[copy.written - 1] == b"*":
        marks.bits |= STOP
        copy.written -= 1
    if is_doubtful(text, size, letters, copy):
        marks.bits |= DOUBTFUL
    if opens_with_bases(letters, copy.written):
        marks.bits |= BASES
    if marks.bits & BOTH_CASES:
        marks.bits &= ~SMALL
    marks.bits &= ~(LONG_GAP | BLANK | BOTH_CASES)
