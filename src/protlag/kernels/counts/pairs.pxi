# Pairs of letters: at every distance together, and at each of some lags for a few letters.

# Uses sums/vectors.pxi: count_bits, equal_bits, round_up
# Uses sums/records.pxi: fill, for_each_record, length_of, output_of, records_of, reserve, row_of,
#     Output, Records, SHORT
# Uses sums/codes.pxi: coder_of, code_bytes, load_codes, Coder, STRETCH
# Uses lanes.pxi: write_quotients

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

cdef extern from *:
    """
    typedef VECTOR(uint16_t) Shorts;
    """
    ctypedef short Shorts  # as a number, so that it can be added

ctypedef fused Counts:  # of 16 bits for each letter
    uint64_t
    Shorts

cdef enum:
    PAIR_LANES = 32  # room for the counts of all letters, in whole vectors
    PAIR_STRETCH = 360  # the most positions whose pairs 16 bits can count
    FEW_CODES = 8

cdef struct OrderedTask:
    Records records
    Coder coder
    Output out
    bint relative
    Py_ssize_t codes_at, pairs_at, ones_at


cdef inline void count_stretch(
    const uint8_t* codes, Py_ssize_t length, const Counts* ones, Counts* pairs, Counts* counts
) noexcept nogil:
    """Add each pair to the row of its earlier letter. `ones` has the counts of each lone letter."""
    cdef Py_ssize_t i, part, at, step = PAIR_LANES * sizeof(uint16_t) // sizeof(Counts)
    cdef Py_ssize_t parts = step if Counts is Shorts else 1
    cdef Counts later[4]
    memset(later, 0, sizeof(later))
    for i in range(length - 1, -1, -1):
        for part in range(parts):
            at = codes[i] * step + part
            pairs[at] = pairs[at] + later[part]
            later[part] = later[part] + ones[at]
    for part in range(parts):
        counts[part] = later[part]


cdef inline void write_pairs(
    const OrderedTask* task, Py_ssize_t record, char* scratch, Py_ssize_t radix
) noexcept nogil:
    """The record is read backwards, so that each letter adds to a contiguous part of the row."""
    cdef uint8_t* codes = <uint8_t*>(scratch + task.codes_at)
    cdef uint16_t* pairs = <uint16_t*>(scratch + task.pairs_at)
    cdef double* row = row_of(&task.out, record)
    cdef Py_ssize_t a, b, start, end = load_codes(&task.coder, &task.records, record, codes)
    cdef uint16_t* ones = <uint16_t*>(scratch + task.ones_at)
    cdef uint16_t* counts = ones + PAIR_LANES * PAIR_LANES
    cdef double later[PAIR_LANES]
    cdef int64_t known = 0
    cdef double total = 1
    cdef bint is_last = True
    for b in range(radix):
        later[b] = 0
    for b in range(radix if not ones[0] else 0):  # once for each thread
        ones[b * PAIR_LANES + b] = 1
    while end > 0:
        start = max(end - PAIR_STRETCH, 0)
        memset(pairs, 0, radix * PAIR_LANES * sizeof(uint16_t))
        if radix <= 4:
            count_stretch(
                codes + start, end - start, <uint64_t*>ones, <uint64_t*>pairs, <uint64_t*>counts
            )
        else:
            count_stretch(
                codes + start, end - start, <Shorts*>ones, <Shorts*>pairs, <Shorts*>counts
            )
        for b in range(radix):
            known += counts[b]
        if start == 0 and task.relative:
            total = known * (known - 1) // 2
        if is_last:  # and if it is the only stretch, the row is finished
            for a in range(radix):
                write_quotients(pairs + a * PAIR_LANES, radix, total, row + a * radix)
        else:
            for a in range(radix):
                for b in range(radix):
                    row[a * radix + b] += pairs[a * PAIR_LANES + b] + counts[a] * later[b]
            for a in range(radix * radix if total > 1 else 0):
                row[a] /= total
        for b in range(radix if start else 0):
            later[b] += counts[b]
        end, is_last = start, False
    if known < 2:
        task.records.flags[record] |= SHORT
        fill(row, radix * radix, task.records.missing)


cdef void count_ordered_pairs(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const OrderedTask* task = <const OrderedTask*>context
    if task.coder.mask == 20:  # as a constant, it unrolls the loops
        write_pairs(task, record, scratch, 20)
    elif task.coder.mask == 4:
        write_pairs(task, record, scratch, 4)
    else:
        write_pairs(task, record, scratch, task.coder.mask)


def ordered_pairs(job, const uint8_t[::1] letters, coding, bint relative, double[:, :] out):
    cdef OrderedTask task
    cdef Py_ssize_t used = 0
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    if task.coder.mask >= PAIR_LANES:
        raise ValueError(f"a coding for pairs has fewer than {PAIR_LANES} codes")
    task.out = output_of(out, &task.records, task.coder.mask * task.coder.mask)
    task.relative, task.codes_at = relative, reserve(&used, code_bytes(&task.records))
    task.pairs_at = reserve(&used, PAIR_LANES * PAIR_LANES * sizeof(uint16_t))
    task.ones_at = reserve(&used, (PAIR_LANES + 1) * PAIR_LANES * sizeof(uint16_t))
    for_each_record(count_ordered_pairs, &task, &task.records, used)


cdef struct SpacedTask:
    Records records
    Coder coder
    Output out
    bint relative
    Py_ssize_t lags, codes_at, bits_at, found_at


cdef inline void write_spaced(
    const SpacedTask* task, Py_ssize_t record, char* scratch, Py_ssize_t radix, bint is_brief
) noexcept nogil:
    """With a bit for each position that holds a letter, 64 pairs are counted at once."""
    cdef uint8_t* codes = <uint8_t*>(scratch + task.codes_at)
    cdef uint64_t* bits = <uint64_t*>(scratch + task.bits_at)
    cdef double* row = row_of(&task.out, record)
    cdef Py_ssize_t length = load_codes(&task.coder, &task.records, record, codes)
    cdef Py_ssize_t lag, word, a, b, shift, words = round_up(length, STRETCH) // STRETCH
    if is_brief:
        words = 1
    cdef int32_t* found = <int32_t*>(scratch + task.found_at)
    cdef int32_t counts[FEW_CODES * FEW_CODES]
    cdef int32_t* own
    cdef int32_t* totals = found + task.out.width
    cdef int32_t count, total
    cdef uint64_t later
    cdef uint64_t* ahead
    for word in range(words):
        for a in range(radix):
            bits[word * radix + a] = equal_bits(codes + word * STRETCH, a)
    for a in range(radix):
        bits[words * radix + a] = 0
    for lag in range(1, task.lags + 1):
        shift, total, own = lag % STRETCH, 0, found + (lag - 1) * radix * radix
        for a in range(0 if is_brief else radix * radix):
            counts[a] = 0
        for word in range(words - lag // STRETCH):
            ahead = bits + (word + lag // STRETCH) * radix
            for b in range(radix):
                later = ahead[b] >> shift
                if not is_brief:
                    later |= ahead[radix + b] << 1 << STRETCH - 1 - shift
                for a in range(radix):
                    count = count_bits(bits[word * radix + a] & later)
                    if is_brief:
                        own[a * radix + b], total = count, total + count
                    else:
                        counts[a * radix + b] += count
        for a in range(0 if is_brief else radix * radix):
            own[a], total = counts[a], total + counts[a]
        totals[lag - 1] = total
    for lag in range(task.lags):  # afterwards, since vectors must wait to load what was just stored
        if totals[lag] == 0:
            task.records.flags[record] |= SHORT
            fill(row, radix * radix, task.records.missing)
        else:
            write_quotients(found, radix * radix, totals[lag] if task.relative else 1, row)
        row, found = row + radix * radix, found + radix * radix


cdef void count_spaced_pairs(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const SpacedTask* task = <const SpacedTask*>context
    cdef bint is_brief = length_of(&task.records, record) <= STRETCH
    if task.coder.mask == 4 and is_brief:
        write_spaced(task, record, scratch, 4, True)
    elif task.coder.mask == 4:
        write_spaced(task, record, scratch, 4, False)
    elif task.coder.mask == 5 and is_brief:
        write_spaced(task, record, scratch, 5, True)
    elif task.coder.mask == 5:
        write_spaced(task, record, scratch, 5, False)
    else:
        write_spaced(task, record, scratch, task.coder.mask, False)


def spaced_pairs(job, const uint8_t[::1] letters, coding, lags, bint relative, double[:, :] out):
    cdef SpacedTask task
    cdef Py_ssize_t used = 0
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    if task.coder.mask > FEW_CODES:
        raise ValueError(f"a coding for spaced pairs has at most {FEW_CODES} codes")
    task.out = output_of(out, &task.records, lags * task.coder.mask * task.coder.mask)
    task.lags, task.relative = lags, relative
    task.codes_at = reserve(&used, code_bytes(&task.records))
    task.bits_at = reserve(&used, FEW_CODES * (task.records.longest // STRETCH + 2) * 8)
    task.found_at = reserve(&used, (task.out.width + task.lags) * sizeof(int32_t))
    for_each_record(count_spaced_pairs, &task, &task.records, used)
