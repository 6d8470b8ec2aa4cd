# Weighted trinucleotides, the Z-curve, and the running share of each base.

# Uses sums/vectors.pxi: round_up
# Uses sums/records.pxi: fill, for_each_record, length_of, output_of, records_of, reserve, row_of,
#     Output, Records, SHORT
# Uses sums/codes.pxi: coder_of, code_bytes, load_codes, Coder

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memset

cdef enum:
    WORD_CODES = 80  # room for the 64 trinucleotides and the mask

cdef struct BaseTask:
    Records records
    Coder coder
    Output out
    int phases
    const double* weights


cdef inline Py_ssize_t count_by_phase(
    const BaseTask* task, Py_ssize_t record, char* scratch, int mask, int32_t[WORD_CODES]* counts
) noexcept nogil:
    """Count the words in three tables, and return their total. A short record gets its row."""
    cdef uint8_t* codes = <uint8_t*>scratch
    cdef Py_ssize_t i, phase, length = load_codes(&task.coder, &task.records, record, codes)
    for phase in range(3):
        memset(counts[phase], 0, (mask + 1) * sizeof(int32_t))
    for i from 0 <= i < length by 3:  # masks follow the last word
        for phase in range(3):
            counts[phase][codes[i + phase]] += 1
    length = round_up(length, 3) - counts[0][mask] - counts[1][mask] - counts[2][mask]
    if length == 0:
        task.records.flags[record] |= SHORT
        fill(row_of(&task.out, record), task.out.width, task.records.missing)
    return length


cdef void weigh_trinucleotides(
    const void* context, Py_ssize_t record, char* scratch
) noexcept nogil:
    cdef const BaseTask* task = <const BaseTask*>context
    cdef double* row = row_of(&task.out, record)
    cdef int32_t counts[3][WORD_CODES]
    cdef Py_ssize_t word, total = count_by_phase(task, record, scratch, 64, counts)
    cdef int32_t count
    cdef double share = 1.0 / total
    for word in range(64 if total else 0):
        count = counts[0][word] + counts[1][word] + counts[2][word]
        row[word] = count * share * task.weights[word]


def weighted_trinucleotides(
    job, const uint8_t[::1] letters, coding, const double[::1] weights, double[:, :] out
):
    cdef BaseTask task
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    if not task.coder.mask == weights.shape[0] == 64:
        raise ValueError("the coding and the weights must be of 64 words")
    task.out, task.weights = output_of(out, &task.records, 64), &weights[0]
    for_each_record(weigh_trinucleotides, &task, &task.records, code_bytes(&task.records))


cdef inline void write_curve(
    const BaseTask* task, Py_ssize_t record, char* scratch, int mask, int phases
) noexcept nogil:
    cdef double* row = row_of(&task.out, record)
    cdef int32_t counts[3][WORD_CODES]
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
            row[i] = (n[0] + n[2] - n[1] - n[3]) / <double>total
            row[i + 1] = (n[0] + n[1] - n[2] - n[3]) / <double>total
            row[i + 2] = (n[0] + n[3] - n[1] - n[2]) / <double>total
            i += 3


cdef void z_curve_of(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const BaseTask* task = <const BaseTask*>context
    if task.coder.mask == 16 and task.phases == 1:  # as constants, they unroll the loops
        write_curve(task, record, scratch, 16, 1)
    else:
        write_curve(task, record, scratch, task.coder.mask, task.phases)


def z_curve(job, const uint8_t[::1] letters, coding, bint phased, double[:, :] out):
    cdef BaseTask task
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    if task.coder.radix != 4:
        raise ValueError("the Z-curve needs a coding of four bases")
    task.phases = 3 if phased else 1
    task.out = output_of(out, &task.records, task.coder.mask // 4 * 3 * task.phases)
    for_each_record(z_curve_of, &task, &task.records, code_bytes(&task.records))


cdef struct ShareTask:
    Records records
    Coder coder
    Output out
    const int64_t* shifts
    Py_ssize_t codes_at, alike_at, known_at


cdef void running_shares_of(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    """The divisions are in a loop of their own, which uses vectors."""
    cdef const ShareTask* task = <const ShareTask*>context
    cdef uint8_t* codes = <uint8_t*>(scratch + task.codes_at)
    cdef int32_t* alike = <int32_t*>(scratch + task.alike_at)
    cdef int32_t* known = <int32_t*>(scratch + task.known_at)
    cdef double* row = row_of(&task.out, record)
    cdef Py_ssize_t i, length = load_codes(&task.coder, &task.records, record, codes)
    cdef Py_ssize_t code, shift = task.shifts[record]
    cdef int32_t counts[5]
    cdef int32_t count, total = 0
    memset(counts, 0, sizeof(counts))
    for i in range(length):
        code = codes[i]
        count, total = counts[code] + (code < 4), total + (code < 4)
        counts[code], alike[i], known[i] = count, count, total
    fill(row, shift, 0)
    for i in range(length):
        row[shift + i] = <double>alike[i] / max(known[i], <int32_t>1)
    fill(row + shift + length, task.out.width - shift - length, 0)


def running_shares(
    job, const uint8_t[::1] letters, coding, const int64_t[::1] shifts, double[:, :] out
):
    cdef ShareTask task
    cdef Py_ssize_t record, used = 0
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    task.out, task.shifts = output_of(out, &task.records, out.shape[1]), &shifts[0]
    if shifts.shape[0] != task.records.count or task.coder.mask != 4:
        raise ValueError("each record needs a shift, and the coding four codes")
    for record in range(task.records.count):
        if not 0 <= shifts[record] <= task.out.width - length_of(&task.records, record):
            raise ValueError("each record must lie within its row")
    task.codes_at = reserve(&used, code_bytes(&task.records))
    task.alike_at = reserve(&used, task.records.longest * sizeof(int32_t))
    task.known_at = reserve(&used, task.records.longest * sizeof(int32_t))
    for_each_record(running_shares_of, &task, &task.records, used)
