# Squared differences between means of a profile's columns, with vectors along the profile.

# Uses vectors.pxi: add_doubles, divide_doubles, first_lanes, fold_doubles, load, load_columns,
#     multiply_add_doubles, multiply_doubles, repeat_double, round_up, store_doubles,
#     subtract_doubles, Doubles, DOUBLE_LANES
# Uses records.pxi: fill, for_each_record, output_of, records_of, row_of, Output, Records, SHORT
# Uses profile_rows.pxi: load_rows, profiles_of, profile_of, COLUMNS, Profile

from libc.string cimport memset

from . import arguments

cdef enum:
    TRACK_ROWS = 56
    TRACK = TRACK_ROWS + 8  # with the rows that a lag looks into
    GROUPS = 10
    GROUP_SUMS = GROUPS * (GROUPS + 2)

cdef struct ColumnTask:
    Records records
    Profile batch
    Output out
    Py_ssize_t members[COLUMNS]  # the columns, group by group
    Py_ssize_t bounds[GROUPS + 1]
    double weights[GROUPS]


cdef inline Py_ssize_t load_tracks(
    const Profile* profile, Py_ssize_t start, double* tracks
) noexcept nogil:
    """Write each column's track from row `start`, and return how many of its rows have values."""
    cdef double rows[TRACK * COLUMNS]
    cdef Doubles columns[4]
    cdef Py_ssize_t i, first, column
    cdef Py_ssize_t count = min(round_up(profile.length - start, DOUBLE_LANES), <Py_ssize_t>TRACK)
    load_rows(profile, start, count, rows)
    for i from 0 <= i < count by DOUBLE_LANES:
        for first from 0 <= first < COLUMNS by 4:
            load_columns(rows + i * COLUMNS + first, COLUMNS, columns)
            for column in range(4):
                store_doubles(tracks + (first + column) * TRACK + i, columns[column])
    return count


cdef inline void add_distances(
    const double* one, const double* ten, Py_ssize_t count, Doubles* sums
) noexcept nogil:
    """Add the squared differences between `count` rows of one track and of each of ten."""
    cdef Doubles totals[GROUPS]
    cdef Doubles x, y
    cdef Py_ssize_t i, whole = count & -DOUBLE_LANES
    cdef int track
    for track in range(GROUPS):
        load(&totals[track], sums + track)
    for i from 0 <= i < whole by DOUBLE_LANES:
        load(&x, one + i)
        for track in range(GROUPS):
            load(&y, ten + track * TRACK + i)
            y = subtract_doubles(x, y)
            totals[track] = multiply_add_doubles(totals[track], y, y)
    load(&x, one + whole)
    for track in range(GROUPS):
        load(&y, ten + track * TRACK + whole)
        y = first_lanes(subtract_doubles(x, y), count - whole)
        store_doubles(<double*>(sums + track), multiply_add_doubles(totals[track], y, y))


cdef inline void total_each(Doubles* vectors, Py_ssize_t count, double* totals) noexcept nogil:
    """The sum of the lanes of each vector. The count is a multiple of eight."""
    cdef Doubles some[DOUBLE_LANES]
    cdef Py_ssize_t first, i
    cdef int level
    for first from 0 <= first < count by DOUBLE_LANES:
        for i in range(DOUBLE_LANES):
            some[i] = vectors[first + i]
        for level in range(3):
            for i in range(DOUBLE_LANES >> (level + 1)):
                some[i] = fold_doubles(some[2 * i], some[2 * i + 1], level)
        store_doubles(totals + first, some[0])


cdef void mean_differences_in(const void* context, Py_ssize_t record, char* scratch) noexcept nogil:
    """The mean over a of (x[a] - y)^2 is the variance of x, plus (the mean of x - y)^2."""
    cdef const ColumnTask* task = <const ColumnTask*>context
    cdef Profile profile = profile_of(&task.batch, &task.records, record)
    cdef double* tracks = <double*>scratch
    cdef double* means = tracks + COLUMNS * TRACK
    cdef double* row = row_of(&task.out, record)
    cdef Doubles sums[2 * COLUMNS]
    cdef double totals[2 * COLUMNS]
    cdef Doubles parts[4]
    cdef Doubles values
    cdef Py_ssize_t start, i, column, part, count, pairs = profile.length - 2
    cdef double spread = 0
    if pairs <= 0:
        task.records.flags[record] |= SHORT
        fill(row, COLUMNS, task.records.missing)
        return
    for i in range(2 * COLUMNS):
        sums[i] = repeat_double(0)
    for start from 0 <= start < pairs by TRACK_ROWS:
        count = load_tracks(&profile, start, tracks)
        for i from 0 <= i < count by DOUBLE_LANES:
            for column in range(4):  # several sums, so that one need not wait for another
                load(&parts[column], tracks + column * TRACK + i)
            for column from 4 <= column < COLUMNS by 4:
                for part in range(4):
                    load(&values, tracks + (column + part) * TRACK + i)
                    parts[part] = add_doubles(parts[part], values)
            values = add_doubles(add_doubles(parts[0], parts[1]), add_doubles(parts[2], parts[3]))
            store_doubles(means + i, divide_doubles(values, repeat_double(COLUMNS)))
        count = min(pairs - start, <Py_ssize_t>TRACK_ROWS)
        for column from 0 <= column < COLUMNS by GROUPS:
            add_distances(means, tracks + column * TRACK + 2, count, sums + column)
            add_distances(means, tracks + column * TRACK, count, sums + COLUMNS + column)
    total_each(sums, 2 * COLUMNS, totals)
    for column in range(COLUMNS):
        spread += totals[COLUMNS + column]
    for column in range(COLUMNS):
        row[column] = (totals[column] + spread / COLUMNS) / (4 * pairs)


cdef void group_differences_in(
    const void* context, Py_ssize_t record, char* scratch
) noexcept nogil:
    cdef const ColumnTask* task = <const ColumnTask*>context
    cdef Profile profile = profile_of(&task.batch, &task.records, record)
    cdef double* tracks = <double*>scratch
    cdef double* reduced = tracks + COLUMNS * TRACK  # six times each mean, then a track of zeros
    cdef double* row = row_of(&task.out, record)
    cdef Doubles sums[GROUP_SUMS]  # differences [later][earlier], squares, totals
    cdef double totals[GROUP_SUMS]
    cdef Doubles* group_totals = &sums[GROUP_SUMS - GROUPS]
    cdef Doubles mean, values
    cdef Py_ssize_t start, i, first, end, member, group, count, length = profile.length
    cdef double variance, missing = task.records.missing
    for i in range(GROUP_SUMS):
        sums[i] = repeat_double(0)
    for start from 0 <= start < length by TRACK_ROWS:
        count = load_tracks(&profile, start, tracks)
        for group in range(GROUPS):
            first, end = task.bounds[group], task.bounds[group + 1]
            for i from 0 <= i < count by DOUBLE_LANES:
                load(&mean, tracks + task.members[first] * TRACK + i)
                for member in range(first + 1, end):
                    load(&values, tracks + task.members[member] * TRACK + i)
                    mean = add_doubles(mean, values)
                mean = multiply_doubles(mean, repeat_double(task.weights[group]))
                store_doubles(reduced + group * TRACK + i, mean)
                if i < TRACK_ROWS:
                    group_totals[group] = add_doubles(group_totals[group], mean)
        count = min(length - start, <Py_ssize_t>TRACK_ROWS)
        add_distances(reduced + GROUPS * TRACK, reduced, count, sums + GROUPS * GROUPS)
        count = min(length - start - 1, count)
        for group in range(GROUPS):
            add_distances(reduced + group * TRACK + 1, reduced, count, sums + group * GROUPS)
    total_each(sums, GROUP_SUMS, totals)
    for group in range(GROUPS):
        for i in range(GROUPS):
            row[group * GROUPS + i] = totals[i * GROUPS + group] / (72.0 * (length - 1))
    for group in range(GROUPS * GROUPS, GROUPS * (GROUPS + 1)):
        variance = length * totals[group] - totals[group + GROUPS] * totals[group + GROUPS]
        row[group] = (0 if variance < 0 else variance) / (36.0 * length * length)
    if length < 2:
        task.records.flags[record] |= SHORT
        fill(row, GROUPS * (GROUPS + (length == 0)), missing)


cdef ColumnTask column_task(job, scores, double[:, :] out, Py_ssize_t width) except *:
    cdef ColumnTask task
    memset(&task, 0, sizeof(task))
    task.batch = profiles_of(scores, None, arguments.Scaling.NONE)
    task.records = records_of(job, task.batch.length)
    task.out = output_of(out, &task.records, width)
    return task


def mean_differences(job, scores, double[:, :] out):
    cdef ColumnTask task = column_task(job, scores, out, COLUMNS)
    for_each_record(mean_differences_in, &task, &task.records, (COLUMNS + 2) * TRACK * 8)


def group_differences(job, scores, groups, double[:, :] out):
    cdef ColumnTask task = column_task(job, scores, out, GROUPS * (GROUPS + 1))
    if len(groups) != COLUMNS or set(groups) != set(range(GROUPS)):
        raise ValueError("each of 20 columns needs one of 10 groups")
    cdef Py_ssize_t group, column, place = 0
    for group in range(GROUPS):
        for column in range(COLUMNS):
            if groups[column] == group:
                task.members[place], place = column, place + 1
        task.bounds[group + 1], task.weights[group] = place, 6.0 / (place - task.bounds[group])
    for_each_record(group_differences_in, &task, &task.records, (COLUMNS + GROUPS + 1) * TRACK * 8)
