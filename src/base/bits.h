// Numbers of up to 64 bits, as their bits.
#pragma once

#include "base/common.h"

static inline uint64_t truncate_bits(uint64_t bits, uint32_t width) {
    return width < 64 ? bits & (((uint64_t)1 << width) - 1) : bits;
}

static inline int64_t sign_extend(uint64_t bits, uint32_t width) {
    uint64_t sign = (uint64_t)1 << (width - 1);
    return (int64_t)((truncate_bits(bits, width) ^ sign) - sign);
}

// A literal of this width, whose low word comes first.
static inline uint64_t number_bits(const uint32_t *words, uint32_t width) {
    return words[0] | (width > 32 ? (uint64_t)words[1] << 32 : 0);
}

typedef union SingleBits {
    float value;
    uint32_t bits;
} SingleBits;

typedef union DoubleBits {
    double value;
    uint64_t bits;
} DoubleBits;
