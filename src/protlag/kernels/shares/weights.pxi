# A model's weights, and where the shares go.

# Uses sums/vectors.pxi: load, Doubles
# Uses sums/records.pxi: Records

cdef struct Weights:
    const double* first
    Py_ssize_t row_step  # 0 where all records have the same


cdef Weights weights_of(
    const double[:, :] given, const Records* records, Py_ssize_t width
) except *:
    cdef Py_ssize_t rows = given.shape[0], size = sizeof(double)
    if given.shape[1] != width or (rows != 1 and rows != records.count):
        raise ValueError(f"weights must have 1 or {records.count} rows of {width}")
    if width > 1 and rows and given.strides[1] != size:
        raise ValueError("the rows of weights must be contiguous")
    return Weights(&given[0, 0], given.strides[0] // size if rows > 1 else 0)


cdef inline const double* weights_for(const Weights* weights, Py_ssize_t record) noexcept nogil:
    return weights.first + record * weights.row_step


cdef double* shares_of(double[::1] out, Py_ssize_t positions) except? NULL:
    if out.shape[0] != positions:
        raise ValueError("out needs one value for each position")
    return &out[0]


cdef inline void add_scaled(
    double* shares, const double* terms, Py_ssize_t count, double factor
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        shares[i] += factor * terms[i]


cdef inline Doubles doubles_at(const double* source) noexcept nogil:
    cdef Doubles values
    load(&values, source)
    return values
