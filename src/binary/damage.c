// A conversion is named only if the instructions do not end with the file, and do once it is undone.
#include "binary/damage.h"

#include "base/text.h"
#include "binary/stream.h"

#define COPY_AS_BINARY ": copy it in binary mode, and give Git '*.spv binary' in .gitattributes"

enum { WORD = sizeof(uint32_t), HEADER_BYTES = HEADER_WORDS * WORD };

// 0 past the end.
static uint32_t word_at(Bytes module, size_t place) {
    const uint8_t *bytes = module.data;
    bool is_big_endian = bytes[0] == SPIRV_MAGIC >> 24;
    uint32_t word = 0;
    for (size_t i = 0; i < WORD && place + WORD <= module.size; i++)
        word |= (uint32_t)bytes[place + i] << 8 * (is_big_endian ? WORD - 1 - i : i);
    return word;
}

// Where the instruction that begins here ends; 0 if none begins here, or if it does not fit.
static size_t end_of(Bytes module, size_t place) {
    uint32_t word = word_at(module, place);
    size_t end = place + (size_t)word_length(word) * WORD;
    return grammar_op(word_opcode(word)) && end > place && end <= module.size ? end : 0;
}

// Where the whole instructions from `place` on end.
static size_t walk(Bytes module, size_t place) {
    for (size_t end; (end = end_of(module, place));) place = end;
    return place;
}

static bool is_whole(Bytes module) { return walk(module, HEADER_BYTES) == module.size; }

static bool ends_function(Bytes module, size_t end) {
    return end > HEADER_BYTES && word_at(module, end - WORD) == first_word(OpFunctionEnd, 1);
}

// Text that is followed by an instruction can look like one itself, but hardly like several.
static bool resumes_at(Bytes module, size_t place) {
    enum { CONVINCING = 4 };
    for (int i = 0; i < CONVINCING && place && place != module.size; i++) place = end_of(module, place);
    return place != 0;
}

// Whether the module is whole if each LF in a string may have lost a CR. It cannot be known which did.
static bool is_whole_but_for_returns(Bytes module) {
    const uint8_t *bytes = module.data;
    if (!ends_function(module, module.size)) return false;
    for (size_t place = HEADER_BYTES; place != module.size;) {
        uint32_t word = word_at(module, place);
        size_t end = place + (size_t)word_length(word) * WORD, newlines = 0;
        if (!grammar_op(word_opcode(word)) || end == place) return false;
        if (grammar_op(word_opcode(word))->op_class == ClassDebug) {
            for (size_t i = place + WORD; i < MIN(end, module.size); i++) newlines += bytes[i] == '\n';
        }
        size_t lost = 0;
        while (newlines && lost <= newlines && !resumes_at(module, end - lost)) lost++;
        place = end - (lost <= newlines ? lost : 0);
        if (place > module.size) return false;
    }
    return true;
}

static bool has_gained_returns(Arena *arena, Bytes module) {
    const char *bytes = module.data;
    Text undone = {.arena = arena};
    for (size_t i = 0; i < module.size; i++) {
        if (bytes[i] == '\n' && bytes[i - 1] != '\r') return false;
        if (bytes[i] == '\n') undone.length--;
        text_char(&undone, bytes[i]);
    }
    return undone.length < module.size && is_whole_but_for_returns((Bytes){undone.data, undone.length});
}

// Each byte above 127 has become a character: its own in some code page, or U+FFFD.
static bool has_become_utf8(Arena *arena, Bytes module) {
    const uint8_t *bytes = module.data;
    Text undone = {.arena = arena};
    bool has_replacement = false;
    for (size_t i = 0, length; i < module.size; i += length) {
        length = bytes[i] < 0x80 ? 1 : bytes[i] < 0xc2 ? 0 : bytes[i] < 0xe0 ? 2 : bytes[i] < 0xf0 ? 3 : 4;
        if (!length || i + length > module.size) return false;
        for (size_t k = 1; k < length; k++) {
            if ((bytes[i + k] & 0xc0) != 0x80) return false;
        }
        has_replacement |= length == 3 && memcmp(bytes + i, "\xef\xbf\xbd", 3) == 0;
        text_char(&undone, (char)(length == 1 ? bytes[i] : bytes[i] << 6 | (bytes[i + 1] & 0x3f)));
    }
    return has_replacement || (undone.length < module.size && is_whole((Bytes){undone.data, undone.length}));
}

static bool has_magic_in_utf16(Bytes bytes) {
    enum { MARK_BYTES = 2 };
    const char *text = bytes.data;
    for (size_t start = 0; start < MARK_BYTES + 2 && start + 2 * WORD <= bytes.size; start++) {
        const char *at = text + start, low[] = {at[0], at[2], at[4], at[6]};
        if (stream_has_magic(low, sizeof low) && !(at[1] | at[3] | at[5])) return true;
    }
    return false;
}

// Of bytes that do not begin with the magic number.
static const char *describe_beginning(Bytes bytes) {
    Bytes unmarked = without_byte_order_mark(bytes);
    if (has_magic_in_utf16(bytes))
        return "the module was saved as UTF-16 text, as PowerShell's '>' does: write it with -o, or in binary mode";
    if (stream_has_magic(unmarked.data, unmarked.size))
        return "the module was saved as UTF-8 text, with a byte-order mark" COPY_AS_BINARY;
    if (bytes.size && bytes.size < WORD && memcmp(bytes.data, "\x03\x02\x23", bytes.size) == 0)
        return "the module is truncated: it ends within its magic number";
    return NULL;
}

static bool lacks_its_functions(Bytes module) {
    bool has_entry_point = false;
    for (size_t place = HEADER_BYTES; place < module.size; place = end_of(module, place)) {
        uint32_t opcode = word_opcode(word_at(module, place));
        if (opcode == OpFunction) return false;
        has_entry_point |= opcode == OpEntryPoint;
    }
    return has_entry_point;
}

static bool is_all_of(const char *bytes, size_t size, char one, char other) {
    while (size && (bytes[size - 1] == one || bytes[size - 1] == other)) size--;
    return !size;
}

const char *describe_damage(Arena *arena, Bytes bytes) {
    if (!stream_has_magic(bytes.data, bytes.size)) return describe_beginning(bytes);
    if (bytes.size < HEADER_BYTES) return NULL;
    if (bytes.size == HEADER_BYTES) return "the module is truncated: it has only its header";
    if (is_whole(bytes))
        return lacks_its_functions(bytes) ? "the module is truncated: it ends before its first function" : NULL;

    size_t end = walk(bytes, HEADER_BYTES), rest_size = bytes.size - end;
    const char *rest = (const char *)bytes.data + end;
    if (has_gained_returns(arena, bytes))
        return "the module was damaged by newline conversion, from LF to CRLF" COPY_AS_BINARY;
    if (has_become_utf8(arena, bytes)) return "the module was damaged by being saved as UTF-8 text" COPY_AS_BINARY;
    if (is_whole_but_for_returns(bytes))
        return "the module was damaged by newline conversion, from CRLF to LF" COPY_AS_BINARY;

    if (!ends_function(bytes, end)) return NULL;
    if (stream_has_magic(rest, rest_size)) return "the file holds one module after another: to join them, link them";
    if (is_all_of(rest, rest_size, '\r', '\n')) return "a newline has been added to the module's end" COPY_AS_BINARY;
    if (!is_all_of(rest, rest_size, 0, 0)) return NULL;
    return arena_format(arena, "the module is followed by %llu bytes of 0", (unsigned long long)rest_size);
}
