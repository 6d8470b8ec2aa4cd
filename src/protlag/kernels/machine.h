/* What this CPU can run, and the OpenMP calls, stubbed where there is no OpenMP. */
#if defined(__x86_64__)
/* Not every runtime looks at the CPU by itself when a library loads. */
#define HAS(feature) (__builtin_cpu_init(), __builtin_cpu_supports(feature))
#else
#define HAS(feature) 0
#endif

#define CPU_HAS_AVX2 (HAS("avx2") && HAS("fma") && HAS("popcnt"))
#define CPU_HAS_AVX512                                                                         \
    (CPU_HAS_AVX2 && HAS("avx512f") && HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vl") && \
     HAS("avx512vbmi") && HAS("avx512vnni"))

/* The neon build needs the dot products of Armv8.2, which every Apple CPU for the Mac has. */
#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#define CPU_HAS_NEON (getauxval(AT_HWCAP) >> 20 & 1) /* HWCAP_ASIMDDP, which old headers lack */
#elif defined(__aarch64__) && defined(__APPLE__)
#define CPU_HAS_NEON 1
#else
#define CPU_HAS_NEON 0
#endif

#if defined(_OPENMP)
#include <omp.h>
#define BUILT_WITH_OPENMP 1
#define OPENMP_BINDS_THREADS (omp_get_proc_bind() != omp_proc_bind_false)

/* Weak, because runtimes before OpenMP 5.0 lack it; the label avoids a clash with omp.h. */
extern int pause_openmp(int kind) __asm__("omp_pause_resource_all") __attribute__((weak));

static inline int release_openmp_threads(void) {
#if defined(__ELF__) && !defined(KMP_VERSION_MAJOR)
    return pause_openmp && pause_openmp(1 /* soft */) == 0;
#else
    return 1; /* LLVM's runtime survives a fork */
#endif
}
#else
#define BUILT_WITH_OPENMP 0
#define OPENMP_BINDS_THREADS 0
#define omp_get_max_threads() 1
#define release_openmp_threads() 1
#endif

/* glibc hands large buffers back to the system, which must then clear their pages again. */
#ifdef __GLIBC__
#include <malloc.h>
#define keep_buffers() (mallopt(M_MMAP_THRESHOLD, 32 << 20), mallopt(M_TRIM_THRESHOLD, 64 << 20))
#else
#define keep_buffers()
#endif
