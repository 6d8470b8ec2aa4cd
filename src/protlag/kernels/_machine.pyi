HAS_AVX2: bool
HAS_AVX512: bool
HAS_NEON: bool  # with its dot products
HAS_OPENMP: bool

def openmp_limit() -> int:
    """OpenMP's own thread count, which follows OMP_NUM_THREADS and threadpoolctl."""

def binds_threads() -> bool: ...
def release_threads() -> bool:
    """End this thread's OpenMP team, and say whether that worked."""

def reuse_freed_memory() -> None:
    """Have the C library keep freed buffers of a few megabytes for the next chunk."""
