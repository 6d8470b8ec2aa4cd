# Residue frequencies in the columns of an alignment.

from libc.stdint cimport uint8_t


def weigh_columns(const uint8_t[:, ::1] codes not None):
    cdef Py_ssize_t row, column, code, length = codes.shape[1]
    sums = np.zeros((length, 21))
    cdef double[:, ::1] weighted = sums, shares = np.zeros((length, 21))
    cdef double weight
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
            weight = 0
            for column in range(length):
                weight += shares[column, min(codes[row, column], 20)]
            for column in range(length):
                weighted[column, min(codes[row, column], 20)] += weight
    return sums[:, :20]
