/* PSI-BLAST's 20 scores and 20 percentages with AVX2. Scores take the low half of each vector and
   percentages the high half. Fields are transposed, so that a vector holds one place of 16. */
#include <stdint.h>

#if defined(__x86_64__)
#include <immintrin.h>
#define CAN_READ_VECTORS __builtin_cpu_supports("avx2")
#define AVX2 __attribute__((target("avx2"))) static inline
/* Four fields, place by place. A field of three gets a first place of 0. */
#define BY_PLACE_4 0x0C080400, 0x0D090501, 0x0E0A0602, 0x0F0B0703
#define BY_PLACE_3 -1, 0x09060300, 0x0A070401, 0x0B080502
#define TIMES_TEN 0x1E140A00, 0x463C3228, 0x5A50, 0
#define HALVES(low, high) _mm256_setr_m128i(_mm_set1_epi8(low), _mm_set1_epi8(high))
#define EQUAL _mm256_cmpeq_epi8
#define AT_MOST(bytes, most) EQUAL(_mm256_min_epu8(bytes, HALVES(most, most)), bytes)

/* A score is from -99 to 99 and a percentage from 0 to 100, each with blanks in front. */
AVX2 __m256i read_sixteen(const __m256i *fours, __m256i margin, __m256i *good) {
    __m256i a = _mm256_unpacklo_epi32(fours[0], fours[1]);
    __m256i b = _mm256_unpacklo_epi32(fours[2], fours[3]);
    __m256i c = _mm256_unpackhi_epi32(fours[0], fours[1]);
    __m256i d = _mm256_unpackhi_epi32(fours[2], fours[3]);
    __m256i first = _mm256_unpacklo_epi64(a, b), second = _mm256_unpackhi_epi64(a, b);
    __m256i third = _mm256_unpacklo_epi64(c, d), last = _mm256_unpackhi_epi64(c, d);
    __m256i tens = third ^ HALVES('0', '0'), units = last ^ HALVES('0', '0');
    __m256i has_tens = AT_MOST(tens, 9), is_long = EQUAL(second, HALVES('-', '1'));
    __m256i minus = EQUAL(third, HALVES('-', ' ')), blank = HALVES(' ', ' ');
    __m256i is_short = EQUAL(second, blank) & (has_tens | minus | EQUAL(third, blank));
    tens = _mm256_shuffle_epi8(_mm256_setr_epi32(TIMES_TEN, TIMES_TEN), tens) & has_tens;
    __m256i size = _mm256_add_epi8(_mm256_add_epi8(units, tens), is_long & HALVES(0, 100));
    *good &= EQUAL(first, margin) & (is_short | (is_long & has_tens));
    *good &= AT_MOST(units, 9) & AT_MOST(size, 100);
    __m256i negative = (minus | is_long) & HALVES(-1, 0);
    return _mm256_sub_epi8(size ^ negative, negative);
}

AVX2 int read_vectors(const uint8_t *text, int width, int8_t *scores, int8_t *percentages) {
    __m256i order = _mm256_setr_epi32(BY_PLACE_4, BY_PLACE_4), margin = HALVES(' ', ' ');
    if (width == 3) order = _mm256_setr_epi32(BY_PLACE_3, BY_PLACE_4), margin = HALVES(0, ' ');
    __m256i fours[5], good = HALVES(-1, -1);
    for (int part = 0; part < 5; part++) {
        const uint8_t *low = text + 4 * width * part, *high = text + 20 * width + 1 + 16 * part;
        __m256i bytes = _mm256_loadu2_m128i((const __m128i *)high, (const __m128i *)low);
        fours[part] = _mm256_shuffle_epi8(bytes, order);
    }
    for (int part = 0; part < 2; part++) { /* fields 0 to 15, then 4 to 19 */
        __m128i *low = (__m128i *)(scores + 4 * part), *high = (__m128i *)(percentages + 4 * part);
        _mm256_storeu2_m128i(high, low, read_sixteen(fours + part, margin, &good));
    }
    return _mm256_movemask_epi8(good) == -1;
}
#else
#define CAN_READ_VECTORS 0
#define read_vectors(text, width, scores, percentages) 0
#endif
