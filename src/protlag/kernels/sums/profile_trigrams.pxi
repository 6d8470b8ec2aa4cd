# Products of three neighbouring rows: the outer product of a row with that of the next two.

# Uses vectors.pxi: Pairs
# Uses records.pxi: fill, for_each_record, output_of, records_of, reserve, row_of, Output, Records,
#     SHORT
# Uses profile_rows.pxi: profiles_of, profile_of, COLUMNS, NO_SCALING, Profile
# Uses profile_tiles.pxi: add_outer_products, pack_steps

from libc.stdint cimport int8_t, int16_t

cdef enum:
    BIGRAMS = COLUMNS * COLUMNS
    TRIGRAM_STEPS = 64  # 128 products of three bytes fit in 32 bits

cdef struct TrigramTask:
    Records records
    Profile batch
    Output out
    double divisor
    Py_ssize_t staged_at, packed_at, bigrams_at


cdef inline void multiply_neighbours(const int16_t* first, int16_t* bigrams) noexcept nogil:
    """The 400 products of one step of pairs with the next."""
    cdef int16_t second[2 * COLUMNS]
    cdef int b, c
    for c in range(2 * COLUMNS):
        second[c] = first[2 * COLUMNS + c]
    cdef int16_t even, odd
    for b in range(COLUMNS):
        even, odd = first[2 * b], first[2 * b + 1]
        for c in range(COLUMNS):
            bigrams[2 * (b * COLUMNS + c)] = even * second[2 * c]
            bigrams[2 * (b * COLUMNS + c) + 1] = odd * second[2 * c + 1]


cdef void sum_trigrams_in(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const TrigramTask* task = <const TrigramTask*>context
    cdef Profile profile = profile_of(&task.batch, &task.records, record)
    cdef Pairs* packed = <Pairs*>(scratch + task.packed_at)
    cdef int16_t* bigrams = <int16_t*>(scratch + task.bigrams_at)
    cdef double* sums = row_of(&task.out, record)
    cdef Py_ssize_t start = 0, steps, i
    if profile.length < 3:
        task.records.flags[record] |= SHORT
        fill(sums, task.out.width, task.records.missing)
        return
    fill(sums, task.out.width, 0)
    while start < profile.length - 2:
        steps = min(<Py_ssize_t>TRIGRAM_STEPS, (profile.length - 1 - start) // 2)
        pack_steps(packed, &profile, start, steps, 2, <int8_t*>(scratch + task.staged_at))
        for i in range(steps):
            multiply_neighbours(<int16_t*>packed + 2 * COLUMNS * (i + 1), bigrams + 2 * BIGRAMS * i)
        add_outer_products(packed, COLUMNS, <char*>bigrams, BIGRAMS, steps, BIGRAMS, sums, BIGRAMS)
        start += 2 * steps
    cdef double divisor = task.divisor
    for i in range(task.out.width):
        sums[i] /= divisor


def trigram_sums(job, percentages, double[:, :] out, double divisor):
    cdef TrigramTask task
    cdef Py_ssize_t used = 0
    if percentages.itemsize != 1:
        raise ValueError("percentages must be int8")
    task.batch, task.divisor = profiles_of(percentages, None, NO_SCALING), divisor
    task.records = records_of(job, task.batch.length)
    task.out = output_of(out, &task.records, COLUMNS * BIGRAMS)
    task.staged_at = reserve(&used, (2 * TRIGRAM_STEPS + 2) * COLUMNS)
    task.packed_at = reserve(&used, (TRIGRAM_STEPS + 2) * COLUMNS * 4)
    task.bigrams_at = reserve(&used, TRIGRAM_STEPS * BIGRAMS * 4)
    for_each_record(sum_trigrams_in, &task, &task.records, used)
