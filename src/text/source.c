#include "text/source.h"

#include "base/bytes.h"
#include "base/text.h"
#include "binary/stream.h"

enum { MOST_QUOTED_BYTES = 60 };

// By its byte-order mark, or by the zero beside each of its first ASCII characters.
static bool is_wide_text(const char *text, const char *end) {
    Bytes all = bytes_between(text, end);
    if (bytes_begin_with(all, "\xff\xfe") || bytes_begin_with(all, "\xfe\xff")) return true;
    if (end - text < 16) return false;
    for (int i = 0, zero = text[0] != 0; i < 16; i += 2) {
        char character = text[i + !zero];
        if (text[i + zero] || character < '\t' || character > '~') return false;
    }
    return true;
}

Source source_open(Job *job, const void *bytes, size_t size) {
    if (size == 0) job_fail(job, SMELT_INVALID_INPUT, "the input is empty");
    if (size > INT32_MAX) job_fail(job, SMELT_LIMIT_EXCEEDED, "the input is larger than the limit of 2 GiB");
    if (stream_has_magic(bytes, size)) {
        job_fail(job, SMELT_INVALID_INPUT, "the input is a binary SPIR-V module already, not assembly");
    }
    const char *text = bytes, *end = text + size;
    if (is_wide_text(text, end)) {
        job_fail(job, SMELT_INVALID_INPUT, "the input is UTF-16 or UTF-32 text: save it as UTF-8");
    }
    if (size > 1 && !end[-1]) end--; // the terminator of a C string
    if (memchr(text, 0, (size_t)(end - text))) {
        job_fail(job, SMELT_INVALID_INPUT,
                 "not a SPIR-V module: it does not begin with the magic number 0x%08x, and it is not text",
                 SPIRV_MAGIC);
    }
    text = without_byte_order_mark(bytes_between(text, end)).data;
    const char *newline = memchr(text, '\n', (size_t)(end - text));
    const char *comment = newline ? NULL : memchr(text, ';', (size_t)(end - text));
    if (comment && memchr(comment, '\r', (size_t)(end - comment - 1))) { // the comment would swallow all the rest
        job_fail(job, SMELT_INVALID_INPUT, "the input's lines end in a bare CR: save it with LF or CRLF");
    }
    return (Source){.text = text, .end = end, .has_crlf = newline && newline > text && newline[-1] == '\r'};
}

uint32_t source_version(const Source *source) {
    static const char prefix[] = "; Version: 1.";
    const char *end = source->end;
    for (const char *text = source->text; text && text < end; text = memchr(text, '\n', (size_t)(end - text))) {
        while (text < end && (uint8_t)*text <= ' ') text++;
        if (text == end || *text != ';') break;
        if (!bytes_begin_with(bytes_between(text, end), prefix)) continue;
        const char *minor = text + strlen(prefix);
        if (minor == end || (minor + 1 < end && minor[1] >= '0' && minor[1] <= '9')) continue;
        uint32_t version = SPIRV_1_0 + (uint8_t)(*minor - '0');
        if (version <= VERSION_NEWEST) return version;
    }
    return VERSION_NEWEST;
}

smelt_diagnostic source_where(Source *source, const char *place) {
    if (!source->known || place < source->known) {
        source->known = source->text;
        source->known_line = source->known_column = 1;
    }
    for (; source->known < place; source->known++) {
        source->known_line += *source->known == '\n';
        source->known_column = *source->known == '\n' ? 1 : source->known_column + 1;
    }
    return (smelt_diagnostic){.line = source->known_line, .column = source->known_column};
}

const char *source_quote(Arena *arena, const char *text, size_t length) {
    size_t shown = 0;
    while (shown < MIN(length, MOST_QUOTED_BYTES) && text[shown] != '\n' && text[shown] != '\r') shown++;
    return arena_format(arena, "'%.*s%s'", (int)shown, text, shown < length ? "..." : "");
}
