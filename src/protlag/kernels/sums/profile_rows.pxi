# The first step of every profile kernel: rows of scores, normalised as they are loaded.

# Uses vectors.pxi: add_doubles, bytes_to_doubles, divide_by_known, fold_doubles, load,
#     load_columns, look_up_doubles, multiply_doubles, repeat_double, round_up, store_doubles,
#     subtract_doubles, Doubles, DOUBLE_LANES, LOOKUP_CODES, VECTOR_BYTES
# Uses records.pxi: fill, length_of, Records, UNDEFINED

from libc.math cimport NAN, fabs, sqrt
from libc.stdint cimport int8_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from . import arguments

cdef enum:
    COLUMNS = 20
    STANDARDIZED_ROWS = 32  # at a time, so that one row's chain of sums need not wait for another's
    ROW_VECTORS = (COLUMNS + DOUBLE_LANES - 1) // DOUBLE_LANES

cdef int NO_SCALING = arguments.Scaling.NONE
cdef int MINMAX = arguments.Scaling.MINMAX
cdef int ZSCORE = arguments.Scaling.ZSCORE

ctypedef fused Score:
    int8_t
    double

# The scores of a batch or, from profile_of, of one record. One of `small` and `wide` is set.
cdef struct Profile:
    const int8_t* small
    const double* wide
    Py_ssize_t length
    const double* lookup  # for small scores: what each stands for, indexed by the score itself
    int scaling
    double low, span  # for MINMAX


cdef Profile profiles_of(scores, const double[::1] lookup, int scaling) except *:
    cdef const int8_t[:, ::1] small
    cdef const double[:, ::1] wide
    cdef Profile batch = Profile(NULL, NULL, len(scores), NULL, scaling, 0, 1)
    if scores.shape[1] != COLUMNS:
        raise ValueError("scores must have 20 columns")
    if scores.itemsize == 1:
        small = scores
        batch.small = &small[0, 0]
    else:
        wide = scores
        batch.wide = &wide[0, 0]
    if lookup is not None:
        if lookup.shape[0] != 256 or batch.small == NULL or scaling != NO_SCALING:
            raise ValueError("a lookup has 256 entries, and is for int8 scores without scaling")
        batch.lookup = &lookup[128]
    return batch


cdef inline bint has_whole_scores(const Profile* profile) noexcept nogil:
    return profile.small != NULL and profile.lookup == NULL and profile.scaling == NO_SCALING


cdef inline (double, double) score_range(const Score* scores, Py_ssize_t rows) noexcept nogil:
    cdef Score low = scores[0], high = scores[0]
    cdef Py_ssize_t i
    for i in range(rows * COLUMNS):
        low, high = min(low, scores[i]), max(high, scores[i])
    return low, high


cdef inline bint any_row_varies(const Score* scores, Py_ssize_t rows) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(rows * COLUMNS):
        if scores[i] != scores[i - i % COLUMNS]:
            return True
    return False


cdef Profile profile_of(
    const Profile* batch, const Records* records, Py_ssize_t record
) noexcept nogil:
    """One record. If it has no variance to scale by, it is flagged and its span is NaN."""
    cdef Profile profile = batch[0]
    cdef double high
    cdef bint varies = True
    profile.length = length_of(records, record)
    if profile.small != NULL:
        profile.small += records.offsets[record] * COLUMNS
    else:
        profile.wide += records.offsets[record] * COLUMNS
    if profile.length and profile.scaling == MINMAX:
        if profile.small != NULL:
            profile.low, high = score_range(profile.small, profile.length)
        else:
            profile.low, high = score_range(profile.wide, profile.length)
        profile.span, varies = high - profile.low, high > profile.low
    elif profile.length and profile.scaling == ZSCORE:
        if profile.small != NULL:
            varies = any_row_varies(profile.small, profile.length)
        else:
            varies = any_row_varies(profile.wide, profile.length)
    if not varies:
        records.flags[record] |= UNDEFINED
        profile.scaling, profile.span = MINMAX, NAN
    return profile


cdef inline Doubles row_terms(Doubles values, Doubles mean, bint squared) noexcept nogil:
    if squared:
        values = subtract_doubles(values, mean)
        values = multiply_doubles(values, values)
    return values


cdef inline void sum_rows(
    const double* rows, const double* means, bint squared, double* sums
) noexcept nogil:
    """The sums of a vector of rows, or of their squares about their means.

    They are added in numpy's order: DP-PSSM takes signs of differences, so the last bit counts.
    """
    cdef Doubles eights[8]  # [part of the row][row]
    cdef Doubles rest[4]
    cdef Doubles first, second, mean = repeat_double(0), total
    cdef int i, row, level
    for i in range(8):
        row = i % DOUBLE_LANES
        load(&first, rows + row * COLUMNS + i - row)
        load(&second, rows + row * COLUMNS + i - row + 8)
        if squared:
            mean = repeat_double(means[row])
        eights[i] = add_doubles(row_terms(first, mean, squared), row_terms(second, mean, squared))
    for level in range(3):
        for i in range(4 >> level):
            if DOUBLE_LANES >> level > 1:
                eights[i] = fold_doubles(eights[2 * i], eights[2 * i + 1], level)
            else:
                eights[i] = add_doubles(eights[2 * i], eights[2 * i + 1])
    total = eights[0]
    if squared:
        load(&mean, means)
    load_columns(rows + 16, COLUMNS, rest)
    for i in range(4):
        total = add_doubles(total, row_terms(rest[i], mean, squared))
    store_doubles(sums, total)


cdef void standardize_odd_row(double* row, double mean, double deviation) noexcept nogil:
    cdef int column, differing = 0
    for column in range(COLUMNS):
        differing += row[column] != row[0]
    for column in range(COLUMNS):
        row[column] = (row[column] - mean) / deviation + 0.0 if differing else 0  # never -0


cdef void standardize_rows(double* rows, Py_ssize_t count) noexcept nogil:
    """At most STANDARDIZED_ROWS."""
    cdef double means[STANDARDIZED_ROWS]
    cdef double deviations[STANDARDIZED_ROWS]
    cdef double inverses[STANDARDIZED_ROWS]
    cdef double last[DOUBLE_LANES * COLUMNS]  # the rows that do not fill a vector
    cdef Doubles values[ROW_VECTORS]
    cdef Py_ssize_t i, whole = count - count % DOUBLE_LANES, padded = round_up(count, DOUBLE_LANES)
    cdef double* row
    cdef int v
    if whole < count:
        memset(last, 0, sizeof(last))
        memcpy(last, rows + whole * COLUMNS, (count - whole) * COLUMNS * sizeof(double))
    for i from 0 <= i < count by DOUBLE_LANES:
        sum_rows(rows + i * COLUMNS if i < whole else &last[0], NULL, False, means + i)
    for i in range(padded):
        means[i] /= COLUMNS
    for i from 0 <= i < count by DOUBLE_LANES:
        sum_rows(rows + i * COLUMNS if i < whole else &last[0], means + i, True, deviations + i)
    for i in range(padded):
        deviations[i] = sqrt(deviations[i] / COLUMNS)
        inverses[i] = 1 / deviations[i]
    for i in range(count):
        row = rows + i * COLUMNS
        if not 1e-13 * fabs(means[i]) + 1e-100 < deviations[i] < 1e100:  # perhaps constant
            standardize_odd_row(row, means[i], deviations[i])
            continue
        for v in range(ROW_VECTORS):
            load(&values[v], row + min(v * DOUBLE_LANES, COLUMNS - DOUBLE_LANES))
            values[v] = divide_by_known(
                subtract_doubles(values[v], repeat_double(means[i])),
                repeat_double(deviations[i]),
                repeat_double(inverses[i]),
            )
        for v in range(ROW_VECTORS):
            store_doubles(row + min(v * DOUBLE_LANES, COLUMNS - DOUBLE_LANES), values[v])


cdef inline void look_up_scores(
    const double* lookup, const int8_t* scores, Py_ssize_t rows, double* out
) noexcept nogil:
    cdef Py_ssize_t i, column, done = 0, size = rows * COLUMNS
    cdef uint8_t codes[VECTOR_BYTES]
    cdef double low, high
    if VECTOR_BYTES == 64 and rows:
        low, high = score_range(scores, rows)
        if high - low < LOOKUP_CODES and low + LOOKUP_CODES <= 128:  # the table fits in registers
            for done from 0 <= done <= size - VECTOR_BYTES by VECTOR_BYTES:
                for i in range(VECTOR_BYTES):
                    codes[i] = scores[done + i] - <int8_t>low
                for i from 0 <= i < VECTOR_BYTES by DOUBLE_LANES:
                    store_doubles(out + done + i, look_up_doubles(lookup + <int>low, codes + i))
    # Left to itself, a compiler builds vectors of these one lane at a time, which is slower.
    for i from done <= i < size by 4:
        for column in range(4):
            (<volatile uint64_t*>out)[i + column] = (<uint64_t*>lookup)[scores[i + column]]


cdef void load_rows(
    const Profile* profile, Py_ssize_t start, Py_ssize_t count, double* rows
) noexcept nogil:
    """Write `count` normalised rows. Those past the profile's end are zeros."""
    cdef Py_ssize_t i, done = 0, size = max(min(count, profile.length - start), 0) * COLUMNS
    cdef const int8_t* small
    cdef const double* lookup = profile.lookup
    cdef double low = profile.low, inverse_span = 1 / profile.span
    if profile.small == NULL:
        memcpy(rows, profile.wide + start * COLUMNS, size * sizeof(double))
    else:
        small = profile.small + start * COLUMNS
        if lookup != NULL:
            look_up_scores(lookup, small, size // COLUMNS, rows)
        else:
            if VECTOR_BYTES > 16:  # where this beats the compiler's own vectors
                done = size & -DOUBLE_LANES
            for i from 0 <= i < done by DOUBLE_LANES:
                store_doubles(rows + i, bytes_to_doubles(small + i))
            for i in range(done, size):
                rows[i] = small[i]
    if profile.scaling == MINMAX:
        for i in range(size):
            rows[i] = (rows[i] - low) * inverse_span
    elif profile.scaling == ZSCORE:
        for i from 0 <= i < size by STANDARDIZED_ROWS * COLUMNS:
            standardize_rows(rows + i, min((size - i) // COLUMNS, <Py_ssize_t>STANDARDIZED_ROWS))
    fill(rows + size, count * COLUMNS - size, 0)
