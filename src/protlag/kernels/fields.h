/* PSI-BLAST's 20 scores and 20 percentages with AVX2. Scores take the low half of each vector and
   percentages the high half, with one right-aligned field in each 32-bit lane. */
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#define CAN_READ_VECTORS __builtin_cpu_supports("avx2")
#define IN_ORDER 0x03020100, 0x07060504, 0x0B0A0908, 0x0F0E0D0C
#define THREE_TO_FOUR 0x02010080, 0x05040380, 0x08070680, 0x0B0A0980
#define HALVES(low, high) _mm256_setr_epi32(low, low, low, low, high, high, high, high)

__attribute__((target("avx2"))) static int read_vectors(
    const uint8_t *text, int width, int8_t *scores, int8_t *percentages) {
    const __m256i as_is = _mm256_setr_epi32(IN_ORDER, IN_ORDER);
    const __m256i widened = _mm256_setr_epi32(THREE_TO_FOUR, IN_ORDER);
    const __m256i spread = width == 3 ? widened : as_is;
    /* A digit at the start of a field would continue the field before. */
    const __m256i may_be_digit = width == 3 ? HALVES(-65536, -256) : HALVES(-256, -256);
    __m256i values[5], good = _mm256_set1_epi8(-1), largest = _mm256_setzero_si256();
    for (int part = 0; part < 5; part++) {
        const uint8_t *low = text + 4 * width * part, *high = text + 20 * width + 1 + 16 * part;
        __m256i bytes = _mm256_loadu2_m128i((const __m128i *)high, (const __m128i *)low);
        /* After this a blank is 0, as is the byte that widens a field of 3. */
        bytes = _mm256_shuffle_epi8(bytes ^ _mm256_set1_epi8(' '), spread);
        __m256i digits = bytes ^ _mm256_set1_epi8('0' ^ ' ');
        __m256i is_digit = _mm256_cmpeq_epi8(_mm256_min_epu8(digits, _mm256_set1_epi8(9)), digits);
        __m256i is_blank = _mm256_cmpeq_epi8(bytes, _mm256_setzero_si256());
        __m256i is_minus = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('-' ^ ' '));
        /* A field is blanks, perhaps a minus sign if it is a score, and digits. */
        __m256i may_lead = _mm256_slli_epi32(is_blank, 8) & _mm256_set1_epi32(0x00FFFF00);
        is_minus &= may_lead & HALVES(-1, 0);
        is_digit &= may_be_digit;
        good &= is_digit | is_minus | (is_blank & (may_lead | _mm256_set1_epi32(0xFF)));
        __m256i pairs = _mm256_maddubs_epi16(digits & is_digit, _mm256_set1_epi32(0x010A6400));
        __m256i size = _mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
        __m256i negative = _mm256_cmpgt_epi32(is_minus, _mm256_setzero_si256());
        largest = _mm256_max_epi32(largest, size);
        values[part] = _mm256_sub_epi32(size ^ negative, negative);
    }
    __m256i first = _mm256_packs_epi16(
        _mm256_packs_epi32(values[0], values[1]), _mm256_packs_epi32(values[2], values[3]));
    __m256i last = _mm256_packs_epi32(values[4], values[4]);
    last = _mm256_packs_epi16(last, last);
    int32_t ends[2] = {_mm256_extract_epi32(last, 0), _mm256_extract_epi32(last, 4)};
    _mm256_storeu2_m128i((__m128i *)percentages, (__m128i *)scores, first);
    memcpy(scores + 16, ends, 4);
    memcpy(percentages + 16, ends + 1, 4);
    return _mm256_movemask_epi8(good & _mm256_cmpgt_epi32(_mm256_set1_epi32(101), largest)) == -1;
}
#else
#define CAN_READ_VECTORS 0
#define read_vectors(text, width, scores, percentages) 0
#endif
