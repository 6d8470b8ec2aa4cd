# Composition, transition and distribution, from one bit for each position and class.

# Uses vectors.pxi: count_bits, equal_bits, place_of_bit
# Uses records.pxi: for_each_record, length_of, output_of, records_of, reserve, row_of, Output,
#     Records, SHORT
# Uses codes.pxi: coder_of, code_bytes, load_codes, Coder, STRETCH

from libc.stdint cimport int32_t, uint8_t, uint64_t

cdef enum:
    MAX_PARTITIONS = 64

cdef struct PatternTask:
    Records records
    Output out
    Coder coders[MAX_PARTITIONS]
    Py_ssize_t count, codes_at, stretches_at

# 64 positions: the members of each class, and how many came before
cdef struct Stretch:
    uint64_t members[3]
    Py_ssize_t earlier[3]


cdef inline void locate_members(
    const Stretch* stretches, Py_ssize_t count, int code, bint in_byte, int32_t* positions
) noexcept nogil:
    """The positions, from 1, of the first member and of each quarter; zeros if there is none."""
    cdef Py_ssize_t quarter, half, members = stretches[count].earlier[code]
    cdef Py_ssize_t ranks[5]
    cdef Py_ssize_t found[5]
    for quarter in range(5):
        ranks[quarter], found[quarter] = max(members * quarter >> 2, 1) - 1, 0
    while count > 1:  # a binary search without a branch, which would be mispredicted
        half = count >> 1
        count -= half
        for quarter in range(5):
            found[quarter] += half & -<Py_ssize_t>(
                stretches[found[quarter] + half].earlier[code] <= ranks[quarter]
            )
    for quarter in range(5):
        positions[quarter] = (members > 0) * (STRETCH * found[quarter] + 1 + place_of_bit(
            stretches[found[quarter]].members[code],
            ranks[quarter] - stretches[found[quarter]].earlier[code],
            in_byte,
        ))


cdef inline Py_ssize_t mark_members(
    const uint8_t* codes, Py_ssize_t stretch_count, Stretch* stretches, Py_ssize_t* changes
) noexcept nogil:
    """Fill the stretches, and one more for the totals. Count the changes, and return the pairs."""
    cdef uint64_t bits[3]
    cdef uint64_t after[3]  # the positions that follow a member
    cdef Py_ssize_t index, pairs = 0
    cdef int code
    for code in range(3):
        bits[code] = stretches[0].earlier[code] = changes[code] = 0
    for index in range(stretch_count):
        for code in range(3):
            after[code] = bits[code] >> 63
            bits[code] = equal_bits(codes + STRETCH * index, code)
            after[code] |= bits[code] << 1
            stretches[index].members[code] = bits[code]
            stretches[index + 1].earlier[code] = (
                stretches[index].earlier[code] + count_bits(bits[code])
            )
        changes[0] += count_bits(bits[0] & after[1] | bits[1] & after[0])
        changes[1] += count_bits(bits[0] & after[2] | bits[2] & after[0])
        changes[2] += count_bits(bits[1] & after[2] | bits[2] & after[1])
        pairs += count_bits((bits[0] | bits[1] | bits[2]) & (after[0] | after[1] | after[2]))
    return pairs


cdef void find_patterns_in(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const PatternTask* task = <const PatternTask*>context
    cdef uint8_t* codes = <uint8_t*>(scratch + task.codes_at)
    cdef Stretch* stretches = <Stretch*>(scratch + task.stretches_at)
    cdef double* row = row_of(&task.out, record)
    cdef double* distribution = row + 6 * task.count
    cdef double missing = task.records.missing
    cdef Py_ssize_t length = length_of(&task.records, record), last = (length + 63) // 64
    cdef const Py_ssize_t* members = stretches[last].earlier
    cdef Py_ssize_t partition, known = 0, pairs, column
    cdef int32_t positions[15 * MAX_PARTITIONS]
    cdef Py_ssize_t changes[3]
    cdef int code
    for partition in range(task.count):
        load_codes(&task.coders[partition], &task.records, record, codes)
        pairs = mark_members(codes, last, stretches, changes)
        known = members[0] + members[1] + members[2]
        if not pairs:
            task.records.flags[record] |= SHORT
        for code in range(3):
            column = 3 * partition + code
            row[column] = <double>members[code] / known if known else missing
            row[3 * task.count + column] = <double>changes[code] / pairs if pairs else missing
            if 0 < length <= 8:  # constants leave out most of the search
                locate_members(stretches, 1, code, True, positions + 5 * column)
            else:
                locate_members(stretches, last, code, False, positions + 5 * column)
    for column in range(15 * task.count):
        distribution[column] = <double>positions[column] / length * 100 if known else missing


def class_patterns(job, const uint8_t[::1] letters, codings, double[:, :] out):
    cdef PatternTask task
    cdef Py_ssize_t i, used = 0
    task.records, task.count = records_of(job, letters.shape[0]), len(codings)
    if task.count > MAX_PARTITIONS:
        raise ValueError(f"at most {MAX_PARTITIONS} codings")
    for i in range(task.count):
        task.coders[i] = coder_of(letters, codings[i])
        if task.coders[i].mask != 3:
            raise ValueError("each coding needs three classes")
    task.out = output_of(out, &task.records, 21 * task.count)
    task.codes_at = reserve(&used, code_bytes(&task.records))
    task.stretches_at = reserve(&used, (task.records.longest // 64 + 2) * sizeof(Stretch))
    for_each_record(find_patterns_in, &task, &task.records, used)
