# Words whose letters may be any distance apart, with weights that decay.

# Uses sums/vectors.pxi: multiply_add_doubles, repeat_double, round_up, Doubles, DOUBLE_LANES
# Uses sums/records.pxi: fill, for_each_record, output_of, records_of, reserve, row_of, Output,
#     Records, SHORT
# Uses sums/codes.pxi: coder_of, code_bytes, load_codes, Coder
# Uses tallies.pxi: MAX_LETTERS

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

cdef enum:
    TRIPLE_STRETCH = 1024  # positions whose weights before and after are held at a time
    LEAST_FOR_TRIPLES = 64  # in a shorter protein, clearing and copying their sums would not pay

cdef double LEAST_SCALE = 1e-100
cdef double LEAST_WEIGHT = 1e-200  # less is zero, since subnormal numbers are slow

cdef struct SubsequenceTask:
    Records records
    Coder coder
    Output out
    int size
    double decay, unbroken  # the second is what a word without a gap gets besides
    Py_ssize_t codes_at, endings_at, endings, triples_at


cdef inline void add_multiple(
    double* target, const double* source, Py_ssize_t count, double factor
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        target[i] += factor * source[i]


cdef void weigh_any_words(
    const SubsequenceTask* task, const uint8_t* codes, Py_ssize_t length, char* scratch, double* row
) noexcept nogil:
    """Backwards, so that each letter adds to a contiguous part of the row.

    `endings` has the weight so far of each word of size - 1 letters, then of each shorter one. All
    are over `scale`, so that one product decays them all.
    """
    cdef double* endings = <double*>(scratch + task.endings_at)
    cdef Py_ssize_t i, j, code, radix = task.coder.mask
    cdef Py_ssize_t counts[MAX_LETTERS]
    cdef double scale = 1
    cdef double* level
    counts[0] = task.out.width // radix
    for j in range(1, task.size):
        counts[j] = counts[j - 1] // radix
    memset(endings, 0, task.endings * sizeof(double))
    memset(row, 0, task.out.width * sizeof(double))
    for i in range(length - 1, -1, -1):
        code, level = codes[i], endings
        if code < radix:
            add_multiple(row + code * counts[0], level, counts[0], task.decay * scale)
            for j in range(1, task.size - 1):
                add_multiple(level + code * counts[j], level + counts[j - 1], counts[j], 1)
                level += counts[j - 1]
            level[code] += 1 / scale
        scale *= task.decay
        if scale < LEAST_SCALE:
            for j in range(task.endings):
                endings[j] = endings[j] * scale if endings[j] * scale > LEAST_WEIGHT else 0
            scale = 1


cdef inline void pass_letter(
    Doubles* weights, const Doubles* fresh, Doubles decay, Py_ssize_t vectors
) noexcept nogil:
    cdef Py_ssize_t v
    for v in range(vectors):
        weights[v] = multiply_add_doubles(fresh[v], weights[v], decay)


cdef inline void weigh_triples(
    const SubsequenceTask* task,
    const uint8_t* codes,
    Py_ssize_t length,
    char* scratch,
    double* row,
    Py_ssize_t radix,
    Py_ssize_t tile,
) noexcept nogil:
    """At each position, multiply the decayed counts of the letters before it by those after it.

    The positions are sorted by their own letter, so that a tile of sums stays in registers.
    """
    cdef Py_ssize_t vectors = round_up(radix, DOUBLE_LANES) // DOUBLE_LANES
    cdef Py_ssize_t lanes = vectors * DOUBLE_LANES, stretch, start, size, i, v, a, b, first
    cdef Doubles* fresh = <Doubles*>(scratch + task.triples_at)  # what each letter adds
    cdef Doubles* sums = fresh + (radix + 1) * vectors
    cdef Doubles* befores = sums + radix * radix * vectors
    cdef Doubles* afters = befores + TRIPLE_STRETCH * vectors
    cdef Doubles* at_ends = afters + TRIPLE_STRETCH * vectors
    cdef Doubles decay = repeat_double(task.decay)
    cdef Doubles before[10]
    cdef Doubles after[10]
    cdef Doubles totals[10]
    cdef int32_t slots[TRIPLE_STRETCH]
    cdef int32_t counts[32]
    cdef int32_t starts[32]
    for a in range(radix):
        (<double*>fresh)[a * lanes + a] = task.decay
    for v in range(vectors):
        before[v] = after[v] = repeat_double(0)
    for stretch in range((length - 1) // TRIPLE_STRETCH, -1, -1):
        start = stretch * TRIPLE_STRETCH
        for v in range(vectors):
            at_ends[stretch * vectors + v] = after[v]
        for i in range(min(start + TRIPLE_STRETCH, length) - 1 if stretch else -1, start - 1, -1):
            pass_letter(after, fresh + codes[i] * vectors, decay, vectors)
    for start from 0 <= start < length by TRIPLE_STRETCH:
        size = min(length - start, <Py_ssize_t>TRIPLE_STRETCH)
        memset(counts, 0, sizeof(counts))
        for i in range(size):
            slots[i] = counts[codes[i]]
            counts[codes[i]] += 1
        starts[0] = 0
        for b in range(radix):
            starts[b + 1] = starts[b] + counts[b]
        for v in range(vectors):
            after[v] = at_ends[start // TRIPLE_STRETCH * vectors + v]
        for i in range(size):
            slots[i] = (slots[i] + starts[codes[i]]) * vectors
        for i in range(size):  # both ways at once, since each waits for its last product
            a, b = i, size - 1 - i
            for v in range(vectors):
                befores[slots[a] + v] = before[v]
                afters[slots[b] + v] = after[v]
            pass_letter(before, fresh + codes[a] * vectors, decay, vectors)
            pass_letter(after, fresh + codes[b] * vectors, decay, vectors)
        for b in range(radix):
            for v in range(vectors):
                for first from 0 <= first < radix by tile:
                    for a in range(tile):
                        totals[a] = repeat_double(0)
                        if start:
                            totals[a] = sums[((first + a) * radix + b) * vectors + v]
                    for i in range(starts[b], starts[b + 1]):
                        for a in range(tile):
                            totals[a] = multiply_add_doubles(
                                totals[a],
                                repeat_double((<double*>befores)[i * lanes + first + a]),
                                afters[i * vectors + v],
                            )
                    for a in range(tile):
                        sums[((first + a) * radix + b) * vectors + v] = totals[a]
        codes += size
    for i in range(radix * radix):
        for a in range(radix):
            row[i * radix + a] = task.decay * (<double*>sums)[i * lanes + a]


cdef inline Py_ssize_t add_unbroken(
    const uint8_t* codes, Py_ssize_t length, double weight, double* row, int radix, int size
) noexcept nogil:
    """Add a weight for each word without a gap, and return the number of known letters."""
    cdef Py_ssize_t i, j, word, first = size - 1, known = length
    for i in range(length):
        if codes[i] == radix:
            first, known = i + size, known - 1
        elif i >= first:
            word = 0
            for j in range(size):
                word = word * radix + codes[i + 1 - size + j]
            row[word] += weight
    return known


cdef void subsequences_in(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const SubsequenceTask* task = <const SubsequenceTask*>context
    cdef uint8_t* codes = <uint8_t*>(scratch + task.codes_at)
    cdef double* row = row_of(&task.out, record)
    cdef Py_ssize_t known, length = load_codes(&task.coder, &task.records, record, codes)
    if task.size == 3 and task.coder.mask == 20 and length >= LEAST_FOR_TRIPLES:
        weigh_triples(task, codes, length, scratch, row, 20, 10)
        known = add_unbroken(codes, length, task.unbroken, row, 20, 3)
    elif task.size == 3 and task.coder.mask == 4 and length > 0:
        weigh_triples(task, codes, length, scratch, row, 4, 4)
        known = add_unbroken(codes, length, task.unbroken, row, 4, 3)
    else:
        weigh_any_words(task, codes, length, scratch, row)
        known = add_unbroken(codes, length, task.unbroken, row, task.coder.mask, task.size)
    if known < task.size:
        task.records.flags[record] |= SHORT
        fill(row, task.out.width, task.records.missing)


def subsequence_weights(
    job, const uint8_t[::1] letters, coding, size, double decay, double[:, :] out
):
    cdef SubsequenceTask task
    cdef Py_ssize_t used = 0
    task.records, task.coder = records_of(job, letters.shape[0]), coder_of(letters, coding)
    if not 2 <= size <= MAX_LETTERS or not 0 <= decay <= 1:
        raise ValueError(f"a subsequence has 2 to {MAX_LETTERS} letters, and a decay from 0 to 1")
    radix = <object>task.coder.mask
    task.out = output_of(out, &task.records, radix**size)
    task.size, task.decay, task.unbroken = size, decay, 1 - (<object>decay) ** size
    task.endings = sum([radix**n for n in range(1, size)])
    task.codes_at = reserve(&used, code_bytes(&task.records))
    task.endings_at = reserve(&used, task.endings * sizeof(double))
    rows = (radix + 1) ** 2 + 2 * TRIPLE_STRETCH + task.records.longest // TRIPLE_STRETCH + 1
    task.triples_at = reserve(&used, rows * round_up(radix, DOUBLE_LANES) * sizeof(double))
    for_each_record(subsequences_in, &task, &task.records, used)
