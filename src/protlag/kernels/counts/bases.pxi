# The Z-curve.

# Uses sums/records.pxi: fill, for_each_record, length_of, output_of, records_of, row_of, Output,
#     Records, SHORT
# Uses sums/codes.pxi: coder_of, code_bytes, Coder
# Uses lanes.pxi: write_quotients
# Uses few_words.pxi: load_words

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

cdef enum:
    WORD_CODES = 80  # room for the 64 trinucleotides and the mask

cdef struct BaseTask:
    Records records
    Coder coder
    Output out
    int phases


cdef inline Py_ssize_t count_by_phase(
    const BaseTask* task, Py_ssize_t record, char* scratch, int mask, int32_t[WORD_CODES]* counts
) noexcept nogil:
    """Count the words in three tables, and return their total. A short record gets its row."""
    cdef uint8_t* codes = <uint8_t*>scratch
    cdef Py_ssize_t i, phase, count = max(length_of(&task.records, record) - task.coder.word + 1, 0)
    cdef Py_ssize_t length = load_words(&task.coder, task.records.offsets[record], count, codes)
    codes[count] = codes[count + 1] = mask
    for phase in range(3):
        memset(counts[phase], 0, (mask + 1) * sizeof(int32_t))
    for i from 0 <= i < count by 3:
        for phase in range(3):
            counts[phase][codes[i + phase]] += 1
    if length == 0:
        task.records.flags[record] |= SHORT
        fill(row_of(&task.out, record), task.out.width, task.records.missing)
    return length


cdef inline void write_curve(
    const BaseTask* task, Py_ssize_t record, char* scratch, int mask, int phases
) noexcept nogil:
    cdef double* row = row_of(&task.out, record)
    cdef int32_t counts[3][WORD_CODES]
    cdef int32_t sums[3 * 3 * 16]
    cdef int32_t* n
    cdef Py_ssize_t i, word, phase, total = count_by_phase(task, record, scratch, mask, counts)
    if total == 0:
        return
    for word in range(mask if phases == 1 else 0):
        counts[0][word] += counts[1][word] + counts[2][word]
    i = 0
    for word from 0 <= word < mask by 4:
        for phase in range(phases):
            n = counts[phase] + word
            sums[i] = n[0] + n[2] - n[1] - n[3]
            sums[i + 1] = n[0] + n[1] - n[2] - n[3]
            sums[i + 2] = n[0] + n[3] - n[1] - n[2]
            i += 3
    write_quotients(<int32_t*>sums, i, total, row)


cdef void z_curve_of(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const BaseTask* task = <const BaseTask*>context
    if task.coder.mask == 16 and task.phases == 1:  # as constants, they unroll the loops
        write_curve(task, record, scratch, 16, 1)
    else:
        write_curve(task, record, scratch, task.coder.mask, task.phases)


def z_curve(job, const uint8_t[::1] letters, coding, bint phased, double[:, :] out):
    cdef BaseTask task
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    if task.coder.radix != 4 or task.coder.word > 3:
        raise ValueError("the Z-curve needs a coding of four bases")
    task.phases = 3 if phased else 1
    task.out = output_of(out, &task.records, task.coder.mask // 4 * 3 * task.phases)
    for_each_record(z_curve_of, &task, &task.records, code_bytes(&task.records))
