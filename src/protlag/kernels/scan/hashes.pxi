# A set of hashes, by linear probing. Zero marks an empty slot.

from libc.stdint cimport int64_t, uint8_t


def hash_each(list items not None):
    hashes = np.empty(len(items), np.int64)
    cdef int64_t[::1] out = hashes
    cdef Py_ssize_t index
    for index in range(out.shape[0]):
        out[index] = hash(items[index])
    return hashes


def find_repeats(const int64_t[::1] hashes not None, int64_t[::1] slots not None, bint add):
    repeated = np.zeros(hashes.shape[0], np.uint8)
    cdef uint8_t[::1] out = repeated
    cdef Py_ssize_t index, _probe, slot, mask = slots.shape[0] - 1
    cdef int64_t key
    with nogil:
        for index in range(hashes.shape[0]):
            key = hashes[index] or 1
            slot = key & mask
            for _probe in range(slots.shape[0]):
                if slots[slot] == key:
                    out[index] = True
                    break
                if slots[slot] == 0:
                    slots[slot] = key if add else 0
                    break
                slot = (slot + 1) & mask
    return repeated.view(bool)
