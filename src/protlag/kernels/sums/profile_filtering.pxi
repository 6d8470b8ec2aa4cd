# Winograd's minimal filtering along a profile: 8 outer products give 5 lags of 4 rows, not 20.
#
# Four earlier rows are read as a cubic and evaluated at 0, 1, -1, 2, -2, 1/2, -1/2 and infinity;
# the eight later rows that they meet take the transposed interpolation. The sums of the products at
# each point are turned back into lags once, at the end. That divides by 9 and 45, so whole scores,
# which have exact sums, never come this way.

# Uses vectors.pxi: plus_times, Doubles, DOUBLE_LANES
# Uses profile_rows.pxi: COLUMNS, NO_SCALING, Profile
# Uses profile_tiles.pxi: add_outer_products, add_outer_tile

from libc.math cimport fabs, floor

cdef enum:
    POINTS = 8
    FILTER_ROWS = 4
    FILTER_LAGS = 5
    FILTER_STEPS = 32
    PADDED = (COLUMNS + DOUBLE_LANES - 1) // DOUBLE_LANES * DOUBLE_LANES
    PLANE = FILTER_STEPS * PADDED + 8  # one point's steps; the 8 spreads planes over cache sets
    # Columns that would leave a vector half empty are summed the other way round: [EDGE][PADDED]
    EDGE = COLUMNS % DOUBLE_LANES
    BODY = COLUMNS - EDGE
    POINT_SUMS = COLUMNS * BODY + EDGE * PADDED
    FILTER_SUMS = POINTS * POINT_SUMS  # for each group of FILTER_LAGS lags


cdef inline bint suits_filtering(
    const Profile* profile, const double* values, Py_ssize_t count
) noexcept nogil:
    """Whether values are not all whole, and are small enough to spare the last digit or two."""
    cdef Py_ssize_t i, large = 0
    if profile.lookup == NULL and profile.scaling == NO_SCALING:
        for i in range(count):
            large += fabs(values[i]) > 20
    for i in range(0 if large else count):
        if values[i] != floor(values[i]):
            return True
    return False


cdef inline void write_pair(double* out, double even, double odd, double point) noexcept nogil:
    """The values at a point and at its negative."""
    out[0], out[PLANE] = plus_times(even, point, odd), plus_times(even, -point, odd)


cdef inline void evaluate_rows(const double* x, double* out) noexcept nogil:
    cdef double x0, x1, x2, x3
    cdef Py_ssize_t a
    for a in range(PADDED):
        x0, x1, x2, x3 = x[a], x[a + COLUMNS], x[a + 2 * COLUMNS], x[a + 3 * COLUMNS]
        out[a], out[a + 7 * PLANE] = x0, x3
        write_pair(out + a + PLANE, x0 + x2, x1 + x3, 1)
        write_pair(out + a + 3 * PLANE, plus_times(x0, 4, x2), plus_times(x1, 4, x3), 2)
        write_pair(out + a + 5 * PLANE, plus_times(x0, 0.25, x2), plus_times(x1, 0.25, x3), 0.5)


cdef inline void interpolate_point(
    const double* y, double first, double second, double point, double* out
) noexcept nogil:
    cdef double even = plus_times(plus_times(y[6], first, y[2]), second, y[4])
    cdef double odd = plus_times(plus_times(y[5], first, y[1]), second, y[3])
    write_pair(out, even, odd, point)


cdef inline void interpolate_rows(const double* later, double* out) noexcept nogil:
    cdef double y[POINTS]
    cdef Py_ssize_t b, row
    for b in range(PADDED):
        for row in range(POINTS):
            y[row] = later[b + row * COLUMNS]
        out[b] = plus_times(y[0] - y[6], 5.25, y[4] - y[2])
        out[b + 7 * PLANE] = plus_times(y[7] - y[1], 5.25, y[3] - y[5])
        interpolate_point(y, 1, -4.25, 1, out + b + PLANE)
        interpolate_point(y, 0.25, -1.25, 2, out + b + 3 * PLANE)
        interpolate_point(y, 4, -5, 0.5, out + b + 5 * PLANE)


cdef void add_filtered_products(
    const double* x, const double* y, Py_ssize_t rows, Py_ssize_t lags, double* planes, double* sums
) noexcept nogil:
    """Add to the sums at each point. `planes` is scratch space for 2 * POINTS planes."""
    cdef double* later = planes + POINTS * PLANE
    cdef double* x_plane
    cdef double* y_plane
    cdef Py_ssize_t step, lag, point, steps = rows // FILTER_ROWS
    for step in range(steps):
        evaluate_rows(x + step * FILTER_ROWS * COLUMNS, planes + step * PADDED)
    for lag from 0 <= lag < lags by FILTER_LAGS:
        for step in range(steps):
            interpolate_rows(y + (lag + step * FILTER_ROWS) * COLUMNS, later + step * PADDED)
        for point in range(POINTS):
            x_plane, y_plane = planes + point * PLANE, later + point * PLANE
            add_outer_products(
                <Doubles*>x_plane, PADDED, <char*>y_plane, PADDED, steps, BODY, sums, BODY
            )
            if EDGE > 0:
                add_outer_tile(
                    <Doubles*>NULL, <char*>(y_plane + BODY), PADDED, <char*>x_plane, PADDED, steps,
                    EDGE, 3, sums + COLUMNS * BODY, PADDED,
                )
            sums += POINT_SUMS


cdef void add_unfiltered(
    const double* sums, Py_ssize_t lags, double* products, Py_ssize_t stride
) noexcept nogil:
    """Add the lags that the sums at each point stand for to products[a * stride + lag * 20 + b]."""
    cdef double found[FILTER_LAGS][POINT_SUMS]
    cdef double m[POINTS]
    cdef double ones, twos, halves
    cdef double* row
    cdef Py_ssize_t first, lag, cell, a, b, point
    for first from 0 <= first < lags by FILTER_LAGS:
        for cell in range(POINT_SUMS):
            for point in range(POINTS):
                m[point] = sums[point * POINT_SUMS + cell]
            ones, twos = (m[1] + m[2]) * (-2.0 / 9), (m[3] + m[4]) * (1.0 / 90)
            halves = (m[5] + m[6]) * (32.0 / 45)
            found[0][cell] = ones + twos + halves + m[0]
            found[2][cell] = ones + 4 * twos + 0.25 * halves
            found[4][cell] = ones + 16 * twos + 0.0625 * halves + m[7]
            ones, twos = (m[1] - m[2]) * (-2.0 / 9), (m[3] - m[4]) * (1.0 / 90)
            halves = (m[5] - m[6]) * (32.0 / 45)
            found[1][cell] = ones + 2 * twos + 0.5 * halves
            found[3][cell] = ones + 8 * twos + 0.125 * halves
        for lag in range(min(<Py_ssize_t>FILTER_LAGS, lags - first)):
            for a in range(COLUMNS):
                row = products + a * stride + (first + lag) * COLUMNS
                for b in range(BODY):
                    row[b] += found[lag][a * BODY + b]
                for b in range(EDGE):
                    row[BODY + b] += found[lag][COLUMNS * BODY + b * PADDED + a]
        sums += FILTER_SUMS
