# Lagged products of a profile's columns: PSSM-DT, and the statistics that follow from it.

# Uses vectors.pxi: divide_by_known, divide_doubles, lane_bytes, load, repeat_double, round_up,
#     store_doubles, Doubles, DOUBLE_LANES, FULL_RANGE_QUADS, INT_LANES, Pairs, Quads, QUAD_BIAS,
#     QUAD_CAPACITY, Vector, VECTOR_BYTES
# Uses records.pxi: fill, for_each_record, output_of, records_of, reserve, row_of, COVARIANCE,
#     Output, PRODUCT, Records, SHORT, SQUARED_DIFFERENCE
# Uses profile_rows.pxi: has_whole_scores, load_rows, profiles_of, profile_of, score_range, COLUMNS,
#     Profile, ROW_VECTORS
# Uses profile_tiles.pxi: add_column_products, add_column_totals, add_outer_products, pack_steps,
#     PERIOD_STEPS
# Uses profile_filtering.pxi: add_filtered_products, add_unfiltered, suits_filtering, FILTER_LAGS,
#     FILTER_ROWS, FILTER_STEPS, FILTER_SUMS, PLANE, POINTS

from libc.stdint cimport int8_t, uint8_t
from libc.string cimport memcpy

from . import arguments

cdef enum:
    BLOCK_BYTES = 20480  # of packed steps, which stay in the first cache
    BLOCK_ROWS = BLOCK_BYTES // COLUMNS
    MOST_FILTERED_LAGS = 500
    FEWEST_QUAD_STEPS = 12  # with fewer between widenings, pairs are faster

cdef struct ProductTask:
    Records records
    Profile batch
    Output out, means
    Py_ssize_t first_lag, lags, block_width
    int statistic
    bint mean
    Py_ssize_t staged_at, packed_at, biased_at, sums_at, planes_at, point_sums_at

# The sums of one profile. A lag's products, at [a * stride + b] or for a = b at [a], follow
# those of the lag before by `lag_step`.
cdef struct Sums:
    double* products
    Py_ssize_t lags, stride, lag_step
    double bias  # added to the later factor of each product, where one factor must be unsigned
    double totals[COLUMNS]
    double squares[COLUMNS]


cdef inline bint is_worth_filtering(const ProductTask* task, Py_ssize_t length) noexcept nogil:
    """Short profiles do not repay the transforms, and lags with few pairs would lose digits."""
    return (
        task.block_width > COLUMNS
        and 3 <= task.lags <= MOST_FILTERED_LAGS
        and length >= task.first_lag + task.lags + 48
    )


cdef void sum_blocks(
    Vector* packed, const ProductTask* task, const Profile* profile, Py_ssize_t most_steps,
    Sums* sums, char* scratch
) noexcept nogil:
    cdef Py_ssize_t depth = 4 if Vector is Quads else 2 if Vector is Pairs else 1
    cdef Py_ssize_t step_bytes = COLUMNS * lane_bytes(packed), reach = task.first_lag + sums.lags
    cdef Py_ssize_t start = 0, steps, lag, i
    cdef uint8_t* partners = <uint8_t*>packed
    cdef uint8_t bias = <uint8_t>sums.bias
    cdef const char* later
    cdef double* point_sums = <double*>(scratch + task.point_sums_at)
    cdef bint may_filter = Vector is Doubles and is_worth_filtering(task, profile.length)
    cdef bint filtered = False
    if may_filter:
        most_steps = FILTER_STEPS * FILTER_ROWS
        reach = task.first_lag + round_up(sums.lags, FILTER_LAGS)
    most_steps = min(most_steps, BLOCK_BYTES // step_bytes) // PERIOD_STEPS * PERIOD_STEPS
    while start < profile.length:
        steps = min(most_steps, round_up(profile.length - start, depth * PERIOD_STEPS) // depth)
        pack_steps(packed, profile, start, steps, reach, <int8_t*>(scratch + task.staged_at))
        if Vector is Quads and bias:
            partners = <uint8_t*>(scratch + task.biased_at)
            for i in range((steps + reach) * step_bytes):
                partners[i] = (<uint8_t*>packed)[i] + bias
        later = <char*>partners + task.first_lag * step_bytes
        if task.block_width == COLUMNS:
            for lag in range(sums.lags):
                add_column_products(
                    packed, later + lag * step_bytes, True, steps, sums.products + lag * COLUMNS
                )
        elif may_filter and suits_filtering(profile, <double*>packed, (steps + reach) * COLUMNS):
            if not filtered:
                fill(point_sums, round_up(sums.lags, FILTER_LAGS) // FILTER_LAGS * FILTER_SUMS, 0)
            filtered = True
            add_filtered_products(
                <double*>packed, <double*>later, steps, sums.lags,
                <double*>(scratch + task.planes_at), point_sums,
            )
        else:
            add_outer_products(
                packed, COLUMNS, later, COLUMNS, steps, sums.lags * COLUMNS, sums.products,
                sums.stride,
            )
        if bias or task.statistic == COVARIANCE or task.means.first != NULL:
            add_column_totals(packed, steps, sums.totals)
        if task.statistic == SQUARED_DIFFERENCE:
            add_column_products(packed, <char*>partners, True, steps, sums.squares)
        start += steps * depth
    if filtered:
        add_unfiltered(point_sums, sums.lags, sums.products, sums.stride)


cdef void sum_profile(
    const ProductTask* task, const Profile* profile, Sums* sums, char* scratch
) noexcept nogil:
    """Take the narrowest lanes that hold this profile's sums exactly."""
    cdef char* packed = scratch + task.packed_at
    cdef double low = -128, high = 127
    cdef Py_ssize_t quad_steps = 0
    sums.bias = 0
    fill(sums.products, sums.stride * (1 if task.block_width == COLUMNS else COLUMNS), 0)
    fill(sums.totals, COLUMNS, 0)
    fill(sums.squares, COLUMNS, 0)
    if not has_whole_scores(profile):
        sum_blocks(<Doubles*>packed, task, profile, BLOCK_ROWS, sums, scratch)
        return
    if QUAD_CAPACITY > 0:
        if not FULL_RANGE_QUADS:
            low, high = score_range(profile.small, profile.length)
            low, high = min(low, 0.0), max(high, 1.0)
        quad_steps = <Py_ssize_t>(QUAD_CAPACITY / (2 * (high - low) * max(high, -low)))
    if quad_steps >= FEWEST_QUAD_STEPS:
        sums.bias = -low if QUAD_BIAS else 0
        sum_blocks(<Quads*>packed, task, profile, quad_steps, sums, scratch)
    else:
        sum_blocks(<Pairs*>packed, task, profile, BLOCK_ROWS, sums, scratch)


# The column sums, or sums of squares, of the rows that come first and second in a lag's pairs
cdef struct Ends:
    double heads[COLUMNS]
    double tails[COLUMNS]


cdef inline void drop_row(
    const Profile* profile, Py_ssize_t position, bint squared, double* sums
) noexcept nogil:
    cdef double row[COLUMNS]
    cdef int column
    load_rows(profile, position, 1, row)
    for column in range(COLUMNS):
        sums[column] -= row[column] * row[column] if squared else row[column]


cdef inline Doubles finish_cells(
    int statistic, const double* products, const Sums* sums, const Ends* ends, Py_ssize_t a,
    Py_ssize_t b, double length, double pairs
) noexcept nogil:
    """A vector of cells from column b, of row a or, if that is negative, of the diagonal.

    Whole scores give whole numbers here, so a single division is the only rounding.
    """
    cdef double cells[DOUBLE_LANES]
    cdef Doubles finished
    cdef Py_ssize_t lane, x, y
    for lane in range(DOUBLE_LANES):
        x, y = a if a >= 0 else b + lane, b + lane
        cells[lane] = products[y] - sums.bias * sums.totals[x]
        if statistic == COVARIANCE:
            cells[lane] = length * (
                length * cells[lane]
                - ends.heads[x] * sums.totals[y]
                - sums.totals[x] * ends.tails[y]
            ) + pairs * sums.totals[x] * sums.totals[y]
        elif statistic == SQUARED_DIFFERENCE:
            cells[lane] = max(ends.heads[x] + ends.tails[y] - 2 * cells[lane], 0.0)
    load(&finished, cells)
    return finished


cdef inline void write_row(
    int statistic, const double* products, const Sums* sums, const Ends* ends, Py_ssize_t a,
    double length, double pairs, double divisor, double inverse, double* row
) noexcept nogil:
    cdef Doubles cells, divisors = repeat_double(divisor)
    cdef Py_ssize_t v, b
    for v in range(ROW_VECTORS):
        b = min(v * DOUBLE_LANES, COLUMNS - DOUBLE_LANES)
        cells = finish_cells(statistic, products, sums, ends, a, b, length, pairs)
        if inverse:
            store_doubles(row + b, divide_by_known(cells, divisors, repeat_double(inverse)))
        else:
            store_doubles(row + b, divide_doubles(cells, divisors))


cdef inline void write_block(
    int statistic, const double* products, const Sums* sums, const Ends* ends, double length,
    double pairs, double divisor, double inverse, Py_ssize_t width, double* block
) noexcept nogil:
    """`inverse` is that of the divisor, or 0 if sums might overflow."""
    cdef size_t a
    cdef double cells[COLUMNS * COLUMNS]
    cdef double* target = block if width == COLUMNS * COLUMNS else &cells[0]
    if width == COLUMNS:
        write_row(statistic, products, sums, ends, -1, length, pairs, divisor, inverse, block)
        return
    for a in range(COLUMNS):
        write_row(
            statistic, products + a * sums.stride, sums, ends, a, length, pairs, divisor, inverse,
            target + a * COLUMNS,
        )
    if target != block:  # 20 cells lie between one on the diagonal and the next
        for a in range(COLUMNS - 1):
            memcpy(block + a * COLUMNS, cells + a * (COLUMNS + 1) + 1, COLUMNS * sizeof(double))


cdef void multiply_profile(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    cdef const ProductTask* task = <const ProductTask*>context
    cdef Profile profile = profile_of(&task.batch, &task.records, record)
    cdef Sums sums
    sums.products = <double*>(scratch + task.sums_at)
    sums.lags = max(min(task.lags, profile.length - task.first_lag), 0)
    sums.stride, sums.lag_step = round_up(sums.lags * COLUMNS, INT_LANES), COLUMNS
    cdef bint has_means = task.means.first != NULL
    cdef Py_ssize_t column
    if sums.lags or has_means and profile.length:
        sum_profile(task, &profile, &sums, scratch)
    for column in range(COLUMNS if has_means else 0):
        row_of(&task.means, record)[column] = (
            sums.totals[column] / profile.length if profile.length else task.records.missing
        )
    finish_profile(task, profile, sums, record)


cdef void finish_profile(
    const ProductTask* task, Profile profile, Sums sums, Py_ssize_t record
) noexcept nogil:
    """Write a record's row from its sums, be they computed afresh or updated."""
    cdef double* block = row_of(&task.out, record)
    cdef Py_ssize_t lag, column, width = task.block_width, length = profile.length
    cdef bint squared = task.statistic == SQUARED_DIFFERENCE
    cdef double pairs, divisor, inverse
    cdef Ends ends
    if sums.lags < task.lags:
        task.records.flags[record] |= SHORT
        fill(block + sums.lags * width, (task.lags - sums.lags) * width, task.records.missing)
    if sums.lags == 0:
        return

    for column in range(COLUMNS):
        ends.heads[column] = ends.tails[column] = (
            sums.squares[column] - sums.bias * sums.totals[column] if squared
            else sums.totals[column]
        )
    cdef const double* products = sums.products
    for lag in range(task.first_lag + sums.lags):
        if lag and task.statistic != PRODUCT:
            drop_row(&profile, length - lag, squared, ends.heads)
            drop_row(&profile, lag - 1, squared, ends.tails)
        if lag < task.first_lag:
            continue
        pairs = length - lag
        divisor = pairs if task.mean else 1
        if task.statistic == COVARIANCE:
            divisor *= length * length
        inverse = 1 / divisor if profile.small != NULL else 0
        if task.statistic == PRODUCT:  # one call each, so that each is compiled on its own
            write_block(
                PRODUCT, products, &sums, &ends, length, pairs, divisor, inverse, width, block
            )
        elif task.statistic == COVARIANCE:
            write_block(
                COVARIANCE, products, &sums, &ends, length, pairs, divisor, inverse, width, block
            )
        else:
            write_block(
                SQUARED_DIFFERENCE, products, &sums, &ends, length, pairs, divisor, inverse, width,
                block,
            )
        products += sums.lag_step
        block += width


def profile_products(
    job,
    scores,
    lags,
    double[:, :] out,
    int statistic=arguments.Statistic.PRODUCT,
    int scaling=arguments.Scaling.NONE,
    const double[::1] lookup=None,
    bint mean=True,
    double[:, :] means=None,
):
    cdef ProductTask task
    cdef Py_ssize_t used = 0
    task.batch = profiles_of(scores, lookup, scaling)
    task.records = records_of(job, task.batch.length)
    is_unbroken = lags and lags.start >= 0 and lags.step == 1
    if not is_unbroken or divmod(out.shape[1], len(lags)) not in ((20, 0), (380, 0), (400, 0)):
        raise ValueError("out needs 20, 380 or 400 columns for each lag of an unbroken range")
    task.first_lag, task.lags, task.statistic, task.mean = lags.start, len(lags), statistic, mean
    task.block_width = out.shape[1] // task.lags
    task.out, task.means.first = output_of(out, &task.records, out.shape[1]), NULL
    if means is not None:
        task.means = output_of(means, &task.records, COLUMNS)

    cdef Py_ssize_t reach = min(task.first_lag + task.lags, task.records.longest) + FILTER_LAGS
    cdef Py_ssize_t rows = min(BLOCK_ROWS, task.records.longest + 4 * PERIOD_STEPS)
    cdef Py_ssize_t packed_bytes = (
        min(BLOCK_BYTES, rows * COLUMNS * 8) + reach * COLUMNS * 8 + VECTOR_BYTES
    )
    task.staged_at = reserve(&used, (rows + reach) * COLUMNS)
    task.packed_at = reserve(&used, packed_bytes)
    task.biased_at = reserve(&used, packed_bytes)
    task.sums_at = reserve(&used, COLUMNS * (reach * COLUMNS + INT_LANES) * sizeof(double))
    task.planes_at = task.point_sums_at = 0
    if is_worth_filtering(&task, task.records.longest) and not has_whole_scores(&task.batch):
        task.planes_at = reserve(&used, 2 * POINTS * PLANE * sizeof(double))
        task.point_sums_at = reserve(&used, reach // FILTER_LAGS * FILTER_SUMS * sizeof(double))
    for_each_record(multiply_profile, &task, &task.records, used)
