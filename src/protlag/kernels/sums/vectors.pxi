# The primitives of vectors.h, behind names that serve every kind of lane.

from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint64_t
from libc.string cimport memcpy

cdef extern from "vectors.h" nogil:
    enum: VECTOR_BYTES, PARTS, REGISTERS, INT_LANES, DOUBLE_LANES, LOOKUP_CODES, QUAD_CAPACITY
    enum: LOOKED_UP_SHORTS
    enum: QUAD_BIAS
    bint FULL_RANGE_QUADS, SHUFFLES_SHORTS
    ctypedef struct Quads:
        pass
    ctypedef struct Pairs:
        pass
    ctypedef struct Doubles:
        pass
    ctypedef struct Tallies:
        pass
    ctypedef struct SignCounts:
        pass
    ctypedef struct ShortTable:
        pass
    ctypedef unsigned long long ByteLanes  # as a number, so that its operators can be written
    void load_vector(void* vector, const void* source)
    void store_doubles(double* target, Doubles values)
    Doubles repeat_double(double value)
    Pairs repeat_int(int32_t value)
    Quads repeat_quad "repeat_int"(int32_t value)
    Pairs add_pairs(Pairs a, Pairs b)
    Doubles add_doubles(Doubles a, Doubles b)
    Doubles subtract_doubles(Doubles a, Doubles b)
    Doubles divide_doubles(Doubles a, Doubles b)
    Doubles multiply_doubles(Doubles a, Doubles b)
    Doubles divide_by_known(Doubles a, Doubles b, Doubles one_over_b)
    double total_lanes(Doubles values)
    Doubles reverse_lanes(Doubles values)
    Doubles first_lanes(Doubles values, Py_ssize_t count)
    void load_columns(const double* first, int step, Doubles* columns)
    Doubles multiply_add_negatives(Doubles total, Doubles a, Doubles b, SignCounts* counts)
    SignCounts no_signs()
    Doubles signs_to_doubles(SignCounts counts)
    Pairs alternate_bytes(Pairs bytes, int odd)
    Pairs interleave_shorts(Pairs a, Pairs b, int half)
    void add_whole_row(int32_t* sums, const int8_t* scores, int8_t floor)
    Pairs rejoin_halves(Pairs low, Pairs high, int which)
    Pairs widen_levels(const void* levels, int size)
    Doubles multiply_add_doubles(Doubles total, Doubles a, Doubles b)
    double plus_times(double total, double a, double b)
    Pairs multiply_add_pairs(Pairs total, Pairs a, Pairs b)
    Quads multiply_add_quads(Quads total, Quads a, Quads b)
    Pairs widen_quads(Quads total)
    Pairs fold_pairs(Pairs a, Pairs b, int level)
    Quads fold_quads "fold_pairs"(Quads a, Quads b, int level)
    Quads add_quad_bias(Quads bytes)
    Doubles fold_doubles(Doubles a, Doubles b, int level)
    Doubles bytes_to_doubles(const int8_t* bytes)
    Doubles half_to_doubles(Pairs values, int half)
    void look_up_bytes(const uint8_t* table, const uint8_t* codes, uint8_t* out)
    ShortTable short_table(const int16_t* entries)
    void look_up_shorts(const ShortTable* table, const uint8_t* codes, int16_t* out)
    Doubles look_up_doubles(const double* table, const uint8_t* codes)
    Tallies no_tallies()
    Tallies tally_matches(Tallies tallies, const uint8_t* codes, uint8_t code)
    uint64_t total_four(const Tallies* tallies)
    ByteLanes repeat_byte(uint8_t value)
    ByteLanes alternate_parts(uint8_t even, uint8_t odd)
    ByteLanes equal_bytes(ByteLanes a, ByteLanes b)
    ByteLanes at_most(ByteLanes bytes, uint8_t most)
    bint all_set(ByteLanes truths)
    void load_places(const uint8_t** starts, const int* widths, ByteLanes* places)
    void store_parts(int8_t** targets, ByteLanes bytes)
    void keep_in_register(...)
    void prefetch(const void* address)
    uint64_t equal_bits(const uint8_t* codes, uint8_t code)
    int place_of_bit(uint64_t bits, uint64_t rank, bint in_byte)
    int lowest_bit(uint64_t bits)
    int count_bits(uint64_t bits)

ctypedef fused Vector:
    Quads
    Pairs
    Doubles


cdef inline Py_ssize_t round_up(Py_ssize_t count, Py_ssize_t multiple) noexcept nogil:
    return (count + multiple - 1) // multiple * multiple


cdef inline Py_ssize_t lane_bytes(Vector* _kind) noexcept nogil:
    return 8 if Vector is Doubles else 4


cdef inline void load(Vector* vector, const void* source) noexcept nogil:
    load_vector(vector, source)


cdef inline void clear(Vector* vector) noexcept nogil:
    if Vector is Doubles:
        vector[0] = repeat_double(0)
    elif Vector is Pairs:
        vector[0] = repeat_int(0)
    else:
        vector[0] = repeat_quad(0)


cdef inline void broadcast(Vector* vector, const void* source) noexcept nogil:
    cdef int32_t lane
    if Vector is Doubles:
        vector[0] = repeat_double((<const double*>source)[0])
    else:
        memcpy(&lane, source, 4)
        if Vector is Pairs:
            vector[0] = repeat_int(lane)
        else:
            vector[0] = repeat_quad(lane)


cdef inline Vector multiply_add(Vector total, Vector a, Vector b) noexcept nogil:
    if Vector is Doubles:
        return multiply_add_doubles(total, a, b)
    elif Vector is Pairs:
        return multiply_add_pairs(total, a, b)
    else:
        return multiply_add_quads(total, a, b)


cdef inline void add_doubles_to(double* sums, Doubles values) noexcept nogil:
    cdef Doubles earlier
    load(&earlier, sums)
    store_doubles(sums, add_doubles(earlier, values))


cdef inline Doubles lanes_as_doubles(Vector total, int half) noexcept nogil:
    """A double holds any of our integer sums exactly. Integers make two halves."""
    if Vector is Doubles:
        return total
    elif Vector is Pairs:
        return half_to_doubles(total, half)
    else:
        return half_to_doubles(widen_quads(total), half)


cdef inline void add_lanes_to(double* sums, Vector total) noexcept nogil:
    cdef int half
    for half in range(1 if Vector is Doubles else 2):
        add_doubles_to(sums + half * DOUBLE_LANES, lanes_as_doubles(total, half))


cdef inline void store_lanes(double* sums, Vector total) noexcept nogil:
    cdef int half
    for half in range(1 if Vector is Doubles else 2):
        store_doubles(sums + half * DOUBLE_LANES, lanes_as_doubles(total, half))
