/* More primitives for vectors of doubles, which the kernels of counts and properties use. */

/* A vector of counts, each of `size` 1, 2 or 4 bytes in memory. */
PRIMITIVE Doubles counts_to_doubles(const void *counts, int size) {
#if VECTOR_BYTES == 64
    if (size == 1) return _mm512_cvtepi64_pd(_mm512_cvtepu8_epi64(_mm_loadl_epi64(counts)));
    if (size == 2) return _mm512_cvtepi64_pd(_mm512_cvtepu16_epi64(_mm_loadu_si128(counts)));
    return _mm512_cvtepi32_pd(_mm256_loadu_si256(counts));
#elif VECTOR_BYTES == 32
    int32_t four;
    memcpy(&four, counts, 4);
    if (size == 1) return _mm256_cvtepi32_pd(_mm_cvtepu8_epi32(_mm_cvtsi32_si128(four)));
    if (size == 2) return _mm256_cvtepi32_pd(_mm_cvtepu16_epi32(_mm_loadl_epi64(counts)));
    return _mm256_cvtepi32_pd(_mm_loadu_si128(counts));
#else
    if (size == 1) return (Doubles){((uint8_t *)counts)[0], ((uint8_t *)counts)[1]};
    if (size == 2) return (Doubles){((uint16_t *)counts)[0], ((uint16_t *)counts)[1]};
    return (Doubles){((int32_t *)counts)[0], ((int32_t *)counts)[1]};
#endif
}

PRIMITIVE void store_floats(float *target, Doubles values) {
    typedef float Floats __attribute__((vector_size(VECTOR_BYTES / 2), aligned(1), may_alias));
    *(Floats *)target = __builtin_convertvector(values, Floats);
}

/* `yes` in the lanes where `test` is above zero, and `no` in the others. */
PRIMITIVE Doubles if_positive(Doubles test, Doubles yes, Doubles no) {
    typedef VECTOR(int64_t) Bits;
    Bits chosen = (Bits)(test > 0);
    return (Doubles)((chosen & (Bits)yes) | (~chosen & (Bits)no));
}
