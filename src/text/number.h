// Numeric literals, to and from text. Nothing here depends on the locale.
#pragma once

#include "base/bits.h"
#include "base/text.h"

// The float kinds are named as in SPIR-V's FP Encoding.
typedef enum NumberKind {
    NumberNone, // not a scalar numeric type
    NumberUnsigned,
    NumberSigned,
    NumberOtherFloat, // a width or an encoding that has no literals
    NumberHalf,
    NumberSingle,
    NumberDouble,
    NumberBFloat16,
    NumberE4M3,
    NumberE5M2,
    NumberE2M3,
    NumberE3M2,
    NumberE2M1,
    NumberE8M0,
    NumberMXInt8,
} NumberKind;

typedef struct NumberType {
    uint16_t kind;  // NumberKind
    uint16_t width; // in bits; saturates
} NumberType;

// The type that an OpTypeInt or OpTypeFloat declares, from its operands after the result.
NumberType number_type(uint32_t opcode, const uint32_t *operands, uint32_t count);

static inline uint32_t number_words(NumberType type) { return (type.width + 31U) / 32; }
static inline bool number_is_integer(NumberType type) {
    return type.kind == NumberUnsigned || type.kind == NumberSigned;
}

// Reads a literal as assembly writes it. `*bits` is as in OpConstant, so a signed integer is extended.
// Returns NULL, or what is wrong, in words that follow the literal: "is out of range".
const char *number_parse(NumberType type, const char *text, size_t length, uint64_t *bits);

// Writes a literal as the disassembler does. number_parse reads it back to the same bits.
void number_write(Text *text, NumberType type, uint64_t bits);

// The same, but a finite float is a decimal with no more digits than tell it from its neighbours as a
// 32-bit float, or as a 64-bit one if it is that wide: "0.1", "3", "1e+20". For people and for compilers.
void number_write_shortest(Text *text, NumberType type, uint64_t bits);

// 16 for a character that is no digit.
static inline uint32_t digit_value(char character) {
    uint32_t digit = (uint8_t)character - (uint32_t)'0', letter = ((uint8_t)character | 0x20) - (uint32_t)'a';
    return digit < 10 ? digit : letter < 6 ? letter + 10 : 16;
}

// In lower case, with leading zeros up to `least_digits`.
void text_hexadecimal(Text *text, uint64_t value, uint32_t least_digits);
