# Letters that are coded as they are read.

# Uses sums/records.pxi: length_of, Records

from libc.stdint cimport uint8_t

cdef struct Letters:
    const uint8_t* first
    uint8_t classes[256]
    int radix, word, mask


cdef Letters letters_of(const uint8_t[::1] text, coding) except *:
    cdef Letters letters
    cdef bytes classes = coding.classes
    cdef int byte
    if len(classes) != 32 or coding.word < 1 or not 0 < coding.radix ** coding.word < 1 << 16:
        raise ValueError("a coding needs 32 classes and fewer than 65,536 codes")
    letters.first, letters.radix, letters.word = &text[0], coding.radix, coding.word
    letters.mask = coding.radix ** coding.word
    for byte in range(256):
        letters.classes[byte] = min(<uint8_t>classes[byte & 31], letters.radix)
    return letters


cdef inline int word_at(const Letters* letters, const uint8_t* text) noexcept nogil:
    cdef int i, code, word = 0
    for i in range(letters.word):
        code = letters.classes[text[i]]
        if code == letters.radix:
            return letters.mask
        word = word * letters.radix + code
    return word


cdef inline const uint8_t* known_part(
    const Letters* letters, const Records* records, Py_ssize_t record, Py_ssize_t* length
) noexcept nogil:
    """The start and the length of a record without the masks at its ends."""
    cdef const uint8_t* start = letters.first + records.offsets[record]
    cdef const uint8_t* end = start + length_of(records, record)
    while start < end and letters.classes[start[0]] == letters.radix:
        start += 1
    while start < end and letters.classes[(end - 1)[0]] == letters.radix:
        end -= 1
    length[0] = end - start
    return start
