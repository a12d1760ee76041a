#include "text/number.h"

#include "grammar/grammar.h"
#include "text/floats.h"

NumberType number_type(uint32_t opcode, const uint32_t *operands, uint32_t count) {
    enum { WIDTH, SIGNEDNESS, ENCODING = SIGNEDNESS };
    if (count <= WIDTH || (opcode != OpTypeInt && opcode != OpTypeFloat)) return (NumberType){0};
    NumberType type = {.width = (uint16_t)MIN(operands[WIDTH], UINT16_MAX)};
    if (opcode == OpTypeInt) type.kind = count > SIGNEDNESS && operands[SIGNEDNESS] ? NumberSigned : NumberUnsigned;
    else type.kind = float_kind(operands[WIDTH], count > ENCODING ? operands[ENCODING] : NO_ENCODING);
    return type;
}

// Digits as in C: 0x makes them hexadecimal, and a leading 0 octal.
static const char *parse_magnitude(const char *text, const char *end, uint64_t *magnitude, uint32_t *base) {
    *base = end - text < 2 || text[0] != '0' ? 10 : (text[1] | 0x20) == 'x' ? 16 : 8;
    if (*base == 16) text += strlen("0x");
    if (text == end) return "is not an integer";
    for (*magnitude = 0; text < end; text++) {
        uint32_t digit = digit_value(*text);
        if (digit >= *base) return *base == 8 && digit < 10 ? "begins with 0 but is not octal" : "is not an integer";
        if (*magnitude > UINT32_MAX && *magnitude > (UINT64_MAX - digit) / *base) return "is out of range";
        *magnitude = *magnitude * *base + digit;
    }
    return NULL;
}

static const char *parse_integer(NumberType type, const char *text, const char *end, uint64_t *bits) {
    bool is_negative = text < end && *text == '-', has_sign = is_negative || (text < end && *text == '+');
    uint64_t magnitude, most = truncate_bits(UINT64_MAX, type.width);
    uint32_t base;
    const char *fault = parse_magnitude(text + has_sign, end, &magnitude, &base);
    if (fault) return fault;
    if (type.kind == NumberUnsigned && is_negative) return "is negative";
    // Bare hexadecimal gives the bits of a signed integer, its sign among them.
    if (type.kind == NumberSigned && (base != 16 || has_sign)) most = most / 2 + is_negative;
    if (magnitude > most) return "is out of range";
    *bits = is_negative ? 0 - magnitude : magnitude;
    if (type.kind == NumberSigned) *bits = (uint64_t)sign_extend(*bits, type.width);
    return NULL;
}

const char *number_parse(NumberType type, const char *text, size_t length, uint64_t *bits) {
    if (type.kind > NumberOtherFloat) return float_parse(type.kind, text, text + length, bits);
    if (!number_is_integer(type) || !type.width || type.width > 64) return "is of a type that has no literals";
    return parse_integer(type, text, text + length, bits);
}

void text_hexadecimal(Text *text, uint64_t value, uint32_t least_digits) {
    uint32_t digits = least_digits;
    while (digits < 16 && value >> 4 * digits) digits++;
    char *cursor = text_reserve(text, digits);
    text->length += digits;
    while (digits--) *cursor++ = "0123456789abcdef"[value >> 4 * digits & 0xf];
}

void number_write(Text *text, NumberType type, uint64_t bits) {
    if (type.kind > NumberOtherFloat) float_write(text, type.kind, bits);
    else if (type.kind == NumberSigned) text_signed(text, sign_extend(bits, type.width > 32 ? 64 : 32));
    else text_unsigned(text, bits);
}

void number_write_shortest(Text *text, NumberType type, uint64_t bits) {
    if (type.kind > NumberOtherFloat) float_write_shortest(text, type.kind, bits);
    else number_write(text, type, bits);
}
