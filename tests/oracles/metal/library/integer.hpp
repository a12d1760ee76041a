// The integer functions.
#pragma once
#include "limits.hpp"
#include "vector.hpp"

namespace __msl {
using Exact = __int128; // holds any sum, and any product but that of two large ulongs

template <class T> constexpr uint bit_count = 8 * sizeof(T);
template <class T> ulong bits_of(T x) { return ulong(x) & ~0ul >> (64 - bit_count<T>); }

template <class T> T saturated(Exact x) {
    constexpr Exact low = metal::numeric_limits<T>::min(), high = metal::numeric_limits<T>::max();
    return T(x < low ? low : x > high ? high : x);
}

template <class T> T high_half(T x, T y) { return T((unsigned __int128)Exact(x) * Exact(y) >> bit_count<T>); }

template <class T> ulong field_mask(uint offset, uint bits) {
    if (ulong(offset) + bits > bit_count<T>) __msl_fault(Fault::BitFieldOutOfRange);
    return bits ? ~0ul >> (64 - bits) << offset : 0;
}

template <class T> T extracted(T x, uint offset, uint bits) {
    if (!field_mask<T>(offset, bits)) return 0;
    conditional_t<__is_signed(T), long, ulong> at_top = ulong(x) << (64 - offset - bits);
    return T(at_top >> (64 - bits));
}

template <class T> T inserted(T base, T field, uint offset, uint bits) {
    ulong mask = field_mask<T>(offset, bits);
    return T((ulong(base) & ~mask) | (ulong(field) << offset & mask));
}

template <class T> T rotated(T x, T by) {
    uint left = uint(by) % bit_count<T>;
    return T(bits_of(x) << left | bits_of(x) >> (bit_count<T> - left));
}
} // namespace __msl

#define INTEGER_1(T, name, result) \
    inline T name(T x) { return T(result); } \
    EACH_WIDTH(LANEWISE_1, name, T, T)
#define INTEGER_2(T, name, result) \
    inline T name(T x, T y) { return T(result); } \
    EACH_WIDTH(LANEWISE_2, name, T, T, T)
#define INTEGER_3(T, name, result) \
    inline T name(T x, T y, T z) { return T(result); } \
    EACH_WIDTH(LANEWISE_3, name, T, T, T, T)
#define ABSDIFF(T, Unsigned) \
    inline Unsigned absdiff(T x, T y) { return Unsigned(ulong(max(x, y)) - ulong(min(x, y))); } \
    EACH_WIDTH(LANEWISE_2, absdiff, Unsigned, T, T)
#define BIT_FIELDS(N, T) \
    inline T##N extract_bits(T##N x, uint offset, uint bits) \
        LANEWISE(T, N, extract_bits(x.__lanes[i], offset, bits)) inline T##N insert_bits(T##N base, T##N field, \
                                                                                         uint offset, uint bits) \
            LANEWISE(T, N, insert_bits(base.__lanes[i], field.__lanes[i], offset, bits))

// clang-format off
#define INTEGER_FUNCTIONS(T) \
    INTEGER_1(T, abs, x < 0 ? 0 - ulong(x) : x) \
    INTEGER_1(T, clz, x ? __builtin_clzl(__msl::bits_of(x)) + __msl::bit_count<T> - 64 : __msl::bit_count<T>) \
    INTEGER_1(T, ctz, x ? __builtin_ctzl(x) : __msl::bit_count<T>) \
    INTEGER_1(T, popcount, __builtin_popcountl(__msl::bits_of(x))) \
    INTEGER_1(T, reverse_bits, __builtin_bitreverse64(x) >> (64 - __msl::bit_count<T>)) \
    INTEGER_2(T, max, x > y ? x : y) \
    INTEGER_2(T, min, x < y ? x : y) \
    INTEGER_2(T, addsat, __msl::saturated<T>(__msl::Exact(x) + y)) \
    INTEGER_2(T, subsat, __msl::saturated<T>(__msl::Exact(x) - y)) \
    INTEGER_2(T, hadd, (__msl::Exact(x) + y) >> 1) \
    INTEGER_2(T, rhadd, (__msl::Exact(x) + y + 1) >> 1) \
    INTEGER_2(T, mulhi, __msl::high_half(x, y)) \
    INTEGER_2(T, rotate, __msl::rotated(x, y)) \
    INTEGER_3(T, clamp, min(max(x, y), z)) \
    INTEGER_3(T, madhi, ulong(mulhi(x, y)) + z) \
    INTEGER_3(T, madsat, __msl::saturated<T>(__msl::Exact(x) * y + z)) \
    INTEGER_3(T, max3, max(x, max(y, z))) \
    INTEGER_3(T, min3, min(x, min(y, z))) \
    INTEGER_3(T, median3, max(min(x, y), min(max(x, y), z))) \
    inline T extract_bits(T x, uint offset, uint bits) { return __msl::extracted(x, offset, bits); } \
    inline T insert_bits(T base, T field, uint offset, uint bits) { return __msl::inserted(base, field, offset, bits); } \
    EACH_WIDTH(BIT_FIELDS, T)

namespace metal {
EACH_INTEGER(INTEGER_FUNCTIONS)
ABSDIFF(char, uchar) ABSDIFF(short, ushort) ABSDIFF(int, uint) ABSDIFF(long, ulong)
ABSDIFF(uchar, uchar) ABSDIFF(ushort, ushort) ABSDIFF(uint, uint) ABSDIFF(ulong, ulong)
INTEGER_2(int, mul24, x * y) INTEGER_3(int, mad24, x * y + z)
INTEGER_2(uint, mul24, x * y) INTEGER_3(uint, mad24, x * y + z)
} // namespace metal
// clang-format on

#undef INTEGER_1
#undef INTEGER_2
#undef INTEGER_3
#undef ABSDIFF
#undef BIT_FIELDS
#undef INTEGER_FUNCTIONS
