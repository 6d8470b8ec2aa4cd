# Means of standardised scores, and of their squared lagged differences, split by sign.

# Uses records.pxi: for_each_record, output_of, records_of, reserve, row_of, Output, Records, SHORT,
#     UNDEFINED
# Uses profile_rows.pxi: load_rows, profiles_of, profile_of, COLUMNS, Profile, ZSCORE

from libc.math cimport fabs
from libc.string cimport memset

cdef enum:
    SIGNED_ROWS = 128

cdef struct SignTask:
    Records records
    Profile batch
    Output out
    Py_ssize_t lags, rows_at, tallies_at

cdef struct Tally:
    double sums[2][COLUMNS]
    double negatives[COLUMNS]


cdef inline void tally_signs(
    const double* rows, Py_ssize_t count, Py_ssize_t lag, bint differences, Tally* total
) noexcept nogil:
    cdef Tally tally = total[0]  # a copy that cannot alias the rows, so it stays in registers
    cdef Py_ssize_t i, column
    cdef double value, term, negative
    for i from 0 <= i < count * COLUMNS by COLUMNS:
        for column in range(COLUMNS):
            value = rows[i + column] - (rows[i + lag * COLUMNS + column] if differences else 0)
            term = value * fabs(value) if differences else value
            negative = 1.0 if value < 0 else 0.0
            tally.sums[0][column] += term * (1 - negative)
            tally.sums[1][column] += term * negative
            tally.negatives[column] += negative
    total[0] = tally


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
            negatives = tallies[lag].negatives[column]
            if lag > reach:
                target[0] = target[1] = task.records.missing
                continue
            target[0] = tallies[lag].sums[0][column] / (length - lag - negatives)
            target[1] = tallies[lag].sums[1][column] / negatives
            if negatives == 0 or negatives == length - lag:
                task.records.flags[record] |= UNDEFINED


def signed_means(job, scores, double[:, :] out):
    cdef SignTask task
    cdef Py_ssize_t used = 0
    task.batch = profiles_of(scores, None, ZSCORE)
    task.records = records_of(job, task.batch.length)
    task.lags = max(out.shape[1] // (2 * COLUMNS) - 1, 0)
    task.out = output_of(out, &task.records, 2 * COLUMNS * (task.lags + 1))
    task.rows_at = reserve(&used, (SIGNED_ROWS + task.lags) * COLUMNS * sizeof(double))
    task.tallies_at = reserve(&used, (task.lags + 1) * sizeof(Tally))
    for_each_record(split_by_sign_in, &task, &task.records, used)
