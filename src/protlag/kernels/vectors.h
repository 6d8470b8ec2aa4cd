/* Vector primitives. The compiler's flags choose their width and their instructions. */
#include <stdint.h>
#include <string.h>
#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__ARM_FEATURE_DOTPROD)
#include <arm_neon.h>
#define NEON
#endif

#if defined(__AVX512VNNI__)
#define VECTOR_BYTES 64
#define X86(name) _mm512_##name
typedef __m512i raw;
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#define X86(name) _mm256_##name
typedef __m256i raw;
#else
#define VECTOR_BYTES 16
#endif

#if VECTOR_BYTES == 64 || defined(NEON)
#define REGISTERS 32
#else
#define REGISTERS 16
#endif
#define INT_LANES (VECTOR_BYTES / 4)
#define DOUBLE_LANES (VECTOR_BYTES / 8)
#define VECTOR(type) type __attribute__((vector_size(VECTOR_BYTES)))
#define PRIMITIVE static inline __attribute__((always_inline))
/* Tiles are loops over their arguments, which stay in registers only if those are constants. */
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline))
/* GCC would load a vector again for each use, or keep one copy of it for each lane type. */
#if defined(X86)
#define keep_in_register(vector) __asm__("" : "+v"(vector))
#else
#define keep_in_register(vector)
#endif
#define EACH(i, count) for (int i = 0; i < (count); i++)

/* Quads and Pairs hold four bytes or two shorts in each 32-bit lane, or sums of their products. */
typedef VECTOR(int32_t) Quads;
typedef VECTOR(int32_t) Pairs;
typedef VECTOR(double) Doubles;
typedef VECTOR(uint8_t) Tallies;

/* For memcpy, GCC may move a vector in halves, and a load of the whole must then wait. */
typedef double Unaligned __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
#define load_vector(vector, source) (*(vector) = (__typeof__(*(vector)))*(const Unaligned *)(source))
PRIMITIVE void store_doubles(double *target, Doubles values) { *(Unaligned *)target = values; }

/* Subtracting zero, unlike adding it, is an identity that compilers remove. */
PRIMITIVE Doubles repeat_double(double value) { return value - (Doubles){0}; }
PRIMITIVE Pairs repeat_int(int32_t value) { return value - (Pairs){0}; }
PRIMITIVE Pairs add_pairs(Pairs a, Pairs b) { return a + b; }
PRIMITIVE Doubles add_doubles(Doubles a, Doubles b) { return a + b; }
PRIMITIVE Doubles subtract_doubles(Doubles a, Doubles b) { return a - b; }
PRIMITIVE Doubles divide_doubles(Doubles a, Doubles b) { return a / b; }

PRIMITIVE Doubles multiply_add_doubles(Doubles total, Doubles a, Doubles b) {
#if defined(X86)
    return X86(fmadd_pd)(a, b, total);
#elif defined(NEON)
    return (Doubles)vfmaq_f64((float64x2_t)total, (float64x2_t)a, (float64x2_t)b);
#else
    return total + a * b;
#endif
}

/* The same for one double, in loops that the compiler turns into vectors. */
#if defined(X86) || defined(NEON)
#define plus_times(total, a, b) __builtin_fma(a, b, total)
#else
#define plus_times(total, a, b) ((total) + (a) * (b))
#endif

PRIMITIVE Doubles multiply_doubles(Doubles a, Doubles b) { return a * b; }

/* The bits of a / b, short of overflow, at a fraction of its cost (Markstein's correction). */
PRIMITIVE Doubles divide_by_known(Doubles a, Doubles b, Doubles one_over_b) {
#if defined(X86)
    Doubles quotient = a * one_over_b;
    return X86(fmadd_pd)(X86(fnmadd_pd)(quotient, b, a), one_over_b, quotient);
#else
    return a / b;
#endif
}

/* A count of up to 255 for each lane of doubles. AVX2 keeps it off its busy vector ports. */
#if VECTOR_BYTES == 32
typedef uint32_t SignCounts;
#else
typedef VECTOR(int64_t) SignCounts;
#endif
PRIMITIVE SignCounts no_signs(void) { return (SignCounts){0}; }

PRIMITIVE Doubles signs_to_doubles(SignCounts counts) {
#if VECTOR_BYTES == 64
    return _mm512_cvtepi64_pd((raw)counts);
#elif VECTOR_BYTES == 32
    return _mm256_cvtepi32_pd(_mm_cvtepu8_epi32(_mm_cvtsi32_si128(counts)));
#else
    return (Doubles){counts[0], counts[1]};
#endif
}

/* total + a * b, in the lanes where `a` is below zero, which are counted. None may be -0. */
PRIMITIVE Doubles multiply_add_negatives(Doubles total, Doubles a, Doubles b, SignCounts *counts) {
    typedef VECTOR(int64_t) Bits;
#if VECTOR_BYTES == 64
    __mmask8 below = _mm512_cmplt_epi64_mask((raw)a, (raw){0});
    *counts = (Bits)_mm512_mask_add_epi64((raw)*counts, below, (raw)*counts, X86(set1_epi64)(1));
    keep_in_register(*counts);
    return _mm512_mask3_fmadd_pd(a, b, total, below);
#elif VECTOR_BYTES == 32
    *counts += _mm256_movemask_pd(a) * 0x00204081 & 0x01010101;
    return multiply_add_doubles(total, (Doubles)(((Bits)a < 0) & (Bits)a), b);
#else
    Bits below = (Bits)(a < 0);
    *counts -= below;
    return multiply_add_doubles(total, (Doubles)(below & (Bits)a), b);
#endif
}

PRIMITIVE Pairs multiply_add_pairs(Pairs total, Pairs a, Pairs b) {
#if VECTOR_BYTES == 64
    return (Pairs)_mm512_dpwssd_epi32((raw)total, (raw)a, (raw)b);
#elif VECTOR_BYTES == 32
    return total + (Pairs)_mm256_madd_epi16((raw)a, (raw)b);
#elif defined(__SSE2__)
    return total + (Pairs)_mm_madd_epi16((__m128i)a, (__m128i)b);
#elif defined(NEON) /* the first short of each pair goes to the low half, once for a whole tile */
    const uint8x16_t order = {0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15};
    int16x8_t x = (int16x8_t)vqtbl1q_u8((uint8x16_t)a, order);
    int16x8_t y = (int16x8_t)vqtbl1q_u8((uint8x16_t)b, order);
    int32x4_t firsts = vmlal_s16((int32x4_t)total, vget_low_s16(x), vget_low_s16(y));
    return (Pairs)vmlal_high_s16(firsts, x, y);
#else
    typedef VECTOR(uint32_t) Bits;
    Pairs low_a = (Pairs)((Bits)a << 16) >> 16, low_b = (Pairs)((Bits)b << 16) >> 16;
    return total + low_a * low_b + (a >> 16) * (b >> 16);
#endif
}

/* The even or the odd bytes, with their signs. */
PRIMITIVE Pairs alternate_bytes(Pairs bytes, int odd) {
    return (Pairs)((VECTOR(int16_t))((VECTOR(uint16_t))bytes << (odd ? 0 : 8)) >> 8);
}

/* Signed bytes of `a` times bytes of `b`, which x86 takes as unsigned: QUAD_BIAS makes them so.
   Each half of a lane takes two products a step and holds up to QUAD_CAPACITY; widen_quads then
   gives the lane's 32-bit sum. */
#if defined(X86)
#define QUAD_BIAS 128
#else
#define QUAD_BIAS 0
#endif
#if VECTOR_BYTES == 64
#define QUAD_CAPACITY (INT32_MAX / 2)
PRIMITIVE Quads multiply_add_quads(Quads total, Quads a, Quads b) {
    return (Quads)_mm512_dpbusd_epi32((raw)total, (raw)b, (raw)a);
}
#define widen_quads(total) (total)
#elif VECTOR_BYTES == 32
#define QUAD_CAPACITY INT16_MAX
PRIMITIVE Quads multiply_add_quads(Quads total, Quads a, Quads b) {
    total = (Quads)_mm256_add_epi16((raw)total, _mm256_maddubs_epi16((raw)b, (raw)a));
    keep_in_register(total);
    return total;
}
#define widen_quads(total) ((Quads)_mm256_madd_epi16((raw)total, _mm256_set1_epi16(1)))
#elif defined(NEON)
#define QUAD_CAPACITY (INT32_MAX / 2)
PRIMITIVE Quads multiply_add_quads(Quads total, Quads a, Quads b) {
    return (Quads)vdotq_s32((int32x4_t)total, (int8x16_t)a, (int8x16_t)b);
}
#define widen_quads(total) (total)
#else
#define QUAD_CAPACITY 0 /* no such instruction, so these are never reached */
#define multiply_add_quads(total, a, b) (__builtin_trap(), total)
#define widen_quads(total) (total)
#endif

#define FULL_RANGE_QUADS (QUAD_CAPACITY > INT16_MAX) /* any bytes, straight into 32 bits */
PRIMITIVE Quads add_quad_bias(Quads bytes) { return (Quads)((Tallies)bytes ^ QUAD_BIAS); }

/* Folding adds neighbours, those of `a` and then those of `b`: lanes within each 128 bits while
   there is more than one sum in them, and after that whole parts of 128 bits. */
#if VECTOR_BYTES == 64
#define EVEN_PARTS(a, b) _mm512_shuffle_i32x4((raw)a, (raw)b, 0x88)
#define ODD_PARTS(a, b) _mm512_shuffle_i32x4((raw)a, (raw)b, 0xDD)
#elif VECTOR_BYTES == 32
#define EVEN_PARTS(a, b) _mm256_permute2x128_si256((raw)a, (raw)b, 0x20)
#define ODD_PARTS(a, b) _mm256_permute2x128_si256((raw)a, (raw)b, 0x31)
#endif

PRIMITIVE Pairs fold_pairs(Pairs a, Pairs b, int level) {
#if defined(X86)
    if (level >= 2) return (Pairs)EVEN_PARTS(a, b) + (Pairs)ODD_PARTS(a, b);
    VECTOR(float) x = (VECTOR(float))a, y = (VECTOR(float))b;
    return (Pairs)X86(shuffle_ps)(x, y, 0x88) + (Pairs)X86(shuffle_ps)(x, y, 0xDD);
#elif defined(NEON)
    return (Pairs)vpaddq_s32((int32x4_t)a, (int32x4_t)b);
#else
    return (Pairs){a[0], a[2], b[0], b[2]} + (Pairs){a[1], a[3], b[1], b[3]};
#endif
}

PRIMITIVE Doubles fold_doubles(Doubles a, Doubles b, int level) {
#if defined(X86)
    if (level >= 1) return (Doubles)EVEN_PARTS(a, b) + (Doubles)ODD_PARTS(a, b);
    return X86(unpacklo_pd)(a, b) + X86(unpackhi_pd)(a, b);
#else
    return (Doubles){a[0], b[0]} + (Doubles){a[1], b[1]};
#endif
}

PRIMITIVE double total_lanes(Doubles values) {
    EACH(level, 3) if (DOUBLE_LANES >> level > 1) values = fold_doubles(values, values, level);
    return values[0];
}

PRIMITIVE Doubles reverse_lanes(Doubles values) {
    Doubles reversed = {0};
    EACH(i, DOUBLE_LANES) reversed[i] = values[DOUBLE_LANES - 1 - i];
    return reversed;
}

/* The first `count` lanes, and then zeros. */
PRIMITIVE Doubles first_lanes(Doubles values, int64_t count) {
    VECTOR(int64_t) lanes = {0};
    EACH(i, DOUBLE_LANES) lanes[i] = i;
    return (Doubles)((VECTOR(int64_t))values & (lanes < count));
}

/* The first four columns of a vector of rows, which are `step` doubles apart. */
PRIMITIVE void load_columns(const double *first, int step, Doubles *columns) {
#if defined(X86)
    Doubles rows[4];
    EACH(i, 4) {
#if VECTOR_BYTES == 64
        const double *row = first + (i + i / 2 * 2) * step;
        rows[i] = _mm512_castpd256_pd512(_mm256_loadu_pd(row));
        rows[i] = _mm512_insertf64x4(rows[i], _mm256_loadu_pd(row + 2 * step), 1);
#else
        rows[i] = _mm256_loadu_pd(first + i * step);
#endif
    }
    Doubles a = X86(unpacklo_pd)(rows[0], rows[1]), b = X86(unpacklo_pd)(rows[2], rows[3]);
    Doubles c = X86(unpackhi_pd)(rows[0], rows[1]), d = X86(unpackhi_pd)(rows[2], rows[3]);
    columns[0] = (Doubles)EVEN_PARTS(a, b), columns[1] = (Doubles)EVEN_PARTS(c, d);
    columns[2] = (Doubles)ODD_PARTS(a, b), columns[3] = (Doubles)ODD_PARTS(c, d);
#else
    EACH(i, 4) columns[i] = (Doubles){first[i], first[step + i]};
#endif
}

PRIMITIVE Doubles bytes_to_doubles(const int8_t *bytes) {
#if VECTOR_BYTES == 64
    return _mm512_cvtepi64_pd(_mm512_cvtepi8_epi64(_mm_loadl_epi64((const void *)bytes)));
#elif VECTOR_BYTES == 32
    int32_t four;
    memcpy(&four, bytes, 4);
    return _mm256_cvtepi32_pd(_mm_cvtepi8_epi32(_mm_cvtsi32_si128(four)));
#else
    return (Doubles){bytes[0], bytes[1]};
#endif
}

/* One half of the 32-bit lanes, as doubles. */
PRIMITIVE Doubles half_to_doubles(Pairs values, int half) {
#if VECTOR_BYTES == 64
    return _mm512_cvtepi32_pd(half ? _mm512_extracti64x4_epi64((raw)values, 1)
                                   : _mm512_castsi512_si256((raw)values));
#elif VECTOR_BYTES == 32
    return _mm256_cvtepi32_pd(half ? _mm256_extracti128_si256((raw)values, 1)
                                   : _mm256_castsi256_si128((raw)values));
#else
    return (Doubles){values[2 * half], values[2 * half + 1]};
#endif
}

/* Each lookup gives one vector of table[code]. Tables have 32 entries. Bytes are looked up by
   the low five bits of the code; for the others it must be below LOOKUP_CODES. */
#define LOOKUP_CODES 24

#if VECTOR_BYTES == 32
PRIMITIVE raw shuffle16(const void *table, raw index) {
    return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128(table)), index);
}
#endif

PRIMITIVE void look_up_bytes(const uint8_t *table, const uint8_t *codes, uint8_t *out) {
#if VECTOR_BYTES == 64
    raw entries = _mm512_broadcast_i64x4(_mm256_loadu_si256((const void *)table));
    _mm512_storeu_si512(out, _mm512_permutexvar_epi8(_mm512_loadu_si512(codes), entries));
#elif VECTOR_BYTES == 32
    raw index = _mm256_loadu_si256((const void *)codes) & _mm256_set1_epi8(31);
    raw low = shuffle16(table, index), high = shuffle16(table + 16, index);
    _mm256_storeu_si256((void *)out, _mm256_blendv_epi8(low, high, _mm256_slli_epi16(index, 3)));
#elif defined(NEON)
    vst1q_u8(out, vqtbl2q_u8(vld1q_u8_x2(table), vld1q_u8(codes) & 31));
#else
    EACH(i, VECTOR_BYTES) out[i] = table[codes[i] & 31];
#endif
}

/* A table of shorts, in the form that the lookup keeps in registers */
typedef struct {
    VECTOR(int16_t) parts[64 / VECTOR_BYTES];
} ShortTable;

PRIMITIVE ShortTable short_table(const int16_t *entries) {
    ShortTable table;
    EACH(i, 64 / VECTOR_BYTES) load_vector(&table.parts[i], entries + i * VECTOR_BYTES / 2);
#if VECTOR_BYTES == 32 /* the low bytes of 16 entries, then their high bytes */
    __m128i split = _mm_setr_epi8(0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15);
    EACH(i, 2) {
        raw bytes = _mm256_shuffle_epi8((raw)table.parts[i], _mm256_set_m128i(split, split));
        table.parts[i] = (VECTOR(int16_t))_mm256_permute4x64_epi64(bytes, 0xD8);
    }
#elif defined(NEON) /* the low bytes of all the entries, then their high bytes */
    EACH(i, 2) {
        uint8x16x2_t bytes = vld2q_u8((const uint8_t *)(entries + 16 * i));
        table.parts[i] = (VECTOR(int16_t))bytes.val[0];
        table.parts[i + 2] = (VECTOR(int16_t))bytes.val[1];
    }
#endif
    return table;
}

/* This one gives LOOKED_UP_SHORTS on every build. */
#define LOOKED_UP_SHORTS 32
#define SHUFFLES_SHORTS (QUAD_CAPACITY > 0) /* else it takes them one at a time */

PRIMITIVE void look_up_shorts(const ShortTable *table, const uint8_t *codes, int16_t *out) {
#if VECTOR_BYTES == 64
    raw index = _mm512_cvtepu8_epi16(_mm256_loadu_si256((const void *)codes));
    _mm512_storeu_si512(out, _mm512_permutexvar_epi16(index, (raw)table->parts[0]));
#elif VECTOR_BYTES == 32
    const char *bytes = (const char *)table;
    raw index = _mm256_permute4x64_epi64(_mm256_loadu_si256((const void *)codes), 0xD8);
    /* A shuffle gives zero for an index with its top bit set. */
    raw first = (raw)((Tallies)index + 0x70), second = (raw)((Tallies)index - 16);
    raw low = shuffle16(bytes, first) | shuffle16(bytes + 32, second);
    raw high = shuffle16(bytes + 16, first) | shuffle16(bytes + 48, second);
    _mm256_storeu_si256((void *)out, _mm256_unpacklo_epi8(low, high));
    _mm256_storeu_si256((void *)(out + 16), _mm256_unpackhi_epi8(low, high));
#elif defined(NEON)
    const uint8_t *bytes = (const uint8_t *)table;
    EACH(half, 2) {
        uint8x16_t index = vld1q_u8(codes + 16 * half);
        uint8x16_t low = vqtbl2q_u8(vld1q_u8_x2(bytes), index);
        uint8x16_t high = vqtbl2q_u8(vld1q_u8_x2(bytes + 32), index);
        vst1q_u8((uint8_t *)(out + 16 * half), vzip1q_u8(low, high));
        vst1q_u8((uint8_t *)(out + 16 * half + 8), vzip2q_u8(low, high));
    }
#else
    EACH(i, LOOKED_UP_SHORTS) out[i] = ((const int16_t *)table)[codes[i]];
#endif
}

/* Pairs of a short of `a` and one of `b`, from one half of each 128 bits. */
PRIMITIVE Pairs interleave_shorts(Pairs a, Pairs b, int half) {
#if defined(X86)
    return (Pairs)(half ? X86(unpackhi_epi16)((raw)a, (raw)b) : X86(unpacklo_epi16)((raw)a, (raw)b));
#elif defined(NEON)
    int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return (Pairs)(half ? vzip2q_s16(x, y) : vzip1q_s16(x, y));
#else
    VECTOR(int16_t) x = (VECTOR(int16_t))a, y = (VECTOR(int16_t))b, mixed = {0};
    EACH(i, 4) mixed[2 * i] = x[4 * half + i], mixed[2 * i + 1] = y[4 * half + i];
    return (Pairs)mixed;
#endif
}

/* The lanes of both halves that interleave_shorts makes, back in the order of the shorts. */
PRIMITIVE Pairs rejoin_halves(Pairs low, Pairs high, int which) {
#if VECTOR_BYTES == 64
    raw order = (raw){0, 1, 8, 9, 2, 3, 10, 11} + 4LL * which;
    return (Pairs)_mm512_permutex2var_epi64((raw)low, order, (raw)high);
#elif VECTOR_BYTES == 32
    return (Pairs)(which ? ODD_PARTS(low, high) : EVEN_PARTS(low, high));
#else
    return which ? high : low;
#endif
}

/* sums[i] += max(scores[i], floor), for a profile's 20 columns. */
PRIMITIVE void add_whole_row(int32_t *sums, const int8_t *scores, int8_t floor) {
#if defined(X86)
    typedef int32_t Sums __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));
    int32_t rest;
    memcpy(&rest, scores + 16, 4);
    __m128i first = _mm_max_epi8(_mm_loadu_si128((const void *)scores), _mm_set1_epi8(floor));
    __m128i last = _mm_cvtepi8_epi32(_mm_max_epi8(_mm_cvtsi32_si128(rest), _mm_set1_epi8(floor)));
    *(Sums *)sums += (Sums)X86(cvtepi8_epi32)(first);
    if (INT_LANES == 8) *(Sums *)(sums + 8) += (Sums)X86(cvtepi8_epi32)(_mm_srli_si128(first, 8));
    _mm_storeu_si128((void *)(sums + 16), _mm_add_epi32(_mm_loadu_si128((void *)(sums + 16)), last));
#else
    EACH(i, 20) sums[i] += scores[i] < floor ? floor : scores[i];
#endif
}

/* Pairs of a level, which takes `size` 1 or 2 bytes in memory, and a zero. */
PRIMITIVE Pairs widen_levels(const void *levels, int size) {
#if VECTOR_BYTES == 64
    if (size == 1) return (Pairs)_mm512_cvtepi8_epi32(_mm_loadu_si128(levels)) & 0xFFFF;
    return (Pairs)_mm512_cvtepu16_epi32(_mm256_loadu_si256(levels));
#else
#if VECTOR_BYTES == 32
    if (size == 2) return (Pairs)_mm256_cvtepu16_epi32(_mm_loadu_si128(levels));
#endif
    Pairs pairs = {0};
    EACH(i, INT_LANES) pairs[i] = size == 1 ? ((int8_t *)levels)[i] : ((int16_t *)levels)[i];
    return pairs & 0xFFFF;
#endif
}

PRIMITIVE Doubles look_up_doubles(const double *table, const uint8_t *codes) {
#if VECTOR_BYTES == 64
    raw index = _mm512_cvtepu8_epi64(_mm_loadl_epi64((const void *)codes));
    Doubles low = _mm512_permutex2var_pd(_mm512_loadu_pd(table), index, _mm512_loadu_pd(table + 8));
    __mmask8 high = _mm512_test_epi64_mask(index, _mm512_set1_epi64(16));
    return _mm512_mask_permutexvar_pd(low, high, index, _mm512_loadu_pd(table + 16));
#elif VECTOR_BYTES == 32
    return (Doubles){table[codes[0]], table[codes[1]], table[codes[2]], table[codes[3]]};
#else
    return (Doubles){table[codes[0]], table[codes[1]]};
#endif
}

PRIMITIVE Tallies no_tallies(void) { return (Tallies){0}; }

/* 0xFF for each byte of a vector that equals `code`, else 0. */
PRIMITIVE Tallies matches(const uint8_t *codes, uint8_t code) {
    Tallies bytes;
    memcpy(&bytes, codes, VECTOR_BYTES);
    return (Tallies)(bytes == code);
}

PRIMITIVE Tallies tally_matches(Tallies tallies, const uint8_t *codes, uint8_t code) {
#if VECTOR_BYTES == 64
    __mmask64 equal = _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(codes), _mm512_set1_epi8(code));
    tallies = (Tallies)_mm512_mask_add_epi8((raw)tallies, equal, (raw)tallies, _mm512_set1_epi8(1));
#else
    tallies -= matches(codes, code);
#endif
    keep_in_register(tallies);
    return tallies;
}

/* The totals of four vectors of tallies, in 16 bits each. */
PRIMITIVE uint64_t total_four(const Tallies *tallies) {
    VECTOR(uint64_t) fields = {0};
    EACH(i, 4) {
#if defined(X86)
        VECTOR(uint64_t) sums = (VECTOR(uint64_t))X86(sad_epu8)((raw)tallies[i], (raw){0});
#elif defined(NEON)
        VECTOR(uint64_t) sums = {vaddlvq_u8((uint8x16_t)tallies[i])};
#else
        VECTOR(uint64_t) sums = (VECTOR(uint64_t))tallies[i];
        sums = (sums & 0x00FF00FF00FF00FF) + (sums >> 8 & 0x00FF00FF00FF00FF);
        sums += sums >> 16;
        sums = (sums + (sums >> 32)) & 0xFFFF;
#endif
        fields |= sums << 16 * i;
    }
#if VECTOR_BYTES == 64
    return _mm512_reduce_add_epi64((raw)fields);
#else
    uint64_t total = 0;
    EACH(lane, DOUBLE_LANES) total += fields[lane];
    return total;
#endif
}

/* One bit for each of 64 bytes that equals `code`. */
PRIMITIVE uint64_t equal_bits(const uint8_t *codes, uint8_t code) {
#if VECTOR_BYTES == 64
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(codes), _mm512_set1_epi8(code));
#else
    uint64_t bits = 0;
    EACH(part, 64 / VECTOR_BYTES) {
        Tallies equal = matches(codes + part * VECTOR_BYTES, code);
#if VECTOR_BYTES == 32
        bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8((raw)equal) << 32 * part;
#elif defined(__SSE2__)
        bits |= (uint64_t)_mm_movemask_epi8((__m128i)equal) << 16 * part;
#else /* a multiplication gathers one bit from each of eight bytes */
        VECTOR(uint64_t) flags = (VECTOR(uint64_t))equal & 0x0101010101010101;
        EACH(i, 2) bits |= (flags[i] * 0x0102040810204080 >> 56) << (16 * part + 8 * i);
#endif
    }
    return bits;
#endif
}

/* Lanes of bytes, in parts of 16. A comparison gives 255 where it holds, and otherwise 0. */
typedef VECTOR(uint8_t) ByteLanes;
#define PARTS (VECTOR_BYTES / 16)

PRIMITIVE ByteLanes repeat_byte(uint8_t value) { return value - (ByteLanes){0}; }
PRIMITIVE ByteLanes equal_bytes(ByteLanes a, ByteLanes b) { return (ByteLanes)(a == b); }
PRIMITIVE ByteLanes at_most(ByteLanes bytes, uint8_t most) { return (ByteLanes)(bytes <= most); }

PRIMITIVE ByteLanes alternate_parts(uint8_t even, uint8_t odd) {
    VECTOR(uint64_t) words;
    EACH(i, DOUBLE_LANES) words[i] = (i / 2 % 2 ? odd : even) * 0x0101010101010101ULL;
    return (ByteLanes)words;
}

PRIMITIVE int all_set(ByteLanes truths) {
#if VECTOR_BYTES == 64
    return _mm512_movepi8_mask((raw)truths) == UINT64_MAX;
#elif VECTOR_BYTES == 32
    return _mm256_movemask_epi8((raw)truths) == -1;
#else
    return (((VECTOR(uint64_t))truths)[0] & ((VECTOR(uint64_t))truths)[1]) == UINT64_MAX;
#endif
}

PRIMITIVE void store_parts(int8_t **targets, ByteLanes bytes) {
#if VECTOR_BYTES == 64
#define STORE_PART(i) _mm_storeu_si128((void *)targets[i], _mm512_extracti32x4_epi32((raw)bytes, i))
    STORE_PART(0), STORE_PART(1), STORE_PART(2), STORE_PART(3);
#elif VECTOR_BYTES == 32
    _mm256_storeu2_m128i((void *)targets[1], (void *)targets[0], (raw)bytes);
#else
    memcpy(targets[0], &bytes, 16);
#endif
}

#if VECTOR_BYTES == 16
PRIMITIVE ByteLanes interleave_bytes(ByteLanes a, ByteLanes b, int half) {
#if defined(__SSE2__)
    __m128i x = (__m128i)a, y = (__m128i)b;
    return (ByteLanes)(half ? _mm_unpackhi_epi8(x, y) : _mm_unpacklo_epi8(x, y));
#elif defined(NEON)
    uint8x16_t x = (uint8x16_t)a, y = (uint8x16_t)b;
    return (ByteLanes)(half ? vzip2q_u8(x, y) : vzip1q_u8(x, y));
#else
    ByteLanes mixed;
    EACH(i, 8) mixed[2 * i] = a[8 * half + i], mixed[2 * i + 1] = b[8 * half + i];
    return mixed;
#endif
}
#endif

/* Each part takes 16 fields of text, 3 or 4 wide, and places[k] gets the byte at place k of each.
   A field of three gets a blank in front. This may read from 1 byte before a start to 64 after. */
PRIMITIVE void load_places(const uint8_t **starts, const int *widths, ByteLanes *places) {
#if defined(X86)
    raw fields[4];
#if VECTOR_BYTES == 64
    const VECTOR(int32_t) lane = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    EACH(part, 4) { /* by place, so that only whole parts are left to move */
        int width = widths[part];
        Pairs first = (lane % 4 * 4 * width + lane / 4) * 0x01010101 + 0x03020100 * width;
        raw text = _mm512_loadu_si512(starts[part] + width - 4);
        fields[part] = _mm512_mask_permutexvar_epi8(
            (raw)repeat_byte(' '), width == 3 ? ~0xFFFFULL : ~0ULL, (raw)first, text);
    }
    raw a = EVEN_PARTS(fields[0], fields[1]), b = EVEN_PARTS(fields[2], fields[3]);
    raw c = ODD_PARTS(fields[0], fields[1]), d = ODD_PARTS(fields[2], fields[3]);
    places[0] = (ByteLanes)EVEN_PARTS(a, b), places[2] = (ByteLanes)ODD_PARTS(a, b);
    places[1] = (ByteLanes)EVEN_PARTS(c, d), places[3] = (ByteLanes)ODD_PARTS(c, d);
#else
#define BY_PLACE(width) \
    (width == 3 ? _mm_setr_epi32(-1, 0x09060300, 0x0A070401, 0x0B080502) \
                : _mm_setr_epi32(0x0C080400, 0x0D090501, 0x0E0A0602, 0x0F0B0703))
    EACH(four, 4) {
        const void *low = starts[0] + 4 * four * widths[0], *high = starts[1] + 4 * four * widths[1];
        raw order = _mm256_setr_m128i(BY_PLACE(widths[0]), BY_PLACE(widths[1]));
        fields[four] = _mm256_shuffle_epi8(_mm256_loadu2_m128i(high, low), order);
    }
    raw a = X86(unpacklo_epi32)(fields[0], fields[1]), b = X86(unpacklo_epi32)(fields[2], fields[3]);
    raw c = X86(unpackhi_epi32)(fields[0], fields[1]), d = X86(unpackhi_epi32)(fields[2], fields[3]);
    places[0] = (ByteLanes)X86(unpacklo_epi64)(a, b), places[1] = (ByteLanes)X86(unpackhi_epi64)(a, b);
    places[2] = (ByteLanes)X86(unpacklo_epi64)(c, d), places[3] = (ByteLanes)X86(unpackhi_epi64)(c, d);
    places[0] |= alternate_parts(widths[0] == 3 ? ' ' : 0, widths[1] == 3 ? ' ' : 0);
#endif
#elif defined(NEON)
    if (widths[0] == 4) {
        uint8x16x4_t fields = vld4q_u8(starts[0]);
        EACH(i, 4) places[i] = (ByteLanes)fields.val[i];
    } else {
        uint8x16x3_t fields = vld3q_u8(starts[0]);
        places[0] = repeat_byte(' ');
        EACH(i, 3) places[i + 1] = (ByteLanes)fields.val[i];
    }
#else
    ByteLanes mixed[4];
    EACH(four, 4) {
        const uint8_t *text = starts[0] + widths[0] * (4 * four + 1) - 4;
        uint32_t w[4];
        EACH(i, 4) memcpy(w + i, text + widths[0] * i, 4);
        places[four] = (ByteLanes)(VECTOR(uint32_t)){w[0], w[1], w[2], w[3]};
        if (widths[0] == 4) memcpy(places + four, text, 16);
    }
    EACH(round, 4) { /* four perfect shuffles transpose 16 by 4 */
        EACH(i, 4) mixed[i] = interleave_bytes(places[i / 2], places[i / 2 + 2], i % 2);
        EACH(i, 4) places[i] = mixed[i];
    }
    if (widths[0] == 3) places[0] = repeat_byte(' ');
#endif
}

#define lowest_bit(bits) __builtin_ctzll(bits)
#define prefetch(address) __builtin_prefetch(address)

PRIMITIVE int count_bits(uint64_t bits) {
#if defined(__x86_64__) && !defined(__POPCNT__) /* where the builtin is a slow call */
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56;
#else
    return __builtin_popcountll(bits);
#endif
}

/* The place of the set bit that has `rank` others below it; any place if there is none. It
   takes less work to find among bits that are known to fit in a byte. */
PRIMITIVE int place_of_bit(uint64_t bits, uint64_t rank, int in_byte) {
#if VECTOR_BYTES == 64 /* every such CPU has a fast pdep, which some with AVX2 do not */
    __asm__("pdep %2, %1, %0" : "=r"(bits) : "r"((uint64_t)1 << rank), "r"(bits));
    return lowest_bit(bits | 1ULL << 63);
#else /* running totals in bytes find the byte, and then the bit within it */
    const uint64_t ones = 0x0101010101010101, tops = ones << 7;
    uint64_t totals = bits - (bits >> 1 & 0x55 * ones);
    totals = (totals & 0x33 * ones) + (totals >> 2 & 0x33 * ones);
    totals = ((totals + (totals >> 4)) & 0x0F * ones) * ones;
    int place = in_byte ? 0 : lowest_bit((~((rank * ones | tops) - totals) & tops) | 1ULL << 63) - 7;
    if (!in_byte) rank -= totals << 8 >> place & 0xFF;
    totals = ((((bits >> place & 0xFF) * ones & 0x8040201008040201) + ~tops) >> 7 & ones) * ones;
    return place + (lowest_bit((~((rank * ones | tops) - totals) & tops) | 1ULL << 63) >> 3);
#endif
}
