# The largest moment of a scale in any window.

# Uses sums/records.pxi: for_each_record, output_of, records_of, row_of, Output, Records, SHORT
# Uses letters.pxi: known_part, letters_of, Letters

from libc.math cimport cos, sin, sqrt
from libc.stdint cimport uint8_t

import numpy as np

cdef enum:
    FRESH_SUMS = 256  # windows between two sums from scratch, which keep rounding errors small

cdef struct MomentTask:
    Records records
    Letters letters
    Output out
    double values[256]  # by letter
    const double* turns  # the cosine and the sine of each multiple of the angle
    Py_ssize_t window


cdef void write_moment(const void* context, Py_ssize_t record, char* _scratch) noexcept nogil:
    cdef const MomentTask* task = <const MomentTask*>context
    cdef const double* turns = task.turns
    cdef Py_ssize_t i, length
    cdef const uint8_t* text = known_part(&task.letters, &task.records, record, &length)
    cdef Py_ssize_t window = min(task.window, length), left = length - window + 1
    cdef double x, y, old, new, largest = 0
    if not length:
        task.records.flags[record] |= SHORT
        row_of(&task.out, record)[0] = task.records.missing
        return
    while left > 0:
        x = y = 0
        for i in range(window):
            x += task.values[text[i]] * turns[2 * i]
            y += task.values[text[i]] * turns[2 * i + 1]
        largest = max(largest, x * x + y * y)
        # A later window's sum is only turned by a multiple of the angle, so its length is right.
        for i in range(min(left, FRESH_SUMS) - 1):
            old, new = task.values[text[i]], task.values[text[i + window]]
            x += new * turns[2 * (i + window)] - old * turns[2 * i]
            y += new * turns[2 * (i + window) + 1] - old * turns[2 * i + 1]
            largest = max(largest, x * x + y * y)
        text += FRESH_SUMS
        left -= FRESH_SUMS
    row_of(&task.out, record)[0] = sqrt(largest) / window


def largest_moments(
    job,
    const uint8_t[::1] letters,
    coding,
    const double[::1] scale,
    Py_ssize_t window,
    double angle,
    double[:, :] out,
):
    cdef MomentTask task
    cdef Py_ssize_t i, code
    task.records, task.letters = records_of(job, letters.shape[0]), letters_of(letters, coding)
    if window < 1 or coding.word != 1 or scale.shape[0] != coding.radix:
        raise ValueError("a window holds one or more single letters, each with a value")
    for i in range(256):
        code = task.letters.classes[i]
        task.values[i] = scale[code] if code < scale.shape[0] else 0
    cdef double[:, ::1] turns = np.empty((min(window + FRESH_SUMS, task.records.longest), 2))
    for i in range(turns.shape[0]):
        turns[i, 0], turns[i, 1] = cos(i * angle), sin(i * angle)
    task.out, task.turns, task.window = output_of(out, &task.records, 1), &turns[0, 0], window
    for_each_record(write_moment, &task, &task.records, 0)
