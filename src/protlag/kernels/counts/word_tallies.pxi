# Word counts with mismatches, as dense rows or as the entries of sparse ones.

# Uses sums/records.pxi: fill, for_each_record, length_of, output_of, records_of, reserve, row_of,
#     Output, Records, SHORT
# Uses sums/codes.pxi: coder_of, code_bytes, load_codes, Coder
# Uses lanes.pxi: write_quotients
# Uses tallies.pxi: add_to, list_occurring, sort_words, spread_by_place, spread_by_word, take_from,
#     Lexicon, MAX_LETTERS, Tally

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memset

import numpy as np

from .count_arguments import Entries

cdef struct TallyTask:
    Records records
    Coder coder
    Lexicon lexicon
    Py_ssize_t spacing, width
    int mismatches
    double neighbours
    const int32_t* columns
    bint relative
    Output out
    const int64_t* starts
    int64_t* stops
    int32_t* entry_columns
    double* entry_values
    Py_ssize_t codes_at, windows_at, levels_at
    Py_ssize_t counts_at[2]
    Py_ssize_t words_at[2]


cdef inline Py_ssize_t tally_windows(
    const TallyTask* task, Py_ssize_t record, char* scratch, Tally* tally
) noexcept nogil:
    """Count the windows that have no mask, and return how many there are."""
    cdef uint8_t* codes = <uint8_t*>(scratch + task.codes_at)
    cdef int32_t* windows = <int32_t*>(scratch + task.windows_at)
    cdef Py_ssize_t length = load_codes(&task.coder, &task.records, record, codes)
    cdef Py_ssize_t i, place, count = max(length - (task.lexicon.size - 1) * task.spacing, 0)
    cdef Py_ssize_t total = 0
    cdef int32_t radix = task.lexicon.radix
    cdef Tally own = tally[0]
    for i in range(count):
        windows[i] = 0
    for place in range(task.lexicon.size):  # a mask makes a word -1, and that it stays
        for i in range(count):
            windows[i] = (
                windows[i] * radix + codes[i] | windows[i] >> 31 | -<int32_t>(codes[i] == radix)
            )
        codes += task.spacing
    if count > task.lexicon.count:
        for i in range(count):
            if windows[i] >= 0:
                own.counts[windows[i]] += 1
                total += 1
        list_occurring(&own, task.lexicon.count)
    else:
        for i in range(count):
            if windows[i] >= 0:
                add_to(&own, windows[i], 1)
                total += 1
    tally.size = own.size
    return total


cdef inline double tally_record(
    const TallyTask* task, Py_ssize_t record, char* scratch, Tally* tallies
) noexcept nogil:
    """Leave each column's count in tallies[0], and return the divisor: 0 for a short record."""
    cdef const Lexicon* lexicon = &task.lexicon
    cdef int32_t word
    cdef int i
    for i in range(2):
        tallies[i] = Tally(
            <int32_t*>(scratch + task.counts_at[i]), <int32_t*>(scratch + task.words_at[i]), 0
        )
    cdef Py_ssize_t total = tally_windows(task, record, scratch, tallies)
    if total == 0:
        task.records.flags[record] |= SHORT
        return 0
    if task.mismatches:
        if 2 * tallies.size * task.neighbours < lexicon.count * lexicon.size * task.mismatches:
            spread_by_word(tallies, tallies + 1, lexicon, task.mismatches)
        else:
            spread_by_place(
                tallies, tallies + 1, lexicon, task.mismatches, <int32_t*>(scratch + task.levels_at)
            )
        tallies[0], tallies[1] = tallies[1], tallies[0]
    if task.columns != NULL:
        tallies[1].size = 0
        for word in tallies.words[:tallies.size]:
            add_to(tallies + 1, task.columns[word], take_from(tallies, word))
        tallies[0], tallies[1] = tallies[1], tallies[0]
    return total if task.relative else 1


cdef void write_dense(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const TallyTask* task = <const TallyTask*>context
    cdef Tally tallies[2]
    cdef double divisor = tally_record(task, record, scratch, tallies)
    cdef double* row = row_of(&task.out, record)
    cdef Py_ssize_t column
    if divisor == 0:
        fill(row, task.width, task.records.missing)
    elif task.width < 4 * tallies[0].size:
        write_quotients(tallies[0].counts, task.width, divisor, row)
        memset(tallies[0].counts, 0, task.width * sizeof(int32_t))
    else:
        memset(row, 0, task.width * sizeof(double))
        for column in tallies[0].words[:tallies[0].size]:
            row[column] = take_from(tallies, column) / divisor


cdef void write_sparse(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const TallyTask* task = <const TallyTask*>context
    cdef Tally tallies[2]
    cdef double divisor = tally_record(task, record, scratch, tallies)
    cdef const int32_t* columns = sort_words(tallies, task.width, tallies[1].words)
    cdef Py_ssize_t i, start = task.starts[record]
    cdef Py_ssize_t size = tallies[0].size
    task.stops[record] = start + size
    for i in range(size):
        task.entry_columns[start + i] = columns[i]
        task.entry_values[start + i] = take_from(tallies, columns[i]) / divisor


cdef Py_ssize_t plan_tallies(
    TallyTask* task, job, const uint8_t[::1] letters, words, bint relative
) except -1:
    """Fill in all but the output, and return the bytes of scratch space."""
    cdef const int32_t[::1] columns = words.columns
    cdef Py_ssize_t i, used = 0
    task.records = records_of(job, letters.shape[0])
    task.coder = coder_of(letters, words.coding)
    if not 0 <= words.mismatches < words.size <= MAX_LETTERS or words.spacing < 1:
        raise ValueError(f"a word has 1 to {MAX_LETTERS} letters, and fewer mismatches")
    radix = <object>task.coder.mask
    task.lexicon.radix, task.lexicon.size, task.lexicon.count = radix, words.size, radix**words.size
    for i in range(task.lexicon.size):
        task.lexicon.steps[i] = radix ** <object>i
    task.spacing, task.mismatches, task.relative = words.spacing, words.mismatches, relative
    task.neighbours, task.width, task.columns = words.neighbours, task.lexicon.count, NULL
    if columns is not None:
        if columns.shape[0] != task.lexicon.count or words.columns.min() < 0:
            raise ValueError("columns needs a column for each word")
        task.columns, task.width = &columns[0], words.columns.max() + 1
    cdef Py_ssize_t size = (max(task.lexicon.count, task.width) + 1) * sizeof(int32_t)
    task.codes_at = reserve(&used, code_bytes(&task.records))
    task.windows_at = reserve(&used, task.records.longest * sizeof(int32_t))
    task.levels_at = reserve(&used, task.mismatches * size)
    for i in range(2):  # pages that are never touched cost nothing
        task.counts_at[i], task.words_at[i] = reserve(&used, size), reserve(&used, size)
    return used


def near_word_counts(job, const uint8_t[::1] letters, words, bint relative, double[:, :] out):
    cdef TallyTask task
    cdef Py_ssize_t used = plan_tallies(&task, job, letters, words, relative)
    task.out = output_of(out, &task.records, task.width)
    for_each_record(write_dense, &task, &task.records, used)


def word_entries(job, const uint8_t[::1] letters, words, bint relative):
    cdef TallyTask task
    cdef Py_ssize_t record, room = 0, used = plan_tallies(&task, job, letters, words, relative)
    starts, stops = np.empty((2, task.records.count), np.int64)
    cdef int64_t[::1] first = starts, last = stops
    for record in range(task.records.count):
        first[record] = room
        room += <Py_ssize_t>min(length_of(&task.records, record) * task.neighbours, task.width)
    columns, values = np.empty(room, np.int32), np.empty(room)
    cdef int32_t[::1] entry_columns = columns
    cdef double[::1] entry_values = values
    task.starts, task.stops = &first[0], &last[0]
    task.entry_columns, task.entry_values = &entry_columns[0], &entry_values[0]
    for_each_record(write_sparse, &task, &task.records, used)
    return Entries(starts, stops, columns, values, task.width)
