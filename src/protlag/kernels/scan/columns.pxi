# Residue frequencies in the columns of an alignment.

from libc.stdint cimport uint8_t


def count_columns(const uint8_t[:, ::1] codes not None):
    cdef Py_ssize_t row, column
    sums = np.zeros((codes.shape[1], 21))
    cdef double[:, ::1] counts = sums
    with nogil:
        for row in range(codes.shape[0]):
            for column in range(codes.shape[1]):
                counts[column, min(codes[row, column], 20)] += 1
    return sums


def weigh_columns(const uint8_t[:, ::1] codes not None, const double[:, ::1] counts not None):
    cdef Py_ssize_t row, column, code, length = codes.shape[1]
    if counts.shape[0] != length or counts.shape[1] != 21:
        raise ValueError("each column has 21 counts")
    sums = np.zeros((length, 21))
    cdef double[:, ::1] weighted = sums, shares = np.zeros((length, 21))
    cdef double weight, other_half
    cdef int kinds
    with nogil:
        for column in range(length):
            kinds = 0
            for code in range(20):
                kinds += counts[column, code] > 0
            for code in range(20):
                if counts[column, code] > 0:
                    shares[column, code] = 1 / (kinds * counts[column, code])
        for row in range(codes.shape[0]):
            weight = other_half = 0  # two sums, so that one need not wait for the other
            for column in range(0, length - 1, 2):
                weight += shares[column, min(codes[row, column], 20)]
                other_half += shares[column + 1, min(codes[row, column + 1], 20)]
            if length % 2:
                weight += shares[length - 1, min(codes[row, length - 1], 20)]
            weight += other_half
            for column in range(length):
                weighted[column, min(codes[row, column], 20)] += weight
    return sums[:, :20]
