"""Byte scans for the readers. Each stops at what it cannot read; Python then names the cause."""

include "letters.pxi"
include "scan/fasta.pxi"
include "scan/numbers.pxi"
include "scan/columns.pxi"
include "scan/cells.pxi"
include "scan/states.pxi"


def scan_numbers(const uint8_t[::1] text not None):
    values = np.empty(text.shape[0])
    cdef double[::1] out = values
    cdef const uint8_t* at = &text[0]
    cdef const uint8_t* end = at + text.shape[0]
    cdef const uint8_t* after
    cdef Py_ssize_t count = 0
    with nogil:
        while at < end:
            if at[0] in b" \t\r\n,":
                at += 1
                continue
            after = read_cost(at, end, &out[count])
            if after == NULL:
                break
            at, count = after, count + 1
    return values[:count], at - &text[0]
