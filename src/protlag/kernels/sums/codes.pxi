# The first step of every sequence kernel: a record's letters as codes, and the runs between masks.

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memchr, memset

cdef enum:
    MAX_CODES = 256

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
    return records.longest + 2 * VECTOR_BYTES


cdef inline Py_ssize_t load_codes(
    const Coder* coder, const Records* records, Py_ssize_t record, uint8_t* codes
) noexcept nogil:
    """Write the record's codes, then one vector of masks, and return how many codes there are."""
    cdef Py_ssize_t start = records.offsets[record], length = length_of(records, record), i
    cdef const uint8_t* letters = coder.letters + start
    if start + length + VECTOR_BYTES <= coder.size:
        for i from 0 <= i < length by VECTOR_BYTES:
            look_up_bytes(coder.classes, letters + i, codes + i)
    else:
        for i in range(length):
            codes[i] = coder.classes[letters[i] & 31]
    if coder.word > 1:
        length = join_words(coder, codes, length)
    memset(codes + length, coder.mask, VECTOR_BYTES)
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
    cdef Py_ssize_t i, total = 0
    cdef int code
    memset(counts, 0, 32 * sizeof(int32_t))
    if VECTOR_BYTES > 16 and length > 48 and mask == 20:
        count_few_codes(codes, length, 20, counts)
    elif VECTOR_BYTES > 16 and length > 16 and mask <= 4:
        count_few_codes(codes, length, 4, counts)
    else:
        if mask >= 32:
            memset(counts, 0, MAX_CODES * sizeof(int32_t))
        for i in range(length):
            counts[codes[i]] += 1
        return length - counts[mask]
    for code in range(mask):
        total += counts[code]
    return total


cdef inline void count_few_codes(
    const uint8_t* codes, Py_ssize_t length, int code_count, int32_t* counts
) noexcept nogil:
    """With a constant `code_count` this unrolls, and the wanted codes stay in registers."""
    cdef int32_t totals[20]
    cdef Py_ssize_t i
    cdef int code
    for code in range(code_count):
        totals[code] = 0
    for i from 0 <= i < length by VECTOR_BYTES:
        for code in range(code_count):
            totals[code] += count_bits(equal_bits(codes + i, code))
    for code in range(code_count):
        counts[code] = totals[code]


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


cdef struct UnknownTask:
    Records records
    Coder coder
    int64_t* counts


cdef void count_unknown_in(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const UnknownTask* task = <const UnknownTask*>context
    cdef uint8_t* codes = <uint8_t*>scratch
    cdef Py_ssize_t i, length = load_codes(&task.coder, &task.records, record, codes)
    cdef Py_ssize_t count = length - round_up(length, VECTOR_BYTES)
    for i from 0 <= i < length by VECTOR_BYTES:
        count += count_bits(equal_bits(codes + i, task.coder.mask))
    task.counts[record] = count


def count_unknown(job, const uint8_t[::1] letters, coding, int64_t[::1] out):
    cdef UnknownTask task
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    if out.shape[0] != task.records.count:
        raise ValueError("out needs one count for each record")
    task.counts = &out[0]
    for_each_record(count_unknown_in, &task, &task.records, code_bytes(&task.records))
