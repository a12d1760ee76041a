// smelt_identify.
#include "binary/stream.h"
#include "external/apple.h"
#include "text/hex_dump.h"

// The first thing in assembly, after any comments, is a result, an opcode or a raw word.
static bool is_assembly(const char *text, const char *end) {
    for (bool is_comment = false; text < end; text++) {
        is_comment = *text != '\n' && (is_comment || *text == ';');
        if (is_comment || (uint8_t)*text <= ' ') continue;
        return *text == '%' || *text == '!' ||
               (end - text > 2 && memcmp(text, "Op", 2) == 0 && text[2] >= 'A' && text[2] <= 'Z');
    }
    return false;
}

smelt_format smelt_identify(const void *data, size_t size) {
    enum { SAMPLE_BYTES = 4096 };
    if (!data || !size) return SMELT_FORMAT_UNKNOWN;
    if (stream_has_magic(data, size)) return SMELT_FORMAT_SPIRV;
    if (is_metallib((Bytes){data, size})) return SMELT_FORMAT_METALLIB;
    Source source = {.text = data, .end = (const char *)data + size};
    if (!source.end[-1]) source.end--; // the terminator of a C string
    size_t length = (size_t)(source.end - source.text);
    if (!length || memchr(data, 0, MIN(length, SAMPLE_BYTES))) return SMELT_FORMAT_UNKNOWN;
    source.text = without_byte_order_mark((Bytes){data, length}).data;
    bool is_spirv = is_assembly(source.text, source.end) || source_is_hex_dump(&source);
    return is_spirv ? SMELT_FORMAT_SPIRV_TEXT : SMELT_FORMAT_TEXT;
}
