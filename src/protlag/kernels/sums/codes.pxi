# The first step of every sequence kernel: a record's letters as codes, and counts of them.

# Uses vectors.pxi: count_bits, equal_bits, look_up_bytes, lowest_bit, no_tallies, prefetch,
#     round_up, tally_matches, total_four, Tallies, VECTOR_BYTES
# Uses records.pxi: fill, for_each_record, length_of, records_of, Records

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

cdef enum:
    MAX_CODES = 256
    STRETCH = 64  # the positions that equal_bits compares at once

cdef struct Coder:
    const uint8_t* letters
    Py_ssize_t size
    uint8_t classes[32]
    int radix, word
    int mask  # the code of a masked position, one past the last real code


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
    return 2 * (records.longest + STRETCH)


cdef inline Py_ssize_t load_codes(
    const Coder* coder, const Records* records, Py_ssize_t record, uint8_t* codes
) noexcept nogil:
    """Write the record's codes, then a stretch of masks, and return how many codes there are."""
    return load_span(coder, records.offsets[record], length_of(records, record), codes)


cdef inline Py_ssize_t load_span(
    const Coder* coder, Py_ssize_t start, Py_ssize_t length, uint8_t* codes
) noexcept nogil:
    cdef Py_ssize_t i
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
    cdef uint8_t* letters = codes + length
    cdef Py_ssize_t i, _letter
    memcpy(letters, codes, length)
    for _letter in range(coder.word - 1):
        letters, length, wider_mask = letters + 1, max(length - 1, 0), mask * radix
        for i in range(length):
            joined = codes[i] * radix + letters[i]
            codes[i] = wider_mask if (codes[i] == mask) | (letters[i] == radix) else joined
        mask = wider_mask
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
    cdef Tallies tallies[4]
    cdef Py_ssize_t start, i, total = 0
    cdef uint64_t fields
    cdef int four, one
    memset(counts, 0, 4 * fours * sizeof(int32_t))
    for start from 0 <= start < length by 255 * VECTOR_BYTES:
        for four in range(fours):
            for one in range(4):
                tallies[one] = no_tallies()
            for i from start <= i < min(start + 255 * VECTOR_BYTES, length) by VECTOR_BYTES:
                for one in range(4):
                    tallies[one] = tally_matches(tallies[one], codes + i, 4 * four + one)
            fields = total_four(tallies)
            total += fields * 0x0001000100010001ULL >> 48
            for one in range(4):
                counts[4 * four + one] += fields >> 16 * one & 0xFFFF
    return total


cdef inline Py_ssize_t find_masks(
    const uint8_t* codes, Py_ssize_t length, int mask, int32_t* places
) noexcept nogil:
    """Write the places of the masks, and return their number. There must be room for four more."""
    cdef Py_ssize_t start, i, count = 0
    cdef int32_t* target
    cdef uint64_t masks
    for start from 0 <= start < length by STRETCH:
        masks = equal_bits(codes + start, mask) & lowest_bits(length - start)
        target, count = places + count, count + count_bits(masks)
        while True:  # four at a time, as a branch for each would often be mispredicted
            for i in range(4):
                target[i] = start + lowest_bit(masks | <uint64_t>1 << 63)
                masks &= masks - 1
            if not masks:
                break
            target += 4
    return count


cdef inline Py_ssize_t mask_bytes(const Records* records) noexcept nogil:
    return (records.longest + 4) * sizeof(int32_t)


cdef inline uint64_t lowest_bits(Py_ssize_t count) noexcept nogil:
    return (<uint64_t>1 << count) - 1 if count < STRETCH else ~<uint64_t>0


cdef inline void take_broken_pairs(
    const uint8_t* codes, Py_ssize_t length, int mask, const int32_t* places, Py_ssize_t masks,
    Py_ssize_t lags, double* pairs
) noexcept nogil:
    """At each lag, take off the known letters that lie so far after a mask."""
    cdef Tallies tallies
    cdef uint8_t masked[VECTOR_BYTES]
    cdef Py_ssize_t lag, start, i
    cdef int32_t count
    for lag from 0 <= lag < lags by VECTOR_BYTES:
        for start from 0 <= start < masks by 255:
            tallies, count = no_tallies(), min(masks - start, 255)
            for i in range(start, start + count):
                tallies = tally_matches(tallies, codes + min(places[i] + 1 + lag, length), mask)
            memcpy(masked, &tallies, VECTOR_BYTES)
            for i in range(VECTOR_BYTES):
                pairs[lag + i] -= count - masked[i]


cdef inline bint count_pairs(
    const uint8_t* codes, Py_ssize_t length, int mask, const int32_t* places, Py_ssize_t masks,
    Py_ssize_t lags, double* pairs
) noexcept nogil:
    """Write how many unmasked pairs lags 1..lags have, and say whether any lag has none.

    `pairs` has room for a stretch more.
    """
    cdef Py_ssize_t lag, reached = min(lags, length), empty = 0
    cdef int32_t step, known = length - masks
    if not masks:
        for step in range(<int32_t>lags):
            pairs[step] = max(known - 1 - step, 0)
        return lags > 0 and length <= lags
    for lag in range(reached):  # each known letter beyond the lag ends a pair, or a broken one
        known -= codes[lag] != mask
        pairs[lag] = known
    take_broken_pairs(codes, length, mask, places, masks, reached, pairs)
    fill(pairs + reached, lags - reached, 0)
    for lag in range(lags):
        empty += pairs[lag] == 0
    return empty > 0


cdef struct UnknownTask:
    Records records
    Coder coder
    int64_t* counts
    Py_ssize_t group_size


cdef void count_unknown_in(const void* context, Py_ssize_t group, char* _scratch) noexcept nogil:
    """Masks are rare, so this runs through a group of records and stops only at a mask."""
    cdef const UnknownTask* task = <const UnknownTask*>context
    cdef const int64_t* offsets = task.records.offsets
    cdef const uint8_t* letters = task.coder.letters
    cdef Py_ssize_t start, i, record = group * task.group_size
    cdef Py_ssize_t count = min(task.group_size, task.records.count - record)
    cdef Py_ssize_t end = offsets[record + count]
    cdef uint8_t codes[STRETCH]
    cdef uint64_t masks, own
    for start from offsets[record] <= start < end by STRETCH:
        if start + STRETCH <= end:
            for i from 0 <= i < STRETCH by VECTOR_BYTES:
                look_up_bytes(task.coder.classes, letters + start + i, codes + i)
        else:
            for i in range(STRETCH):
                codes[i] = task.coder.classes[letters[start + i] & 31] if start + i < end else 255
        masks = equal_bits(codes, task.coder.radix)
        if start + STRETCH <= offsets[record + 1]:  # spares a branch where masks are common
            task.counts[record] += count_bits(masks)
            continue
        while masks:
            while offsets[record + 1] <= start + lowest_bit(masks):
                record += 1
            own = masks & lowest_bits(offsets[record + 1] - start)
            task.counts[record] += count_bits(own)
            masks ^= own


def count_unknown(job, const uint8_t[::1] letters, coding):
    cdef UnknownTask task
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    cdef bytearray counts = bytearray(task.records.count * sizeof(int64_t))
    task.counts, task.group_size = <int64_t*><char*>counts, 1 + task.records.count // 64
    cdef Records groups = task.records
    groups.count = round_up(groups.count, task.group_size) // task.group_size
    for_each_record(count_unknown_in, &task, &groups, 0)
    cdef Py_ssize_t record
    for record in range(task.records.count):
        if task.counts[record]:
            return np.frombuffer(counts, np.int64)
    return None
