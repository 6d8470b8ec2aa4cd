# Counts of words that remember which words occur, so that no step has to visit the whole width.

from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset

cdef enum:
    MAX_LETTERS = 24  # in a word
    DIGIT_BITS = 11  # the most that one pass of the sort looks at

cdef struct Tally:
    int32_t* counts  # one for each word, and zero between records
    int32_t* words  # those that occur, with room for one more
    Py_ssize_t size

# All the words of `size` letters
cdef struct Lexicon:
    int32_t radix, count
    int size
    int32_t steps[MAX_LETTERS]  # what one more at each place adds to a word, the last place first


cdef inline void add_to(Tally* tally, int32_t word, int32_t count) noexcept nogil:
    cdef int32_t before = tally.counts[word]
    tally.words[tally.size] = word
    tally.size += before == 0
    tally.counts[word] = before + count


cdef inline int32_t take_from(Tally* tally, int32_t word) noexcept nogil:
    cdef int32_t count = tally.counts[word]
    tally.counts[word] = 0
    return count


cdef inline void list_occurring(Tally* tally, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t word, size = 0
    for word in range(width):
        tally.words[size] = word
        size += tally.counts[word] != 0
    tally.size = size


cdef const int32_t* sort_words(Tally* tally, Py_ssize_t width, int32_t* spare) noexcept nogil:
    """A radix sort, with about as many buckets as words. The result may be in `spare`."""
    cdef int32_t places[1 << DIGIT_BITS]
    cdef int32_t* words = tally.words
    cdef Py_ssize_t i, size = tally.size
    cdef int bits = 4, shift = 0
    cdef int32_t total, digit, mask
    if width <= 12 * size:
        list_occurring(tally, width)
        return words
    while bits < DIGIT_BITS and (1 << bits) < size:
        bits += 1
    mask = (1 << bits) - 1
    while (width - 1) >> shift:
        memset(places, 0, sizeof(int32_t) << bits)
        for i in range(size):
            places[words[i] >> shift & mask] += 1
        total = 0
        for digit in range(mask + 1):
            places[digit], total = total, total + places[digit]
        for i in range(size):
            digit = words[i] >> shift & mask
            spare[places[digit]] = words[i]
            places[digit] += 1
        words, spare, shift = spare, words, shift + bits
    return words


cdef void add_neighbours(
    Tally* tally,
    const Lexicon* lexicon,
    int32_t word,
    const int32_t* letters,
    int first,
    int mismatches,
    int32_t count,
) noexcept nogil:
    """Count the words that differ from `word` in 1 to `mismatches` places, from `first` on."""
    cdef Tally own
    cdef int32_t letter, other, step
    cdef int place
    for place in range(first, lexicon.size):
        step, own = lexicon.steps[place], tally[0]
        other = word - letters[place] * step
        for letter in range(lexicon.radix):
            if letter != letters[place]:
                add_to(&own, other + letter * step, count)
        tally.size = own.size
        for letter in range(lexicon.radix if mismatches > 1 else 0):
            if letter != letters[place]:
                add_neighbours(
                    tally, lexicon, other + letter * step, letters, place + 1, mismatches - 1, count
                )


cdef void spread_by_word(
    Tally* exact, Tally* near, const Lexicon* lexicon, int mismatches
) noexcept nogil:
    """Move each word's count to all its neighbours. For few words among many."""
    cdef int32_t letters[MAX_LETTERS]
    cdef int32_t word, rest, count
    cdef int place
    for word in exact.words[:exact.size]:
        rest, count = word, take_from(exact, word)
        for place in range(lexicon.size):
            letters[place], rest = rest % lexicon.radix, rest // lexicon.radix
        add_to(near, word, count)
        add_neighbours(near, lexicon, word, letters, 0, mismatches, count)


cdef void spread_by_place(
    Tally* exact, Tally* near, const Lexicon* lexicon, int mismatches, int32_t* levels
) noexcept nogil:
    """The same, in a time that the width alone sets. `levels` has room for `mismatches` widths.

    Level m counts the windows that differ in at most m of the places so far, and in no other.
    """
    cdef Py_ssize_t width = lexicon.count
    cdef int32_t* sums = levels + (mismatches - 1) * width
    cdef int32_t* rows[MAX_LETTERS + 1]
    cdef int32_t few[16]
    cdef int32_t* target
    cdef int32_t* source
    cdef int level, place, step
    rows[0] = exact.counts
    for level in range(1, mismatches + 1):
        rows[level] = near.counts if level == mismatches else levels + (level - 1) * width
        memcpy(rows[level], exact.counts, width * sizeof(int32_t))
    for place in range(lexicon.size):
        for level in range(mismatches, 0, -1):
            target, source, step = rows[level], rows[level - 1], lexicon.steps[place]
            if lexicon.radix == 4 and step == 1:  # as constants, they unroll the loops
                add_other_letters(target, source, width, 4, 1, few)
            elif lexicon.radix == 4 and step == 4:
                add_other_letters(target, source, width, 4, 4, few)
            elif lexicon.radix == 4 and step == 16:
                add_other_letters(target, source, width, 4, 16, few)
            else:
                add_other_letters(target, source, width, lexicon.radix, step, sums)
    memset(exact.counts, 0, width * sizeof(int32_t))
    list_occurring(near, width)


cdef inline void add_other_letters(
    int32_t* target,
    const int32_t* source,
    Py_ssize_t width,
    Py_ssize_t radix,
    Py_ssize_t step,
    int32_t* sums,
) noexcept nogil:
    """Add to each word the counts of those that have another letter at one place."""
    cdef Py_ssize_t start, letter, i
    cdef int32_t total
    for start from 0 <= start < width by step * radix:
        if step == 1:
            total = 0
            for i in range(start, start + radix):
                total += source[i]
            for i in range(start, start + radix):
                target[i] += total - source[i]
            continue
        memset(sums, 0, step * sizeof(int32_t))
        for letter in range(radix):
            for i in range(step):
                sums[i] += source[start + letter * step + i]
        for letter in range(radix):
            for i in range(step):
                target[start + letter * step + i] += sums[i] - source[start + letter * step + i]
