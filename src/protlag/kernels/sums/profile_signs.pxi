# Means of standardised scores, and of their squared lagged differences, split by sign.

# Uses vectors.pxi: add_doubles_to, load, multiply_add_doubles, multiply_add_negatives, no_signs,
#     repeat_double, signs_to_doubles, subtract_doubles, Doubles, DOUBLE_LANES, SignCounts
# Uses records.pxi: for_each_record, output_of, records_of, reserve, row_of, Output, Records, SHORT,
#     UNDEFINED
# Uses profile_rows.pxi: load_rows, profiles_of, profile_of, COLUMNS, Profile, ZSCORE

from libc.string cimport memset

cdef enum:
    SIGNED_ROWS = 128  # half of them must fit in SignCounts
    SIGN_SPAN = 2 * COLUMNS  # two rows are a whole number of vectors on every build

cdef struct SignTask:
    Records records
    Profile batch
    Output out
    Py_ssize_t lags, rows_at, tallies_at

# The sums of the even rows, and then those of the odd rows
cdef struct Tally:
    double sums[2][SIGN_SPAN]
    double negatives[SIGN_SPAN]


cdef inline void tally_columns(
    const double* rows, const double* later, Py_ssize_t size, bint differences, Py_ssize_t first,
    Tally* tally
) noexcept nogil:
    """Five vectors of each span, from column `first`."""
    cdef Doubles totals[5]
    cdef Doubles below[5]
    cdef SignCounts counts[5]
    cdef Doubles value, other = repeat_double(1)
    cdef Py_ssize_t i
    cdef int v
    for v in range(5):
        totals[v], below[v], counts[v] = repeat_double(0), repeat_double(0), no_signs()
    for i from first <= i < size by SIGN_SPAN:
        for v in range(5):
            load(&value, rows + i + v * DOUBLE_LANES)
            if differences:
                load(&other, later + i + v * DOUBLE_LANES)
                value = other = subtract_doubles(value, other)
            totals[v] = multiply_add_doubles(totals[v], value, other)
            below[v] = multiply_add_negatives(below[v], value, other, &counts[v])
    for v in range(5):  # the totals are of few rows, so subtracting loses few digits
        i = first + v * DOUBLE_LANES
        add_doubles_to(tally.sums[0] + i, subtract_doubles(totals[v], below[v]))
        add_doubles_to(tally.sums[1] + i, below[v])
        add_doubles_to(tally.negatives + i, signs_to_doubles(counts[v]))


cdef inline void tally_signs(
    double* rows, Py_ssize_t count, Py_ssize_t lag, bint differences, Tally* tally
) noexcept nogil:
    cdef double* later = rows + lag * COLUMNS
    cdef Py_ssize_t column, first, size = count * COLUMNS
    if count % 2 > 0:  # the row after the profile's last is made to give zeros, which add nothing
        for column in range(size, size + COLUMNS):
            later[column] = rows[column] if differences else 0
    for first from 0 <= first < SIGN_SPAN by 5 * DOUBLE_LANES:
        tally_columns(rows, later, size, differences, first, tally)


cdef inline double of_both_rows(const double* sums, Py_ssize_t column) noexcept nogil:
    return sums[column] + sums[COLUMNS + column]


cdef void split_by_sign_in(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const SignTask* task = <const SignTask*>context
    cdef Profile profile = profile_of(&task.batch, &task.records, record)
    cdef double* rows = <double*>(scratch + task.rows_at)
    cdef Tally* tallies = <Tally*>(scratch + task.tallies_at)
    cdef double* target
    cdef Py_ssize_t start, lag, column, count, length = profile.length
    cdef Py_ssize_t reach = min(task.lags, length - 1)
    cdef double negatives
    memset(tallies, 0, (task.lags + 1) * sizeof(Tally))
    for start from 0 <= start < length by SIGNED_ROWS:
        load_rows(&profile, start, min(SIGNED_ROWS + reach, length - start), rows)
        tally_signs(rows, min(<Py_ssize_t>SIGNED_ROWS, length - start), 0, False, tallies)
        for lag in range(1, reach + 1):
            count = min(<Py_ssize_t>SIGNED_ROWS, length - lag - start)
            tally_signs(rows, count, lag, True, tallies + lag)
    if length <= task.lags:
        task.records.flags[record] |= SHORT
    for lag in range(task.lags + 1):
        for column in range(COLUMNS):
            target = row_of(&task.out, record)
            target += 2 * (COLUMNS + column * task.lags + lag - 1) if lag else 2 * column
            negatives = of_both_rows(tallies[lag].negatives, column)
            if lag > reach:
                target[0] = target[1] = task.records.missing
                continue
            target[0] = of_both_rows(tallies[lag].sums[0], column) / (length - lag - negatives)
            target[1] = of_both_rows(tallies[lag].sums[1], column) / negatives
            target[1] *= -1 if lag else 1
            if negatives == 0 or negatives == length - lag:
                task.records.flags[record] |= UNDEFINED


def signed_means(job, scores, double[:, :] out):
    cdef SignTask task
    cdef Py_ssize_t used = 0
    task.batch = profiles_of(scores, None, ZSCORE)
    task.batch.rounds_as_numpy = True  # the last bit decides the sign of a difference
    task.records = records_of(job, task.batch.length)
    task.lags = max(out.shape[1] // (2 * COLUMNS) - 1, 0)
    task.out = output_of(out, &task.records, 2 * COLUMNS * (task.lags + 1))
    task.rows_at = reserve(&used, (SIGNED_ROWS + task.lags + 1) * COLUMNS * sizeof(double))
    task.tallies_at = reserve(&used, (task.lags + 1) * sizeof(Tally))
    for_each_record(split_by_sign_in, &task, &task.records, used)
