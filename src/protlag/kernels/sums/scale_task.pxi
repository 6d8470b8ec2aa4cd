# What the two ways of multiplying property scales share.

# Uses records.pxi: GEARY, MORAN, Output, PRODUCT, Records, SQUARED_DIFFERENCE
# Uses codes.pxi: Coder, MAX_CODES
# Uses lookups.pxi: PairTable

from libc.math cimport NAN
from libc.stdint cimport INT32_MAX, int8_t, int16_t, int32_t, int64_t, uint8_t

cdef enum:
    MAX_WHOLE_LEVEL = 8191  # 32 products of these fit in 32 bits

cdef struct Scale:
    double levels[MAX_CODES]
    int16_t short_levels[MAX_CODES]
    int8_t byte_levels[MAX_CODES]  # modulo 256
    double zero, unit, top
    Py_ssize_t block  # positions whose products add up within 32 bits; 0 unless levels are whole

cdef struct ScaleTask:
    Records records
    Coder coder
    Scale* scales
    const int64_t* channels
    Py_ssize_t channel_count, lags
    int statistic
    double least  # rounding must not take a mean of squares below zero
    Output out, composition
    Py_ssize_t channel_step, lag_step
    bint averaged, crossed
    const double* by_code  # [group of channels][earlier or later][code][lane], for peptides
    const PairTable* table  # or NULL: the mean of all channels, for each pair of codes
    Py_ssize_t codes_at, masks_at, pairs_at, sums_at, changes_at, values_at
    Py_ssize_t tracks_at[2]

# What is known of one record before any property is looked at
cdef struct Survey:
    const uint8_t* codes
    Py_ssize_t length, known
    Py_ssize_t lags  # those that the length allows
    int32_t* masks  # the places of the length - known masked positions
    int pivot  # the code whose level counts as zero
    int32_t counts[MAX_CODES]
    double weights[MAX_CODES]  # the counts again, up to a whole vector, for sums of tracks


cdef bytearray tabulate_scales(const double[:, ::1] levels, const double[:, ::1] terms):
    cdef bytearray memory = bytearray(levels.shape[0] * sizeof(Scale))
    cdef Scale* scale = <Scale*><char*>memory
    cdef Py_ssize_t index, code
    for index in range(levels.shape[0]):
        scale.zero, scale.unit, scale.top = terms[index, 0], terms[index, 1], terms[index, 2]
        if scale.top <= MAX_WHOLE_LEVEL:
            scale.block = <Py_ssize_t>(INT32_MAX / 32 / max(scale.top * scale.top, 1.0)) * 32
        for code in range(levels.shape[1]):
            scale.levels[code] = levels[index, code]
            if scale.block:
                scale.short_levels[code] = <int16_t>levels[index, code]
                scale.byte_levels[code] = <int8_t>scale.short_levels[code]
        scale += 1
    return memory


cdef inline bint takes_differences(const ScaleTask* task) noexcept nogil:
    return task.statistic == SQUARED_DIFFERENCE or task.statistic == GEARY


cdef inline bint takes_own_mean(const ScaleTask* task) noexcept nogil:
    return task.statistic != PRODUCT and task.statistic != SQUARED_DIFFERENCE


cdef inline double over_variance(
    const ScaleTask* task, Py_ssize_t known, double spread
) noexcept nogil:
    """The factor of Moran's or Geary's mean, given the sum of squares about the record's mean."""
    return (known if task.statistic == MORAN else (known - 1) / 2.0) / spread if spread > 0 else NAN
