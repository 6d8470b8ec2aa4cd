"""Look at and read many small files, with one release of the GIL for all of them."""

from libc.errno cimport EINTR, errno
from libc.stdint cimport int64_t, uint8_t

import numpy as np

cdef extern from "Python.h":
    bytes PyUnicode_EncodeFSDefault(object path)

cdef extern from "files.h" nogil:
    ctypedef struct Status:
        int64_t size, modified, device, inode

    void find_status(const char* path, Status* status)
    int open_to_read(const char* path)
    Py_ssize_t read(int file, void* out, size_t size)
    int close(int file)

STATUS = np.dtype([(name, np.int64) for name in ("size", "modified", "device", "inode")])


cdef bytes join_paths(list paths):
    return b"\0".join([PyUnicode_EncodeFSDefault(path) for path in paths])


cdef inline const char* next_path(const char* path) noexcept nogil:
    while path[0]:
        path += 1
    return path + 1


def stat_files(list paths not None):
    cdef bytes joined = join_paths(paths)
    cdef const char* path = joined
    table = np.zeros(len(paths), STATUS)
    cdef Status[::1] out = table
    cdef Py_ssize_t index
    with nogil:
        for index in range(out.shape[0]):
            find_status(path, &out[index])
            path = next_path(path)
    return table


cdef bint read_file(const char* path, uint8_t* out, Py_ssize_t size) noexcept nogil:
    """It asks for a byte too many, so that one call also shows that the file ends there."""
    cdef int file = open_to_read(path)
    cdef Py_ssize_t done = 0, count = 1
    if file < 0:
        return False
    while count > 0 or (count < 0 and errno == EINTR):
        count = read(file, out + done, size + 1 - done)
        done += max(count, 0)
        if done >= size:
            break
    close(file)
    return done == size and count >= 0


def read_files(list paths not None, const int64_t[::1] offsets not None, uint8_t[::1] out not None):
    if offsets.shape[0] != len(paths) + 1 or out.shape[0] <= offsets[len(paths)]:
        raise ValueError("out needs room for every file, and one byte more")
    cdef bytes joined = join_paths(paths)
    cdef const char* path = joined
    were_read = np.empty(len(paths), np.uint8)
    cdef uint8_t[::1] results = were_read
    cdef Py_ssize_t i
    with nogil:
        for i in range(results.shape[0]):
            results[i] = read_file(path, &out[offsets[i]], offsets[i + 1] - offsets[i])
            path = next_path(path)
    return were_read.view(bool)
