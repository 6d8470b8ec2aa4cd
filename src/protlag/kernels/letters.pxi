# The one rule for the text of a sequence, in a file or in memory.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

# What a sequence held besides letters, `*` and white space
cdef enum:
    HAD_GAP = 1  # -
    HAD_DOT = 2
    HAD_DIGIT = 4
    HAD_STOP = 8  # a final *

cdef struct Cleaned:
    Py_ssize_t read, written, lines
    uint8_t dropped


cdef inline bint all_letters(uint64_t word) noexcept nogil:
    cdef uint64_t ones = 0x0101010101010101ULL
    cdef uint64_t upper = word & ones * 0x5F
    # Adding these sets a byte's top bit from A upwards, and from past Z upwards.
    cdef uint64_t inside = (upper + ones * 0x3F) & ~(upper + ones * 0x25) & ~word
    return inside & ones * 0x80 == ones * 0x80


cdef inline Cleaned copy_letters(const uint8_t* text, Py_ssize_t size, uint8_t* out) noexcept nogil:
    """Copy letters as capitals, and `*`. Stop at a byte that has no place in a sequence."""
    cdef Py_ssize_t read = 0, written = 0, lines = 0
    cdef uint8_t byte, dropped = 0
    cdef uint64_t word
    while read < size:
        while read + 8 <= size:
            memcpy(&word, text + read, 8)
            if not all_letters(word):
                break
            word &= 0x5F5F5F5F5F5F5F5FULL
            memcpy(out + written, &word, 8)
            read, written = read + 8, written + 8
        while read < size and 65 <= text[read] & 0xDF <= 90:
            out[written] = text[read] & 0xDF
            read, written = read + 1, written + 1
        if read == size:
            break
        byte = text[read]
        if byte == b"\n":
            lines += 1
        elif byte == b"\r":
            lines += read + 1 == size or text[read + 1] != b"\n"
        elif byte == b"*":
            out[written] = byte
            written += 1
        elif byte == b"-":
            dropped |= HAD_GAP
        elif byte == b".":
            dropped |= HAD_DOT
        elif 48 <= byte <= 57:
            dropped |= HAD_DIGIT
        elif byte == 0xC2 and read + 1 < size and text[read + 1] == 0xA0:  # a no-break space
            read += 1
        elif byte != 32 and not 9 <= byte <= 13:
            break
        read += 1
    return Cleaned(read, written, lines, dropped)


cdef inline Py_ssize_t without_final_stop(const uint8_t* letters, Py_ssize_t length) noexcept nogil:
    return length - (length > 0 and letters[length - 1] == b"*")
