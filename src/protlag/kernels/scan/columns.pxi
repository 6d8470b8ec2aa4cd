# Residue frequencies in the columns of an alignment.

from libc.stdint cimport uint8_t


def weigh_columns(const uint8_t[:, ::1] codes not None):
    cdef Py_ssize_t row, column, code, length = codes.shape[1]
    sums = np.zeros((length, 21))
    cdef double[:, ::1] weighted = sums, shares = np.zeros((length, 21))
    cdef double weight, other_half
    cdef int kinds
    with nogil:
        for row in range(codes.shape[0]):
            for column in range(length):
                shares[column, min(codes[row, column], 20)] += 1
        for column in range(length):
            kinds = 0
            for code in range(20):
                kinds += shares[column, code] > 0
            for code in range(20):
                if shares[column, code] > 0:
                    shares[column, code] = 1 / (kinds * shares[column, code])
            shares[column, 20] = 0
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
