# Counts of so few words that they fit a vector or two of bytes, to which each window adds a row.

# Uses sums/vectors.pxi: count_bits, equal_bits, equal_bytes, look_up_bytes, repeat_byte, round_up,
#     ByteLanes, DOUBLE_LANES, SHUFFLES_SHORTS, VECTOR_BYTES
# Uses sums/records.pxi: fill, for_each_record, output_of, records_of, row_of, Output, Records,
#     SHORT
# Uses sums/codes.pxi: coder_of, load_span, lowest_bits, Coder, STRETCH
# Uses lanes.pxi: lanes_at, store_wide, write_quotients

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcpy, memset

cdef enum:
    FEW_WORDS = 128
    ROW_VECTORS = FEW_WORDS // VECTOR_BYTES
    BYTE_STRETCH = 192  # windows that a byte can count, in whole stretches

cdef struct RowSumTask:
    Records records
    Coder coder
    Output out
    bint relative
    const double* weights
    ByteLanes rows[(FEW_WORDS + 1) * ROW_VECTORS]


cdef inline ByteLanes classes_at(const Coder* coder, const uint8_t* letters) noexcept nogil:
    cdef ByteLanes classes
    look_up_bytes(coder.classes, letters, <uint8_t*>&classes)
    return classes


cdef inline Py_ssize_t load_words(
    const Coder* coder, Py_ssize_t start, Py_ssize_t count, uint8_t* codes
) noexcept nogil:
    """Write the codes of `count` words, and return how many are unmasked.

    They are joined in registers, where a shuffle can look up the letters.
    """
    cdef const uint8_t* letters = coder.letters + start
    cdef ByteLanes words, letter, masked, radix = repeat_byte(coder.radix)
    cdef Py_ssize_t i, place, known = count
    if not SHUFFLES_SHORTS or start + count + coder.word + VECTOR_BYTES > coder.size:
        load_span(coder, start, count + coder.word - 1 if count else 0, codes)
    else:
        for i from 0 <= i < count by VECTOR_BYTES:
            words = classes_at(coder, letters + i)
            masked = equal_bytes(words, radix)
            for place in range(1, coder.word):
                letter = classes_at(coder, letters + i + place)
                words = (words << 2 if coder.radix == 4 else words * radix) + letter
                masked = masked | equal_bytes(letter, radix)
            (<ByteLanes*>(codes + i))[0] = words & ~masked | repeat_byte(coder.mask) & masked
    for i from 0 <= i < count by STRETCH:
        known -= count_bits(equal_bits(codes + i, coder.mask) & lowest_bits(count - i))
    return known


cdef inline void add_rows(
    const ByteLanes* rows, const uint8_t* codes, Py_ssize_t count, ByteLanes* out,
    Py_ssize_t vectors
) noexcept nogil:
    """In two chains, as an addition takes longer than a load."""
    cdef ByteLanes evens[ROW_VECTORS]
    cdef ByteLanes odds[ROW_VECTORS]
    cdef Py_ssize_t i, j, v, whole = count - count % 8
    for v in range(vectors):
        evens[v] = odds[v] = repeat_byte(0)
    for i in range(0, whole, 8):
        for j in range(0, 8, 2):
            for v in range(vectors):
                evens[v] = evens[v] + rows[codes[i + j] * vectors + v]
                odds[v] = odds[v] + rows[codes[i + j + 1] * vectors + v]
    for i in range(whole, count):
        for v in range(vectors):
            odds[v] = odds[v] + rows[codes[i] * vectors + v]
    for v in range(vectors):
        out[v] = evens[v] + odds[v]


cdef inline void write_row_sums(
    const RowSumTask* task, Py_ssize_t record, uint8_t* codes, int padded
) noexcept nogil:
    cdef Py_ssize_t i, count, total = 0, width = task.out.width
    cdef Py_ssize_t start = task.records.offsets[record]
    cdef Py_ssize_t end = task.records.offsets[record + 1] - task.coder.word + 1
    cdef bint is_brief = end - start <= BYTE_STRETCH
    cdef double* row = row_of(&task.out, record)
    cdef ByteLanes sums[ROW_VECTORS]
    cdef int32_t counts[FEW_WORDS]
    if not is_brief:
        memset(counts, 0, padded * sizeof(int32_t))
    while start < end:
        count = min(end - start, <Py_ssize_t>BYTE_STRETCH)
        total += load_words(&task.coder, start, count, codes)
        add_rows(task.rows, codes, count, sums, padded // VECTOR_BYTES)
        for i in range(0 if is_brief else padded):
            counts[i] += (<uint8_t*>sums)[i]
        start += count
    if total == 0:
        task.records.flags[record] |= SHORT
        fill(row, width, task.records.missing)
        return
    if is_brief:
        write_quotients(<uint8_t*>sums, width, total if task.relative else 1, row)
    else:
        write_quotients(<int32_t*>counts, width, total if task.relative else 1, row)
    for i from 0 <= i < (width if task.weights != NULL else 0) by DOUBLE_LANES:
        store_wide(row + i, lanes_at(row + i) * lanes_at(task.weights + i))


cdef void row_sums_of(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const RowSumTask* task = <const RowSumTask*>context
    cdef uint8_t* codes = <uint8_t*>scratch
    if task.out.width > 64:  # as constants, they keep the sums in registers
        write_row_sums(task, record, codes, FEW_WORDS)
    elif task.out.width > VECTOR_BYTES:
        write_row_sums(task, record, codes, 64)
    else:
        write_row_sums(task, record, codes, VECTOR_BYTES)


def few_word_counts(
    job,
    const uint8_t[::1] letters,
    coding,
    const uint8_t[:, ::1] counted,
    bint relative,
    double[:, :] out,
    const double[::1] weights=None,
):
    cdef RowSumTask task
    cdef Py_ssize_t word, width = counted.shape[1]
    cdef Py_ssize_t padded = VECTOR_BYTES if width <= VECTOR_BYTES else round_up(width, 64)
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    if counted.shape[0] != task.coder.mask or not 0 < width <= task.coder.mask <= FEW_WORDS:
        raise ValueError(f"counted needs a row for each of at most {FEW_WORDS} words")
    task.weights = NULL
    if weights is not None:
        if weights.shape[0] != width or width % 8:
            raise ValueError("each column needs a weight, and they come in eights")
        task.weights = &weights[0]
    memset(task.rows, 0, (task.coder.mask + 1) * padded)
    for word in range(task.coder.mask):
        memcpy(<char*>task.rows + word * padded, &counted[word, 0], width)
    task.out, task.relative = output_of(out, &task.records, width), relative
    for_each_record(row_sums_of, &task, &task.records, 2 * (BYTE_STRETCH + 2 * STRETCH))
