# The one rule for the text of a sequence, in a file or in memory.

from libc.stdint cimport uint8_t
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


cdef extern from *:
    """
    typedef uint8_t Letters __attribute__((vector_size(16)));

    static inline int copy_capitals(const uint8_t* text, uint8_t* out) {
        Letters bytes;
        uint64_t others[2];
        memcpy(&bytes, text, 16);
        bytes &= 0xDF;
        memcpy(out, &bytes, 16);
        bytes = (Letters)((Letters)(bytes - 65) > 25);
        memcpy(others, &bytes, 16);
        if (!(others[0] | others[1])) return 16;
        return others[0] ? __builtin_ctzll(others[0]) / 8 : 8 + __builtin_ctzll(others[1]) / 8;
    }
    """
    # Copies 16 bytes as capitals, and returns how many of the first are letters. Little-endian.
    int copy_capitals(const uint8_t* text, uint8_t* out) nogil


cdef inline Cleaned copy_letters(const uint8_t* text, Py_ssize_t size, uint8_t* out) noexcept nogil:
    """Copy letters as capitals, and `*`. Stop at a byte that has no place in a sequence."""
    cdef Py_ssize_t read = 0, written = 0, lines = 0
    cdef uint8_t byte, dropped = 0
    cdef int count
    while read < size:
        while read + 16 <= size:
            count = copy_capitals(text + read, out + written)
            if count < 16:
                read, written = read + count, written + count
                break
            read, written = read + 16, written + 16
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
