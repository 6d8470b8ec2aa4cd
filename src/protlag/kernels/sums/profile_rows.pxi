# The first step of every profile kernel: rows of scores, normalised as they are loaded.

# Uses vectors.pxi: add_doubles, alternate_bytes, bytes_to_doubles, divide_by_known, fold_doubles,
#     load, load_columns, look_up_doubles, multiply_add_doubles, multiply_add_pairs,
#     multiply_doubles, repeat_double, repeat_int, round_up, store_doubles, subtract_doubles,
#     Doubles, DOUBLE_LANES, LOOKUP_CODES, Pairs, VECTOR_BYTES
# Uses records.pxi: fill, length_of, Records, UNDEFINED
# Uses narrowing.pxi: narrow

from libc.math cimport NAN, fabs, sqrt
from libc.stdint cimport int8_t, int32_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from . import arguments

cdef enum:
    COLUMNS = 20
    STANDARDIZED_ROWS = 32  # at a time, so that one row's chain of sums need not wait for another's
    STANDARDIZED_VECTORS = STANDARDIZED_ROWS * COLUMNS // VECTOR_BYTES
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
    bint rounds_as_numpy  # for ZSCORE


cdef Profile profiles_of(scores, const double[::1] lookup, int scaling) except *:
    cdef const int8_t[:, ::1] small
    cdef const double[:, ::1] wide
    cdef Profile batch = Profile(NULL, NULL, len(scores), NULL, scaling, 0, 1, False)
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
    """The sums of a vector of rows, or of their squares about their means, in numpy's order."""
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


cdef inline void standardize_whole_rows(
    const int8_t* scores, Py_ssize_t count, double* rows
) noexcept nogil:
    """Score x becomes (20 x - S) / sqrt(20 Q - S^2), for its row's sum S and sum of squares Q.

    This reads STANDARDIZED_ROWS, and writes `count`.
    """
    cdef Pairs quads[2][STANDARDIZED_VECTORS]  # S and Q of four scores
    cdef double centres[STANDARDIZED_ROWS]
    cdef double factors[STANDARDIZED_ROWS]
    cdef int32_t moments[2][STANDARDIZED_ROWS]
    cdef const int32_t* five
    cdef Pairs values, pairs, ones = repeat_int(0x00010001)
    cdef Doubles centred
    cdef Py_ssize_t i, place
    cdef int k, spread
    for i in range(STANDARDIZED_VECTORS):
        load(&values, scores + i * VECTOR_BYTES)
        quads[0][i] = quads[1][i] = repeat_int(0)
        for k in range(2):
            pairs = alternate_bytes(values, k)
            quads[0][i] = multiply_add_pairs(quads[0][i], pairs, ones)
            quads[1][i] = multiply_add_pairs(quads[1][i], pairs, pairs)
    for i in range(STANDARDIZED_ROWS):
        for k in range(2):
            five = <int32_t*>quads[k] + 5 * i
            moments[k][i] = five[0] + five[1] + five[2] + five[3] + five[4]
    for i in range(STANDARDIZED_ROWS):
        spread = COLUMNS * moments[1][i] - moments[0][i] * moments[0][i]
        centres[i], factors[i] = -moments[0][i], 1 / sqrt(max(spread, 1))
    for i in range(count):
        for k in range(ROW_VECTORS):
            place = i * COLUMNS + min(k * DOUBLE_LANES, COLUMNS - DOUBLE_LANES)
            centred = multiply_add_doubles(
                repeat_double(centres[i]), bytes_to_doubles(scores + place), repeat_double(COLUMNS)
            )
            store_doubles(rows + place, multiply_doubles(centred, repeat_double(factors[i])))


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


cdef inline void widen_scores(const int8_t* scores, Py_ssize_t size, double* out) noexcept nogil:
    cdef Py_ssize_t i, done = 0
    if VECTOR_BYTES > 16:  # where this beats the compiler's own vectors
        done = size & -DOUBLE_LANES
    for i from 0 <= i < done by DOUBLE_LANES:
        store_doubles(out + i, bytes_to_doubles(scores + i))
    for i in range(done, size):
        out[i] = scores[i]


cdef inline void copy_scores(
    const Profile* profile, Py_ssize_t first, Py_ssize_t size, double* out
) noexcept nogil:
    if profile.small == NULL:
        memcpy(out, profile.wide + first, size * sizeof(double))
    elif profile.lookup != NULL:
        look_up_scores(profile.lookup, profile.small + first, size // COLUMNS, out)
    else:
        widen_scores(profile.small + first, size, out)


cdef void load_standard_scores(
    const Profile* profile, Py_ssize_t first, Py_ssize_t size, double* rows
) noexcept nogil:
    """At most STANDARDIZED_ROWS. Whole scores give the same bits whichever type holds them."""
    cdef int8_t own[STANDARDIZED_ROWS * COLUMNS]
    cdef const int8_t* whole = own
    if profile.rounds_as_numpy or (
        profile.small == NULL and not narrow(profile.wide + first, size, own)
    ):
        copy_scores(profile, first, size, rows)
        standardize_rows(rows, size // COLUMNS)
        return
    if profile.small != NULL and first + <Py_ssize_t>sizeof(own) <= profile.length * COLUMNS:
        whole = profile.small + first
    else:
        if profile.small != NULL:
            memcpy(own, profile.small + first, size)
        memset(own + size, 0, sizeof(own) - size)
    standardize_whole_rows(whole, size // COLUMNS, rows)


cdef void load_rows(
    const Profile* profile, Py_ssize_t start, Py_ssize_t count, double* rows
) noexcept nogil:
    """Write `count` normalised rows. Those past the profile's end are zeros."""
    cdef Py_ssize_t i, size = max(min(count, profile.length - start), 0) * COLUMNS
    cdef Py_ssize_t first = start * COLUMNS, most = STANDARDIZED_ROWS * COLUMNS
    cdef double low = profile.low, inverse_span = 1 / profile.span
    if profile.scaling == ZSCORE:
        for i from 0 <= i < size by most:
            load_standard_scores(profile, first + i, min(size - i, most), rows + i)
    else:
        copy_scores(profile, first, size, rows)
    if profile.scaling == MINMAX:
        for i in range(size):
            rows[i] = (rows[i] - low) * inverse_span
    fill(rows + size, count * COLUMNS - size, 0)
