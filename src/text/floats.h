// The floating-point half of number.h: the formats, and their values apart from any format.
#pragma once

#include "text/number.h"

#define NO_ENCODING UINT32_MAX

typedef enum FloatTop {
    TopSpecial, // the highest exponent holds the infinities and NaNs, as in IEEE 754
    TopOneNan,  // it holds numbers, but for a NaN with every bit set
    TopFinite,  // it holds numbers
} FloatTop;

typedef struct FloatFormat {
    const char *name;  // the disassembler's, for the type
    uint32_t encoding; // FPEncoding, or NO_ENCODING
    uint8_t width, exponent_bits, fraction_bits;
    uint8_t top; // FloatTop
} FloatFormat;

// `kind` is above NumberOtherFloat, here and below.
const FloatFormat *float_format(NumberKind kind);
NumberKind float_kind(uint32_t width, uint32_t encoding);

// significand * 2^exponent. An infinity or a NaN is read as if the highest exponent were like any other,
// which is how assembly writes them: 0x1p+128 is a 32-bit infinity.
typedef struct FloatValue {
    bool is_negative;
    uint64_t significand;
    int64_t exponent;
} FloatValue;

FloatValue float_decode(NumberKind kind, uint64_t bits);

// Rounds toward zero. Returns NULL, or why the format has no such value.
const char *float_encode(NumberKind kind, FloatValue value, uint64_t *bits);

bool float_is_finite(NumberKind kind, uint64_t bits);

// The same value, with the top bit of its significand set unless it is zero.
FloatValue float_normalized(FloatValue value);

// ---- float_parse.c, float_write.c ----

const char *float_parse(NumberKind kind, const char *text, const char *end, uint64_t *bits);
void float_write(Text *text, NumberKind kind, uint64_t bits);
void float_write_shortest(Text *text, NumberKind kind, uint64_t bits);
