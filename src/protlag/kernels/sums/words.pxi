# Word counts: k-mers, gapped pairs and triads of classes.

# Uses records.pxi: fill, for_each_record, output_of, records_of, reserve, row_of, Output, Records,
#     SHORT
# Uses codes.pxi: coder_of, code_bytes, count_codes, load_codes, load_span, Coder, MAX_CODES

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memset

cdef enum:
    MAX_WORD = 24
    WORD_BLOCK = 2048  # words at a time, which stay in the first cache

cdef struct WordTask:
    Records records
    Coder coder
    Output out
    Py_ssize_t places[MAX_WORD]
    Py_ssize_t size, span, block
    const int32_t* columns
    int64_t* totals
    bint relative
    Py_ssize_t codes_at, words_at, counts_at


cdef inline void write_counts(
    const int32_t* counts, Py_ssize_t width, double divisor, double* row
) noexcept nogil:
    cdef Py_ssize_t column
    for column in range(width):
        row[column] = counts[column] / divisor


cdef inline Py_ssize_t list_words(
    const WordTask* task, const uint8_t* codes, Py_ssize_t length, int32_t* words
) noexcept nogil:
    """Write the column of each word without a mask, and return how many there are."""
    cdef Py_ssize_t i, letter, kept = 0, count = max(length - task.span, 0)
    cdef int32_t radix = task.coder.mask
    cdef const uint8_t* shifted
    cdef uint8_t highest = 0
    for i in range(length):
        highest = max(highest, codes[i])
    for i in range(count):
        words[i] = codes[i]
    for letter in range(1, task.size):
        shifted = codes + task.places[letter]
        for i in range(count):
            words[i] = words[i] * radix + shifted[i]
    if highest == radix:
        for letter in range(task.size):
            shifted = codes + task.places[letter]
            for i in range(count):
                words[i] |= -<int32_t>(shifted[i] == radix)
        for i in range(count):
            words[kept] = words[i]
            kept += words[i] >= 0
        count = kept
    if task.columns != NULL:
        for i in range(count):
            words[i] = task.columns[words[i]]
    return count


cdef void count_words_in(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const WordTask* task = <const WordTask*>context
    cdef uint8_t* codes = <uint8_t*>(scratch + task.codes_at)
    cdef int32_t* words = <int32_t*>(scratch + task.words_at)
    cdef int32_t* counts = <int32_t*>(scratch + task.counts_at)
    cdef double* row = row_of(&task.out, record)
    cdef Py_ssize_t i, count, length, total = 0, width = task.out.width
    cdef Py_ssize_t start = task.records.offsets[record], end = task.records.offsets[record + 1]
    cdef bint single = task.size == 1 and task.columns == NULL
    cdef bint is_listed = not single and end - start <= task.block
    if single:
        length = load_codes(&task.coder, &task.records, record, codes)
        total = count_codes(codes, length, task.coder.mask, counts)
    while not single and start < end:
        length = min(end - start, task.block + task.span + task.coder.word - 1)
        count = list_words(task, codes, load_span(&task.coder, start, length, codes), words)
        for i in range(count):
            counts[words[i]] += 1
        start, total = start + task.block, total + count
    cdef double divisor = total if task.relative else 1
    if task.totals != NULL:
        task.totals[record] = total
    if total == 0:
        task.records.flags[record] |= SHORT
        fill(row, width, task.records.missing)
    elif not is_listed or width < 8 * total:
        write_counts(counts, width, divisor, row)
        memset(counts, 0, width * sizeof(int32_t))
    else:  # most columns are zero, so visit only the words that occur
        memset(row, 0, width * sizeof(double))
        for i in range(total):
            row[words[i]] = counts[words[i]] / divisor
        for i in range(total):
            counts[words[i]] = 0


def word_counts(
    job,
    const uint8_t[::1] letters,
    coding,
    places,
    double[:, :] out,
    bint relative=True,
    const int32_t[::1] columns=None,
    int64_t[::1] totals=None,
):
    cdef WordTask task
    cdef Py_ssize_t i, used = 0
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    if not 0 < len(places) <= MAX_WORD or places[0] != 0 or min(places) < 0:
        raise ValueError(f"a word has 1 to {MAX_WORD} places, and the first is 0")
    task.size, task.span, task.relative = len(places), max(places), relative
    for i in range(task.size):
        task.places[i] = places[i]
    cdef int32_t word_count = (<object>task.coder.mask) ** len(places)
    task.out = output_of(out, &task.records, word_count if columns is None else out.shape[1])
    task.columns, task.totals = NULL, NULL
    if columns is not None:
        if columns.shape[0] != word_count:
            raise ValueError("columns needs one entry for each word")
        for i in range(word_count):
            if not 0 <= columns[i] < task.out.width:
                raise ValueError("columns must lie within out")
        task.columns = &columns[0]
    if totals is not None:
        if totals.shape[0] != task.records.count:
            raise ValueError("totals needs one entry for each record")
        task.totals = &totals[0]
    task.block = max(<Py_ssize_t>WORD_BLOCK, task.out.width // 8, task.span)
    cdef Records blocks = task.records
    if task.size > 1 or columns is not None:
        blocks.longest = min(blocks.longest, task.block + task.span + task.coder.word)
    task.codes_at = reserve(&used, code_bytes(&blocks))
    task.words_at = reserve(&used, min(task.block, blocks.longest) * sizeof(int32_t))
    task.counts_at = reserve(&used, max(task.out.width, MAX_CODES) * sizeof(int32_t))
    for_each_record(count_words_in, &task, &task.records, used)
