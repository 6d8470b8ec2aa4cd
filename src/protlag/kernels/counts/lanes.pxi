# Arithmetic on vectors of doubles, and rows of counts over one divisor.

# Uses sums/vectors.pxi: load_vector, DOUBLE_LANES

from libc.stdint cimport int32_t, uint8_t, uint16_t

cdef extern from "lanes.h" nogil:
    ctypedef double Lanes "Doubles"  # as a number, so that its operators can be written
    Lanes counts_to_doubles(const void* counts, int size)
    Lanes if_positive(Lanes test, Lanes yes, Lanes no)
    Lanes repeat "repeat_double"(double value)
    Lanes plus_product "multiply_add_doubles"(Lanes total, Lanes a, Lanes b)
    Lanes quotient "divide_by_known"(Lanes a, Lanes b, Lanes one_over_b)
    Lanes look_up_lanes "look_up_doubles"(const double* table, const uint8_t* codes)
    double lane_total "total_lanes"(Lanes values)
    void store_wide "store_doubles"(double* target, Lanes values)
    void store_floats(float* target, Lanes values)

ctypedef fused Count:
    uint8_t
    uint16_t
    int32_t

ctypedef fused Real:
    float
    double


cdef inline Lanes lanes_at(const double* source) noexcept nogil:
    cdef Lanes values
    load_vector(&values, source)
    return values


cdef inline void store_reals(Real* target, Lanes values) noexcept nogil:
    if Real is float:
        store_floats(target, values)
    else:
        store_wide(target, values)


cdef inline void write_quotients(
    Count* counts, Py_ssize_t width, double divisor, Real* row
) noexcept nogil:
    """With the bits that dividing gives. The last vector overlaps the one before it."""
    cdef Lanes over = repeat(divisor), inverse = repeat(1 / divisor)
    cdef Py_ssize_t i, last = width - DOUBLE_LANES
    if last < 0:
        for i in range(width):
            row[i] = <Real>(counts[i] / divisor)
        return
    for i from 0 <= i < last by DOUBLE_LANES:
        store_reals(row + i, quotient(counts_to_doubles(counts + i, sizeof(Count)), over, inverse))
    counts, row = counts + last, row + last
    store_reals(row, quotient(counts_to_doubles(counts, sizeof(Count)), over, inverse))
