# The first step of every sequence kernel: a record's letters as codes, and the runs between masks.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memchr, memset

cdef enum:
    MAX_CODES = 256
    STRETCH = 64  # the positions that equal_bits compares at once

cdef struct Coder:
    const uint8_t* letters
    Py_ssize_t size
    uint8_t classes[32]
    int radix, word
    int mask  # the code of a masked position, one past the last real code

# Stretches of positions without a mask, as start, end, start, end...
cdef struct Runs:
    int32_t* bounds
    Py_ssize_t count


cdef Coder coder_of(const uint8_t[::1] letters, coding) except *:
    cdef Coder coder
    cdef bytes classes = coding.classes
    cdef int letter
    if len(classes) != 32 or coding.word < 1 or not 0 < coding.radix ** coding.word < MAX_CODES:
        raise ValueError("a coding needs 32 classes and fewer than 256 codes")
    coder.letters, coder.size = &letters[0], letters.shape[0]
    coder.radix, coder.word, coder.mask = coding.radix, coding.word, coding.radix ** coding.word
    for letter in range(32):
        coder.classes[letter] = min(<uint8_t>classes[letter], coder.radix)
    return coder


cdef inline Py_ssize_t code_bytes(const Records* records) noexcept nogil:
    return records.longest + STRETCH


cdef inline Py_ssize_t load_codes(
    const Coder* coder, const Records* records, Py_ssize_t record, uint8_t* codes
) noexcept nogil:
    """Write the record's codes, then a stretch of masks, and return how many codes there are."""
    cdef Py_ssize_t start = records.offsets[record], length = length_of(records, record), i
    cdef const uint8_t* letters = coder.letters + start
    if start + length + VECTOR_BYTES <= coder.size:
        for i from 0 <= i < length by VECTOR_BYTES:
            look_up_bytes(coder.classes, letters + i, codes + i)
            prefetch(letters + length + i)  # the next record
    else:
        for i in range(length):
            codes[i] = coder.classes[letters[i] & 31]
    if coder.word > 1:
        length = join_words(coder, codes, length)
    memset(codes + length, coder.mask, STRETCH)
    return length


cdef Py_ssize_t join_words(const Coder* coder, uint8_t* codes, Py_ssize_t length) noexcept nogil:
    """Replace each letter's code by that of the word which starts there."""
    cdef uint8_t radix = coder.radix, mask = radix, wider_mask, joined
    cdef Py_ssize_t i, _letter
    for _letter in range(coder.word - 1):
        # Neighbouring words overlap in all but their last letter.
        wider_mask = mask * radix
        for i in range(length - 1):
            joined = codes[i] * radix + codes[i + 1] % radix
            codes[i] = wider_mask if (codes[i] == mask) | (codes[i + 1] == mask) else joined
        mask = wider_mask
        length = max(length - 1, 0)
    return length


cdef inline Py_ssize_t count_codes(
    const uint8_t* codes, Py_ssize_t length, int mask, int32_t* counts
) noexcept nogil:
    """Count each code below the mask, and return their total."""
    cdef Py_ssize_t i
    if length > 64 and mask == 20:
        return count_by_vectors(codes, length, 5, counts)
    if length > 16 and mask == 4:
        return count_by_vectors(codes, length, 1, counts)
    memset(counts, 0, 32 * sizeof(int32_t))
    if mask >= 32:
        memset(counts, 0, MAX_CODES * sizeof(int32_t))
    for i in range(length):
        counts[codes[i]] += 1
    return length - counts[mask]


cdef inline Py_ssize_t count_by_vectors(
    const uint8_t* codes, Py_ssize_t length, int fours, int32_t* counts
) noexcept nogil:
    """Count 4 * `fours` codes, each in a vector of bytes."""
    cdef Tallies tallies[5][4]
    cdef Py_ssize_t start, i, total = 0
    cdef uint64_t fields
    cdef int four, one
    memset(counts, 0, 4 * fours * sizeof(int32_t))
    for start from 0 <= start < length by 255 * VECTOR_BYTES:
        for four in range(fours):
            for one in range(4):
                tallies[four][one] = no_tallies()
        for i from start <= i < min(start + 255 * VECTOR_BYTES, length) by VECTOR_BYTES:
            for four in range(fours):
                for one in range(4):
                    tallies[four][one] = tally_matches(tallies[four][one], codes + i, 4 * four + one)
        for four in range(fours):
            fields = total_four(tallies[four])
            total += fields * 0x0001000100010001ULL >> 48
            for one in range(4):
                counts[4 * four + one] += fields >> 16 * one & 0xFFFF
    return total


cdef inline Runs find_runs(
    const uint8_t* codes, Py_ssize_t length, int mask, int32_t* bounds
) noexcept nogil:
    cdef Py_ssize_t position = 0, count = 0
    while True:
        while position < length and codes[position] == mask:
            position += 1
        if position == length:
            return Runs(bounds, count)
        bounds[2 * count] = position
        position = <uint8_t*>memchr(codes + position, mask, length + 1 - position) - codes
        bounds[2 * count + 1] = position
        count += 1


cdef inline bint count_pairs(
    const uint8_t* codes, Py_ssize_t length, int mask, Runs runs, Py_ssize_t lags, double* pairs
) noexcept nogil:
    """Write how many unmasked pairs lags 1..lags have, and say whether any lag has none."""
    cdef Py_ssize_t run, lag, start, end, known = 0
    cdef int32_t step, run_length
    cdef bint short = False
    if runs.count <= 1:
        run_length = runs.bounds[1] - runs.bounds[0] if runs.count else 0
        for step in range(<int32_t>lags):
            pairs[step] = max(run_length - 1 - step, 0)
        return lags > 0 and run_length <= lags
    # One more lag moves the partners of a run one place: a pair enters at its end, one leaves.
    fill(pairs, lags, 0)
    for run in range(runs.count):
        start, end = runs.bounds[2 * run], runs.bounds[2 * run + 1]
        known += end - start
        for lag in range(min(lags, length - start)):
            pairs[lag] -= codes[start + lag] != mask
        for lag in range(min(lags, length - end)):
            pairs[lag] += codes[end + lag] != mask
    for lag in range(lags):
        pairs[lag] += pairs[lag - 1] if lag else known
        short |= pairs[lag] == 0
    return short


def count_unknown(job, const uint8_t[::1] letters, coding, int64_t[::1] out):
    # Masks are rare, so this runs through all letters at once and stops only at a mask.
    cdef Records records = records_of(job, letters.shape[0])
    cdef Coder coder = coder_of(letters, coding)
    cdef Py_ssize_t start, i, record = 0, end = records.offsets[records.count]
    cdef uint8_t codes[STRETCH]
    cdef uint64_t masks
    if out.shape[0] != records.count:
        raise ValueError("out needs one count for each record")
    with nogil:
        memset(&out[0], 0, records.count * sizeof(int64_t))
        for start from records.offsets[0] <= start < end by STRETCH:
            if start + STRETCH <= end:
                for i from 0 <= i < STRETCH by VECTOR_BYTES:
                    look_up_bytes(coder.classes, coder.letters + start + i, codes + i)
            else:
                for i in range(STRETCH):
                    codes[i] = coder.classes[letters[start + i] & 31] if start + i < end else 255
            masks = equal_bits(codes, coder.radix)
            while masks:
                while records.offsets[record + 1] <= start + count_bits(~masks & (masks - 1)):
                    record += 1
                out[record] += 1
                masks &= masks - 1
