# Rows that keep each position apart, as doubles or as floats.

# Uses sums/vectors.pxi: look_up_bytes, repeat_byte, round_up, ByteLanes, DOUBLE_LANES, INT_LANES,
#     LOOKUP_CODES, VECTOR_BYTES
# Uses sums/records.pxi: for_each_record, length_of, records_of, Records
# Uses counts/lanes.pxi: counts_to_doubles, look_up_lanes, store_reals, write_quotients, Count, Real
# Uses letters.pxi: letters_of, word_at, Letters
# Uses groups.pxi: for_each_group

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

import numpy as np

ctypedef fused Score:
    int8_t
    double

cdef enum:
    NARROW_BYTES = 160  # the most for one position that have a loop of their own
    RUN_POSITIONS = 4096  # about as many are copied at a time, where records need no margins
    WINDOW_CODES = 32
    SHARE_STRETCH = 240  # positions that a byte can count

cdef struct PositionTask:
    Records records
    Letters letters
    char* out
    Py_ssize_t row_step, width, value_size  # the first counts bytes
    const int64_t* shifts
    const void* table  # or the scores
    Py_ssize_t channels, window, run
    char by_letter[32 * NARROW_BYTES]  # the table, by a letter's low bits
    double singles[32]  # and its first column, by code


cdef int place_records(
    PositionTask* task, const int64_t[::1] shifts, out, Py_ssize_t overlap
) except -1:
    """A row stands for `overlap` more positions than it has values for."""
    cdef uint8_t[:, :] rows = out.view(np.uint8)
    task.width, task.value_size = out.shape[1], out.itemsize
    cdef Py_ssize_t record, size = task.width // task.channels
    cdef int64_t least = 0
    if out.dtype.char not in "fd" or task.width % task.channels:
        raise ValueError("out needs floats or doubles, for whole positions")
    if not shifts.shape[0] == rows.shape[0] == task.records.count:
        raise ValueError("shifts and out need one entry for each record")
    task.out, task.row_step, task.shifts = <char*>&rows[0, 0], rows.strides[0], &shifts[0]
    for record in range(task.records.count):
        least |= task.shifts[record] | (
            size + overlap - length_of(&task.records, record) - task.shifts[record]
        )
    if least < 0:
        raise ValueError("a record does not fit its row")
    return 0


cdef inline char* clear_margins(
    const PositionTask* task, Py_ssize_t record, Py_ssize_t count
) noexcept nogil:
    """Write zeros around the place of `count` positions, and return that place."""
    cdef char* row = task.out + record * task.row_step
    cdef Py_ssize_t start = min(task.shifts[record] * task.channels, task.width)
    cdef Py_ssize_t end = start + count * task.channels
    if start:
        memset(row, 0, start * task.value_size)
    if end < task.width:
        memset(row + end * task.value_size, 0, (task.width - end) * task.value_size)
    return row + start * task.value_size


cdef inline void copy_narrow(
    const PositionTask* task, const uint8_t* text, Py_ssize_t count, char* row, Py_ssize_t size
) noexcept nogil:
    """One move copies a little too much, and the next overwrites that."""
    cdef const char* table = &task.by_letter[0]
    cdef Py_ssize_t i, j, whole = max(count - 1, 0) // 8 * 8, step = narrow_step(size)
    for i in range(0, whole, 8):
        for j in range(8):
            memcpy(row + (i + j) * size, table + (text[i + j] & 31) * step, step)
    for i in range(whole, count):
        memcpy(row + i * size, table + (text[i] & 31) * step, size)


cdef inline Py_ssize_t narrow_step(Py_ssize_t size) noexcept nogil:
    return size if size <= 8 else round_up(size, 16)


cdef inline void copy_single(
    const PositionTask* task, const uint8_t* text, Py_ssize_t count, Real* row
) noexcept nogil:
    """Only the widest vectors look up doubles faster than single moves do."""
    cdef uint8_t codes[VECTOR_BYTES]
    cdef Py_ssize_t i, j, whole = count - count % VECTOR_BYTES if VECTOR_BYTES == 64 else 0
    for i from 0 <= i < whole by VECTOR_BYTES:
        look_up_bytes(task.letters.classes, text + i, codes)
        for j from 0 <= j < VECTOR_BYTES by DOUBLE_LANES:
            store_reals(row + i + j, look_up_lanes(task.singles, codes + j))
    copy_narrow(task, text + whole, count - whole, <char*>(row + whole), sizeof(Real))


cdef void copy_rows(
    const PositionTask* task, const uint8_t* text, Py_ssize_t count, char* row
) noexcept nogil:
    cdef Py_ssize_t i, size = task.channels * task.value_size
    # With a constant size, the compiler copies a row without a call.
    cdef Py_ssize_t narrow = size if task.letters.word == 1 else 0
    if narrow == 4:
        copy_single(task, text, count, <float*>row)
    elif narrow == 8 and task.channels == 1:
        copy_single(task, text, count, <double*>row)
    elif narrow == 8:
        copy_narrow(task, text, count, row, 8)
    elif narrow == 12:
        copy_narrow(task, text, count, row, 12)
    elif narrow == 16:
        copy_narrow(task, text, count, row, 16)
    elif narrow == 20:
        copy_narrow(task, text, count, row, 20)
    elif narrow == 24:
        copy_narrow(task, text, count, row, 24)
    elif narrow == 32:
        copy_narrow(task, text, count, row, 32)
    elif narrow == 40:
        copy_narrow(task, text, count, row, 40)
    elif narrow == 80:
        copy_narrow(task, text, count, row, 80)
    elif narrow == NARROW_BYTES:
        copy_narrow(task, text, count, row, NARROW_BYTES)
    else:
        for i in range(count):
            memcpy(row, <const char*>task.table + word_at(&task.letters, text + i) * size, size)
            row += size


cdef void write_rows(const void* context, Py_ssize_t record, char* _scratch) noexcept nogil:
    cdef const PositionTask* task = <const PositionTask*>context
    cdef const uint8_t* text = task.letters.first + task.records.offsets[record]
    cdef Py_ssize_t count = max(length_of(&task.records, record) - task.letters.word + 1, 0)
    copy_rows(task, text, count, clear_margins(task, record, count))


cdef void write_run(const void* context, Py_ssize_t run, char* _scratch) noexcept nogil:
    """Records that fill their rows, in rows that touch, are like one long record."""
    cdef const PositionTask* task = <const PositionTask*>context
    cdef Py_ssize_t first = run * task.run
    cdef Py_ssize_t count = min(task.records.count - first, task.run) * task.records.longest
    cdef const uint8_t* text = task.letters.first + task.records.offsets[first]
    copy_rows(task, text, count, task.out + first * task.row_step)


def position_rows(job, const uint8_t[::1] letters, coding, table, shifts, out):
    cdef PositionTask task
    cdef const double[:, ::1] values = table
    cdef const uint8_t[:, ::1] rows = table.astype(out.dtype, copy=False).view(np.uint8)
    cdef Py_ssize_t letter, code, size = rows.shape[1]
    task.records, task.letters = records_of(job, letters.shape[0]), letters_of(letters, coding)
    if rows.shape[0] != task.letters.mask + 1 or not size:
        raise ValueError("the table needs a row for each code, and one for the mask")
    if task.letters.radix >= LOOKUP_CODES:
        raise ValueError(f"a coding by position has fewer than {LOOKUP_CODES} letters")
    task.table, task.channels = &rows[0, 0], table.shape[1]
    place_records(&task, shifts, out, task.letters.word - 1)
    for letter in range(32 if size <= NARROW_BYTES else 0):
        code = task.letters.classes[letter]
        memcpy(task.by_letter + letter * narrow_step(size), &rows[code, 0], size)
        task.singles[code % 32] = values[code, 0]
    if task.letters.word == 1 and 0 < task.row_step == task.records.shortest * size:
        task.run = 1 + RUN_POSITIONS // task.records.longest
        for_each_group(write_run, &task, &task.records, task.run, 0)
    else:
        for_each_record(write_rows, &task, &task.records, 0)


cdef inline void widen_scores(
    const PositionTask* task, Py_ssize_t record, const Score* scores
) noexcept nogil:
    cdef Py_ssize_t i, length = length_of(&task.records, record)
    cdef char* row = clear_margins(task, record, length)
    scores += 20 * task.records.offsets[record]
    if task.value_size == sizeof(float):
        for i in range(20 * length):
            (<float*>row)[i] = <float>scores[i]
    else:
        for i in range(20 * length):
            (<double*>row)[i] = scores[i]


cdef void write_bytes(const void* task, Py_ssize_t record, char* _scratch) noexcept nogil:
    widen_scores(<const PositionTask*>task, record, <const int8_t*>(<PositionTask*>task).table)


cdef void write_doubles(const void* task, Py_ssize_t record, char* _scratch) noexcept nogil:
    widen_scores(<const PositionTask*>task, record, <const double*>(<PositionTask*>task).table)


def position_scores(job, const Score[:, ::1] scores, shifts, out):
    cdef PositionTask task
    if scores.shape[1] != 20:
        raise ValueError("scores need 20 columns")
    task.records, task.table, task.channels = records_of(job, scores.shape[0]), &scores[0, 0], 20
    place_records(&task, shifts, out, 0)
    for_each_record(write_doubles if Score is double else write_bytes, &task, &task.records, 0)


cdef inline void write_windows(
    const PositionTask* task, const uint8_t* codes, Count* counts, Real* row
) noexcept nogil:
    """Each window's counts are those of the one before, with a letter more and a letter less."""
    cdef Py_ssize_t i, j, size = task.channels, window = task.window
    cdef const ByteLanes* ones = <const ByteLanes*>task.table
    cdef Py_ssize_t parts = max(WINDOW_CODES // VECTOR_BYTES, 1)
    cdef ByteLanes sums[2]
    cdef int32_t totals[WINDOW_CODES]
    if Count is uint8_t:  # a whole vector is stored, of which the next window overwrites the rest
        sums[0] = sums[1] = repeat_byte(0)
        for i in range(window - 1):
            for j in range(parts):
                sums[j] = sums[j] + ones[codes[i] * parts + j]
        for i in range(task.width // size):
            for j in range(parts):
                sums[j] = sums[j] + ones[codes[i + window - 1] * parts + j]
            memcpy(counts + i * size, sums, WINDOW_CODES)
            for j in range(parts):
                sums[j] = sums[j] - ones[codes[i] * parts + j]
    else:
        memset(totals, 0, sizeof(totals))
        for i in range(window - 1):
            totals[codes[i]] += 1
        for i in range(task.width // size):
            totals[codes[i + window - 1]] += 1
            memcpy(counts + i * size, totals, size * sizeof(int32_t))
            totals[codes[i]] -= 1
    write_quotients(counts, task.width, window, row)


cdef inline void write_shares_as(
    const PositionTask* task, Py_ssize_t record, char* scratch, Real* row
) noexcept nogil:
    cdef const uint8_t* text = task.letters.first + task.records.offsets[record]
    cdef uint8_t* codes = <uint8_t*>scratch + task.width * sizeof(int32_t) + WINDOW_CODES
    cdef Py_ssize_t i, shift = task.shifts[record], length = length_of(&task.records, record)
    if length < task.run:
        memset(codes, task.channels, task.run)
    for i in range(length):
        codes[shift + i] = task.letters.classes[text[i]]
    if task.window < 256:
        write_windows(task, codes, <uint8_t*>scratch, row)
    else:
        write_windows(task, codes, <int32_t*>scratch, row)


cdef void write_shares(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const PositionTask* task = <const PositionTask*>context
    if task.value_size == sizeof(float):
        write_shares_as(task, record, scratch, <float*>(task.out + record * task.row_step))
    else:
        write_shares_as(task, record, scratch, <double*>(task.out + record * task.row_step))


def window_shares(job, const uint8_t[::1] letters, coding, Py_ssize_t window, shifts, out):
    cdef PositionTask task
    cdef ByteLanes ones[2 * WINDOW_CODES]
    cdef Py_ssize_t code, step = max(<Py_ssize_t>WINDOW_CODES, <Py_ssize_t>VECTOR_BYTES)
    task.records, task.letters = records_of(job, letters.shape[0]), letters_of(letters, coding)
    if window < 1 or coding.word != 1 or coding.radix >= WINDOW_CODES:
        raise ValueError(f"a window holds single letters, of fewer than {WINDOW_CODES} codes")
    memset(ones, 0, sizeof(ones))
    for code in range(task.letters.radix):
        (<uint8_t*>ones)[code * step + code] = 1
    task.table, task.channels, task.window = &ones[0], coding.radix, window
    place_records(&task, shifts, out, window - 1)
    task.run = task.width // task.channels + window - 1
    scratch = task.width * sizeof(int32_t) + WINDOW_CODES + task.run
    for_each_record(write_shares, &task, &task.records, scratch)


cdef inline void write_running(
    const PositionTask* task, const uint8_t* text, Py_ssize_t length, Real* row
) noexcept nogil:
    """A stretch's counts so far are the four bytes of one number, from which vectors take them."""
    cdef const uint32_t* steps = <const uint32_t*>task.table
    cdef uint32_t counts[SHARE_STRETCH + INT_LANES + 1]
    cdef int32_t alike[SHARE_STRETCH + INT_LANES]
    cdef int32_t known[SHARE_STRETCH + INT_LANES]
    cdef uint32_t so_far, step, ones = 0x01010101
    cdef int32_t a = 0, c = 0, g = 0, t = 0
    cdef Py_ssize_t i, j, count, last
    counts[0] = 0
    while length > 0:
        so_far, count = 0, min(length, <Py_ssize_t>SHARE_STRETCH)
        last = count - count % 8
        for i in range(0, last, 8):
            for j in range(8):
                so_far += steps[text[i + j]]
                counts[i + j + 1] = so_far
        for i in range(last, count):
            so_far += steps[text[i]]
            counts[i + 1] = so_far
        for i in range(round_up(count, INT_LANES)):
            step = counts[i + 1] - counts[i]
            alike[i] = ((counts[i + 1] & step * <uint32_t>255) * ones >> 24) + (
                (a & -<int32_t>(step == 1)) | (c & -<int32_t>(step == 1 << 8))
                | (g & -<int32_t>(step == 1 << 16)) | (t & -<int32_t>(step == 1 << 24))
            )
            known[i] = max(<int32_t>(counts[i + 1] * ones >> 24) + a + c + g + t, <int32_t>1)
        last = count - count % DOUBLE_LANES
        for i from 0 <= i < last by DOUBLE_LANES:
            store_reals(row + i, counts_to_doubles(alike + i, 4) / counts_to_doubles(known + i, 4))
        for i in range(last, count):
            row[i] = <Real>(<double>alike[i] / known[i])
        a, c = a + (so_far & 255), c + (so_far >> 8 & 255)
        g, t = g + (so_far >> 16 & 255), t + (so_far >> 24)
        text, row, length = text + count, row + count, length - count


cdef void running_shares_of(const void* context, Py_ssize_t record, char* _scratch) noexcept nogil:
    cdef const PositionTask* task = <const PositionTask*>context
    cdef const uint8_t* text = task.letters.first + task.records.offsets[record]
    cdef Py_ssize_t length = length_of(&task.records, record)
    if task.value_size == sizeof(float):
        write_running(task, text, length, <float*>clear_margins(task, record, length))
    else:
        write_running(task, text, length, <double*>clear_margins(task, record, length))


def running_shares(job, const uint8_t[::1] letters, coding, shifts, out):
    cdef PositionTask task
    cdef uint32_t steps[256]
    cdef int byte, code
    task.records, task.letters = records_of(job, letters.shape[0]), letters_of(letters, coding)
    if not task.letters.radix == task.letters.mask == 4:
        raise ValueError("the coding needs four codes")
    for byte in range(256):
        code = task.letters.classes[byte]
        steps[byte] = 1 << 8 * code if code < 4 else 0
    task.table, task.channels = &steps[0], 1
    place_records(&task, shifts, out, 0)
    for_each_record(running_shares_of, &task, &task.records, 0)
