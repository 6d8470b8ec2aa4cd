# Products of packed profile rows, a tile of sums in registers at a time.
#
# A step is one row of 20 lanes. A lane holds one double, or the scores of two or four positions
# that lie a whole stretch of steps apart, so that a lag is as many steps for each of them.

# Uses vectors.pxi: add_lanes_to, broadcast, clear, lane_bytes, load, multiply_add, prefetch,
#     repeat_double, repeat_int, repeat_quad, Doubles, Pairs, Quads, REGISTERS, Vector, VECTOR_BYTES
# Uses records.pxi: fill, CACHE_LINE
# Uses profile_rows.pxi: load_rows, COLUMNS, Profile

from libc.stdint cimport int8_t, int16_t
from libc.string cimport memcpy, memset

cdef enum:
    TILE_ROWS = 5 * REGISTERS // 16
    WIDE_ROWS = 3 + REGISTERS // 16  # of a tile that is three vectors wide
    PERIOD_STEPS = 4  # this many steps are a whole number of vectors on every build


cdef inline void pack_steps(
    Vector* packed, const Profile* profile, Py_ssize_t start, Py_ssize_t steps, Py_ssize_t reach,
    int8_t* staged
) noexcept nogil:
    """Pack `steps` steps from row `start`, and `reach` more for the lags to look into."""
    cdef Py_ssize_t i, size = (steps + reach) * COLUMNS, apart = steps * COLUMNS
    cdef Py_ssize_t wanted = size + (3 if Vector is Quads else 1) * apart, present
    cdef int8_t* quads = <int8_t*>packed
    cdef int16_t* pairs = <int16_t*>packed
    if profile.small != NULL:  # the rows after these, which may be the next profile's
        for i from 0 <= i < steps * COLUMNS * (1 if Vector is Doubles else 4) by CACHE_LINE:
            prefetch(profile.small + start * COLUMNS + (size if Vector is Doubles else wanted) + i)
    if Vector is Doubles:
        load_rows(profile, start, steps + reach, <double*>packed)
    else:
        present = min(wanted, (profile.length - start) * COLUMNS)
        memcpy(staged, profile.small + start * COLUMNS, present)
        memset(staged + present, 0, wanted - present)
        if Vector is Quads:
            for i in range(size):
                quads[4 * i], quads[4 * i + 1] = staged[i], staged[i + apart]
                quads[4 * i + 2], quads[4 * i + 3] = staged[i + 2 * apart], staged[i + 3 * apart]
        else:
            for i in range(size):
                pairs[2 * i], pairs[2 * i + 1] = staged[i], staged[i + apart]


cdef inline void add_outer_tile(
    Vector* _kind, const char* x, Py_ssize_t x_lanes, const char* y, Py_ssize_t y_lanes,
    Py_ssize_t steps, int rows, int vectors, double* sums, Py_ssize_t stride
) noexcept nogil:
    cdef Py_ssize_t lane = lane_bytes(_kind), lanes = VECTOR_BYTES // lane, _step
    cdef Vector totals[TILE_ROWS][3]
    cdef Vector later[3]
    cdef Vector earlier
    cdef int row, v
    for row in range(rows):
        for v in range(vectors):
            clear(&totals[row][v])
    for _step in range(steps):
        for v in range(vectors):
            load(&later[v], y + v * VECTOR_BYTES)
        for row in range(rows):
            broadcast(&earlier, x + row * lane)
            for v in range(vectors):
                totals[row][v] = multiply_add(totals[row][v], earlier, later[v])
        x += x_lanes * lane
        y += y_lanes * lane
    for row in range(rows):
        for v in range(vectors):
            add_lanes_to(sums + row * stride + v * lanes, totals[row][v])


cdef void add_outer_products(
    Vector* x, Py_ssize_t x_lanes, const char* y, Py_ssize_t y_lanes, Py_ssize_t steps,
    Py_ssize_t width, double* sums, Py_ssize_t stride
) noexcept nogil:
    """sums[a][c] += x[step][a] * y[step][c]. Where steps overlap in y, c runs through the lags."""
    cdef Py_ssize_t lane = lane_bytes(x), lanes = VECTOR_BYTES // lane, column = 0, row
    cdef const char* rows
    cdef const char* later
    cdef double* tile
    cdef bint has_registers = Vector is Doubles or REGISTERS > 16
    while column < width:
        later = y + column * lane
        # A last vector alone would keep too few sums busy.
        if has_registers and 2 * lanes < width - column <= 3 * lanes:
            for row from 0 <= row < COLUMNS by WIDE_ROWS:
                rows, tile = <char*>x + row * lane, sums + row * stride + column
                add_outer_tile(x, rows, x_lanes, later, y_lanes, steps, WIDE_ROWS, 3, tile, stride)
            return
        for row from 0 <= row < COLUMNS by TILE_ROWS:
            rows, tile = <char*>x + row * lane, sums + row * stride + column
            if width - column > lanes:
                add_outer_tile(x, rows, x_lanes, later, y_lanes, steps, TILE_ROWS, 2, tile, stride)
            else:
                add_outer_tile(x, rows, x_lanes, later, y_lanes, steps, TILE_ROWS, 1, tile, stride)
        column += 2 * lanes


cdef void add_column_products(
    Vector* x, const char* y, bint y_moves, Py_ssize_t steps, double* sums
) noexcept nogil:
    """sums[a] += x[step][a] * y[step][a], or times the same vector y at every step."""
    cdef Py_ssize_t lane = lane_bytes(x), lanes = VECTOR_BYTES // lane, i, column
    cdef int v, vectors = 5 if lanes >= 4 else 10  # the fewest that hold whole steps
    cdef Py_ssize_t y_step = VECTOR_BYTES if y_moves else 0
    cdef double spread[PERIOD_STEPS * COLUMNS]
    cdef Vector totals[10]
    cdef Vector later
    for v in range(vectors):
        clear(&totals[v])
    for i in range(steps * COLUMNS // (lanes * vectors)):
        for v in range(vectors):
            load(&later, y + (i * vectors + v) * y_step)
            totals[v] = multiply_add(totals[v], x[i * vectors + v], later)
    fill(spread, vectors * lanes, 0)
    for v in range(vectors):
        add_lanes_to(spread + v * lanes, totals[v])
    for i from 0 <= i < vectors * lanes by COLUMNS:
        for column in range(COLUMNS):
            sums[column] += spread[i + column]


cdef inline void add_column_totals(Vector* x, Py_ssize_t steps, double* totals) noexcept nogil:
    cdef Vector ones
    if Vector is Doubles:
        ones = repeat_double(1)
    elif Vector is Pairs:
        ones = repeat_int(0x00010001)
    else:
        ones = repeat_quad(0x01010101)
    add_column_products(x, <char*>&ones, False, steps, totals)
