"""CPU features and OpenMP state. Built for any CPU, so it is safe to ask before the rest load."""

cdef extern from "machine.h" nogil:
    bint CPU_HAS_AVX2, CPU_HAS_AVX512, CPU_HAS_NEON, BUILT_WITH_OPENMP, OPENMP_BINDS_THREADS
    int omp_get_max_threads()
    bint release_openmp_threads()
    void keep_buffers()

HAS_AVX2 = CPU_HAS_AVX2
HAS_AVX512 = CPU_HAS_AVX512
HAS_NEON = CPU_HAS_NEON
HAS_OPENMP = BUILT_WITH_OPENMP


def openmp_limit():
    return omp_get_max_threads()


def binds_threads():
    return OPENMP_BINDS_THREADS


def release_threads():
    return release_openmp_threads()


def reuse_freed_memory():
    keep_buffers()
