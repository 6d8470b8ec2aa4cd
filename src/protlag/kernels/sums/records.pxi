# The one parallel loop. A kernel is a task (a struct of pointers) and a worker for one record.

# Uses vectors.pxi: prefetch, round_up

from cpython.buffer cimport PyBUF_CONTIG, PyBUF_ND, PyBuffer_Release, PyObject_GetBuffer
from cython.parallel cimport prange, threadid
from libc.stdint cimport int64_t, uint8_t, uintptr_t
from libc.stdlib cimport calloc, free

from . import arguments

cdef uint8_t SHORT = arguments.SHORT
cdef uint8_t UNDEFINED = arguments.UNDEFINED

cdef enum:  # arguments.Statistic, as constants that the compiler can see
    PRODUCT, COVARIANCE, SQUARED_DIFFERENCE, MORAN, GEARY

cdef enum:
    CACHE_LINE = 64
    PAGE = 4096

ctypedef void (*Worker)(const void* task, Py_ssize_t record, char* scratch) noexcept nogil

cdef struct Records:
    const int64_t* offsets
    uint8_t* flags
    Py_ssize_t count, shortest, longest
    double missing
    int threads

# An output of one row for each record. Steps count doubles.
cdef struct Output:
    double* first
    Py_ssize_t row_step, width


cdef void* data_of(array, int flags, Py_ssize_t itemsize, Py_ssize_t* count) except? NULL:
    """A contiguous array's memory. A typed view costs more than a kernel's work on a peptide."""
    cdef Py_buffer buffer
    PyObject_GetBuffer(array, &buffer, flags)
    cdef void* data = buffer.buf
    count[0] = buffer.len // itemsize if buffer.itemsize == itemsize else -1
    PyBuffer_Release(&buffer)
    return data


cdef Records records_of(job, Py_ssize_t positions) except *:
    """The job's records, checked against the size of their data. The job keeps them alive."""
    cdef Py_ssize_t record, length, bounds, count, shortest = positions, longest = 0
    cdef const int64_t* offsets = <int64_t*>data_of(job.offsets, PyBUF_ND, 8, &bounds)
    cdef uint8_t* flags = <uint8_t*>data_of(job.flags, PyBUF_CONTIG, 1, &count)
    if count < 0 or bounds != count + 1 or offsets[0] < 0 or offsets[count] > positions:
        raise ValueError("offsets do not fit the data")
    for record in range(count):
        length = offsets[record + 1] - offsets[record]
        shortest, longest = min(shortest, length), max(longest, length)
    if shortest < 0:
        raise ValueError("offsets must not decrease")
    return Records(offsets, flags, count, shortest, longest, job.missing, job.threads)


cdef Output output_of(double[:, :] out, const Records* records, Py_ssize_t width) except *:
    if out.shape[0] != records.count or out.shape[1] != width:
        raise ValueError(f"out must have shape ({records.count}, {width})")
    if width > 1 and records.count and out.strides[1] != sizeof(double):
        raise ValueError("the rows of out must be contiguous")
    return Output(&out[0, 0], out.strides[0] // <Py_ssize_t>sizeof(double), width)


cdef inline double* row_of(const Output* out, Py_ssize_t record) noexcept nogil:
    return out.first + record * out.row_step


cdef inline void prefetch_doubles(const double* first, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i from 0 <= i < count * <Py_ssize_t>sizeof(double) by CACHE_LINE:
        prefetch(<char*>first + i)


cdef inline Py_ssize_t length_of(const Records* records, Py_ssize_t record) noexcept nogil:
    return records.offsets[record + 1] - records.offsets[record]


cdef inline void fill(double* target, Py_ssize_t count, double value) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        target[i] = value


cdef inline Py_ssize_t reserve(Py_ssize_t* used, Py_ssize_t size) noexcept nogil:
    """The place of `size` more bytes in each thread's scratch space."""
    cdef Py_ssize_t place = used[0]
    used[0] += round_up(size, CACHE_LINE)
    return place


cdef int for_each_record(
    Worker worker, const void* task, const Records* records, Py_ssize_t scratch_bytes
) except -1:
    """Run the worker on each record. Scratch space starts as zeros, and a thread reuses its own."""
    cdef int threads = max(1, min(records.threads, records.count))
    # A page between threads keeps one's prefetcher off another's lines.
    cdef Py_ssize_t share = round_up(scratch_bytes, CACHE_LINE) + (PAGE if threads > 1 else 0)
    cdef void* memory = calloc(share * threads + CACHE_LINE, 1)
    if memory == NULL:
        raise MemoryError(f"no room for {share * threads:,} bytes of scratch space")
    cdef char* scratch = <char*>memory + (-<uintptr_t>memory) % CACHE_LINE
    # Lengths differ a thousandfold, so threads take small chunks of records as they go.
    cdef Py_ssize_t record, count = records.count
    cdef int chunk = 1 + count // (64 * threads)
    with nogil:
        if threads == 1:  # never enters OpenMP, so it is safe in any forked child
            for record in range(count):
                worker(task, record, scratch)
        else:
            for record in prange(count, schedule="dynamic", chunksize=chunk, num_threads=threads):
                worker(task, record, scratch + threadid() * share)
    free(memory)
    return 0
