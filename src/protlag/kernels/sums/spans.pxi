# The walk through mutants and windows. Each row's sums are those of the row before, changed by the
# terms of a few positions. All are whole numbers below 2^53, so no route to a row changes a bit.

# Uses records.pxi: fill, for_each_record, records_of, reserve, Records

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

# Add `sign` times each term that joins this position to the `before` and `after` others beside it.
ctypedef void (*Toucher)(
    const void* task, double* sums, const uint8_t* position, Py_ssize_t before, Py_ssize_t after,
    double sign
) noexcept nogil
# Write a row from its sums.
ctypedef void (*Finisher)(
    const void* task, const double* sums, const uint8_t* first, Py_ssize_t length, Py_ssize_t row
) noexcept nogil

cdef struct Walk:
    const void* task
    Toucher touch
    Finisher finish
    const uint8_t* track
    Py_ssize_t position_bytes, size, rows, groups, own_at
    const int64_t* starts
    const int64_t* stops
    const int64_t* order
    const int64_t* changes
    const int64_t* places
    const uint8_t* codes
    const double* first_state
    double* last_state

# The sums of positions start:stop of the track
cdef struct Held:
    double* sums
    Py_ssize_t start, stop


cdef inline void touch_end(
    const Walk* walk, const Held* held, Py_ssize_t place, double sign
) noexcept nogil:
    walk.touch(
        walk.task, held.sums, walk.track + place * walk.position_bytes, place - held.start,
        held.stop - 1 - place, sign,
    )


cdef void move_span(const Walk* walk, Held* held, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    cdef Py_ssize_t shared = min(stop, held.stop) - max(start, held.start)
    if 2 * shared <= held.stop - held.start:  # there is more to take away than to keep
        fill(held.sums, walk.size, 0)
        held.start = held.stop = start
    while held.start < start:
        touch_end(walk, held, held.start, -1)
        held.start += 1
    while held.stop > stop:
        touch_end(walk, held, held.stop - 1, -1)
        held.stop -= 1
    while held.start > start:
        held.start -= 1
        touch_end(walk, held, held.start, 1)
    while held.stop < stop:
        held.stop += 1
        touch_end(walk, held, held.stop - 1, 1)


cdef inline void substitute(
    const Walk* walk, const Held* held, uint8_t* own, Py_ssize_t place, uint8_t code
) noexcept nogil:
    cdef Py_ssize_t after = held.stop - held.start - 1 - place
    walk.touch(walk.task, held.sums, own + place, place, after, -1)
    own[place] = code
    walk.touch(walk.task, held.sums, own + place, place, after, 1)


cdef inline void undo_changes(
    const Walk* walk, const Held* held, uint8_t* own, Py_ssize_t row, Py_ssize_t kept
) noexcept nogil:
    cdef Py_ssize_t change, place
    for change in range(walk.changes[row], walk.changes[row + 1]):
        place = walk.places[change]
        if place != kept:
            substitute(walk, held, own, place, walk.track[held.start + place])


cdef void walk_group(const void* context, Py_ssize_t group, char* scratch) noexcept nogil:
    cdef const Walk* walk = <const Walk*>context
    cdef uint8_t* own = <uint8_t*>(scratch + walk.own_at)  # the held codes, with a row's changes
    cdef Held held = Held(
        <double*>scratch, <Py_ssize_t>walk.first_state[0], <Py_ssize_t>walk.first_state[1]
    )
    cdef Py_ssize_t i, row, start, stop, first, end, change, kept, last = -1
    cdef bint moves, copied = False
    memcpy(held.sums, walk.first_state + 2, walk.size * sizeof(double))
    for i in range(walk.rows * group // walk.groups, walk.rows * (group + 1) // walk.groups):
        row = walk.order[i]
        start, stop = walk.starts[row], walk.stops[row]
        first, end = walk.changes[row], walk.changes[row + 1]
        moves = start != held.start or stop != held.stop
        if last >= 0:  # a place that changes again need not change back
            kept = -1 if moves or first == end else walk.places[first]
            undo_changes(walk, &held, own, last, kept)
        if moves:
            move_span(walk, &held, start, stop)
            copied = False
        if first < end and not copied:
            memcpy(own, walk.track + start, stop - start)
            copied = True
        for change in range(first, end):
            substitute(walk, &held, own, walk.places[change], walk.codes[change])
        walk.finish(
            walk.task, held.sums, walk.track + start * walk.position_bytes, stop - start, row
        )
        last = row
    if group == walk.groups - 1 and last >= 0:
        undo_changes(walk, &held, own, last, -1)
        walk.last_state[0], walk.last_state[1] = held.start, held.stop
        memcpy(walk.last_state + 2, held.sums, walk.size * sizeof(double))


cdef int walk_spans(
    Walk* walk, const Records* records, Py_ssize_t positions, spans, bytearray state
) except -1:
    """The caller has set the task, its two functions, the track and the size of the sums."""
    cdef const int64_t[::1] starts = spans.starts, stops = spans.stops, order = spans.order
    cdef const int64_t[::1] changes = spans.changes, places = spans.places
    cdef const uint8_t[::1] codes = spans.codes
    cdef Py_ssize_t row, change, used = 0, longest = 0, rows = records.count
    cdef bint fits = (
        starts.shape[0] == stops.shape[0] == order.shape[0] == changes.shape[0] - 1 == rows
        and changes[0] == 0
        and changes[rows] == places.shape[0] == codes.shape[0]
        and (walk.position_bytes == 1 or not changes[rows])
    )
    with nogil:
        for row in range(rows if fits else 0):
            fits &= 0 <= starts[row] <= stops[row] <= positions and 0 <= order[row] < rows
            fits &= changes[row] <= changes[row + 1] <= changes[rows]
            for change in range(changes[row], changes[row + 1] if fits else changes[row]):
                fits &= 0 <= places[change] < stops[row] - starts[row]
                longest = max(longest, stops[row] - starts[row])
    if not fits:
        raise ValueError("the spans do not fit the data")
    if len(state) != (2 + walk.size) * <Py_ssize_t>sizeof(double):
        state[:] = bytes((2 + walk.size) * sizeof(double))
    cdef bytes first_state = bytes(state)
    walk.first_state, walk.last_state = <const double*><char*>first_state, <double*><char*>state
    walk.starts, walk.stops, walk.order = &starts[0], &stops[0], &order[0]
    walk.changes, walk.places, walk.codes = &changes[0], &places[0], &codes[0]
    cdef Records groups = records[0]
    walk.rows = rows
    walk.groups = groups.count = min(records.threads, rows)
    reserve(&used, walk.size * sizeof(double))
    walk.own_at = reserve(&used, longest)
    return for_each_record(walk_group, walk, &groups, used)


cdef Records rows_of(job) except *:
    return records_of(job, job.offsets[len(job.flags)])
