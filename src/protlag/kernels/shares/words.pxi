# Shares of word counts.

# Uses sums/records.pxi: for_each_record, records_of, reserve, Records
# Uses sums/codes.pxi: coder_of, code_bytes, load_codes, Coder
# Uses weights.pxi: add_scaled, shares_of, weights_for, weights_of, Weights

from libc.stdint cimport int32_t, uint8_t, uint32_t

cdef enum:
    MOST_PLACES = 31  # a word's number has 31 bits
    WORD_BLOCK = 1024

cdef struct WordTask:
    Records records
    Coder coder
    Weights weights
    double* shares
    Py_ssize_t places[MOST_PLACES]
    Py_ssize_t size, terms_at
    bint relative


cdef void share_words(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const WordTask* task = <const WordTask*>context
    cdef uint8_t* codes = <uint8_t*>scratch
    cdef double* terms = <double*>(scratch + task.terms_at)
    cdef double* shares = task.shares + task.records.offsets[record]
    cdef const double* weights = weights_for(&task.weights, record)
    cdef Py_ssize_t start, place, known = 0
    cdef Py_ssize_t count = load_codes(&task.coder, &task.records, record, codes)
    count -= task.places[task.size - 1]
    for start from 0 <= start < count by WORD_BLOCK:
        known += weigh_words(
            task, codes + start, min(count - start, WORD_BLOCK), weights, terms + start
        )
    for place in range(task.size if known else 0):
        add_scaled(
            shares + task.places[place],
            terms,
            count,
            1.0 / (task.size * (known if task.relative else 1)),
        )


cdef inline Py_ssize_t weigh_words(
    const WordTask* task,
    const uint8_t* codes,
    Py_ssize_t count,
    const double* weights,
    double* terms,
) noexcept nogil:
    """Write each word's weight, or 0 if it has a mask, and return how many have none."""
    cdef uint32_t words[WORD_BLOCK]
    cdef uint8_t masked[WORD_BLOCK]
    cdef const uint8_t* letters
    cdef uint8_t radix = task.coder.radix
    cdef Py_ssize_t i, place
    cdef int32_t lost = 0
    for i in range(count):
        words[i], masked[i] = codes[i], codes[i] == radix
    for place in range(1, task.size):
        letters = codes + task.places[place]
        for i in range(count):
            words[i] = words[i] * radix + letters[i]
            masked[i] |= letters[i] == radix
    for i in range(count):
        lost += masked[i]
    if lost:
        for i in range(count):
            terms[i] = 0 if masked[i] else weights[words[i]]
    else:
        for i in range(count):
            terms[i] = weights[words[i]]
    return count - lost


def word_shares(
    job, const uint8_t[::1] letters, coding, places, weights, double[::1] out, bint relative=True
):
    cdef WordTask task
    cdef Py_ssize_t used = 0
    places = list(places)
    if coding.word != 1 or places[:1] != [0] or places != sorted(set(places)):
        raise ValueError("places must rise from 0, and be those of single letters")
    if len(places) > MOST_PLACES or coding.radix ** len(places) >= 2 ** MOST_PLACES:
        raise ValueError("there are too many words")
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    task.weights = weights_of(weights, &task.records, coding.radix ** len(places))
    task.shares, task.size, task.relative = shares_of(out, letters.shape[0]), len(places), relative
    for index, place in enumerate(places):
        task.places[index] = place
    reserve(&used, code_bytes(&task.records))
    task.terms_at = reserve(&used, task.records.longest * sizeof(double))
    for_each_record(share_words, &task, &task.records, used)
