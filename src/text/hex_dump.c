// Words are taken apart with their highest byte first, which makes a module of the other byte order.
#include "text/hex_dump.h"

#include "text/number.h"

static bool is_gap(char character) { return (uint8_t)character <= ' ' || character == ','; }

static const char *skip_gap(const char *text, const char *end) {
    while (text < end && is_gap(*text)) text++;
    return text;
}

// Steps over "0x" or "x", if it is there.
static const char *skip_prefix(const char *text, const char *end) {
    const char *mark = text + (*text == '0');
    return mark < end && (*mark | 0x20) == 'x' ? mark + 1 : text;
}

bool source_is_hex_dump(const Source *source) {
    const char *text = skip_gap(source->text, source->end);
    if (text == source->end) return false;
    text = skip_prefix(text, source->end);
    return text < source->end && (*text == '0' || *text == '3' || *text == '7');
}

static _Noreturn void fail(Arena *arena, Source *source, const char *place, const char *expected) {
    job_fail_at(arena->job, SMELT_INVALID_INPUT, source_where(source, place),
                "expected %s in this dump of a module, found %s", expected,
                source_quote(arena, place, (size_t)(source->end - place)));
}

Stream read_hex_dump(Arena *arena, Source source) {
    const char *end = source.end, *text = skip_gap(source.text, end);
    bool has_prefixes = skip_prefix(text, end) != text;
    uint32_t unit = 0; // in bytes: the first number tells. Bare digits are bytes, however they are grouped
    Text bytes = {.arena = arena};
    for (; text < end; text = skip_gap(text, end)) {
        const char *start = text, *digits = skip_prefix(text, end);
        uint32_t value = 0, most_digits = !has_prefixes ? 2 : 8;
        for (text = digits; text < end && digit_value(*text) < 16 && text - digits < most_digits; text++) {
            value = value << 4 | digit_value(*text);
        }
        if (!unit) unit = value > UINT8_MAX ? 4 : 1;
        if (!has_prefixes && text - start != 2) fail(arena, &source, start, "two hexadecimal digits");
        if (has_prefixes &&
            (digits == start || text == digits || (text < end && !is_gap(*text)) || (unit == 1 && value > UINT8_MAX))) {
            fail(arena, &source, start, unit == 1 ? "a byte such as 0x1f" : "a word such as 0x0002001f");
        }
        for (uint32_t i = unit; i--;) text_char(&bytes, (char)(value >> 8 * i));
    }
    return stream_open(arena, bytes.data, bytes.length);
}
