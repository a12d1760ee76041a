#include "msl/kernel/records.h"

#include <stdlib.h>

#include "ir/types.h"

enum { WORD = sizeof(uint32_t) };
enum { MOST_DIGITS = 4 }; // of a width or a precision

const char *next_specifier(const char *format, Specifier *specifier) {
    static const char digits[] = "0123456789";
    const char *start = strchr(format, '%');
    if (!start) return NULL;
    const char *at = start + 1 + strspn(start + 1, "-+ #0");
    at += MIN(strspn(at, digits), MOST_DIGITS);
    if (*at == '.') at += 1 + MIN(strspn(at + 1, digits), MOST_DIGITS);
    *specifier = (Specifier){start, (uint32_t)(at - start), 1, 32};
    if (*at == 'v') {
        specifier->count = (uint32_t)MIN(strtoul(at + 1, NULL, 10), MOST_COMPONENTS);
        at += 1 + strspn(at + 1, digits);
    }
    size_t length = strspn(at, "hl");
    if (length == 1) specifier->width = *at == 'l' ? 64 : 16;
    else if (length) specifier->width = at[1] == 'h' ? 8 : *at == 'l' ? 64 : 32;
    specifier->letter = at[length];
    return at + length + (specifier->letter != '\0');
}

typedef struct Reader {
    Job *job;
    const char *at, *end;
} Reader;

typedef struct Item {
    uint32_t kind; // ItemKind; 0 past the last
    uint64_t bits;
    const char *text;
} Item;

static const char *take(Reader *reader, size_t words) {
    if (words > (size_t)(reader->end - reader->at) / WORD)
        job_fail(reader->job, SMELT_INVALID_INPUT, "the printf buffer is cut short, or a kernel has overwritten it");
    reader->at += words * WORD;
    return reader->at - words * WORD;
}

static uint32_t take_word(Reader *reader) {
    uint32_t word;
    memcpy(&word, take(reader, 1), WORD);
    return word;
}

static Reader take_part(Reader *reader, size_t words) {
    const char *start = take(reader, words);
    return (Reader){reader->job, start, reader->at};
}

static Item take_item(Reader *reader) {
    if (reader->at == reader->end) return (Item){0};
    Item item = {take_word(reader)};
    if (item.kind == ItemText) {
        const char *end = memchr(reader->at, 0, (size_t)(reader->end - reader->at));
        item.text = take(reader, (size_t)((end ? end : reader->end) - reader->at) / WORD + 1);
        return item;
    }
    item.bits = take_word(reader);
    if (item.kind == ItemLong) item.bits |= (uint64_t)take_word(reader) << 32;
    return item;
}

static double real_of(Item item) {
    float narrow;
    double wide;
    memcpy(&narrow, &(uint32_t){(uint32_t)item.bits}, sizeof narrow);
    memcpy(&wide, &item.bits, sizeof wide);
    return item.kind == ItemFloat ? narrow : wide;
}

// Where the item does not suit the conversion, that is shown as it was written.
static void add_item(Text *text, const Specifier *specifier, const char *end, Item item) {
    char letter = specifier->letter;
    bool is_whole = (item.kind == ItemInt || item.kind == ItemLong) && letter && strchr("diouxX", letter);
    const char *style = arena_format(text->arena, "%.*s%s%c", (int)specifier->style_length, specifier->start,
                                     is_whole ? "ll" : "", letter);
    if (is_whole && strchr("di", letter)) text_format(text, style, (long long)sign_extend(item.bits, specifier->width));
    else if (is_whole) text_format(text, style, (unsigned long long)truncate_bits(item.bits, specifier->width));
    else if ((item.kind == ItemFloat || item.kind == ItemLong) && letter && strchr("aAeEfFgG", letter))
        text_format(text, style, real_of(item));
    else if (item.kind == ItemInt && letter == 'c') text_format(text, style, (int)(uint8_t)item.bits);
    else if (item.kind == ItemText && letter == 's') text_format(text, style, item.text);
    else if (item.kind == ItemLong && letter == 'p') text_format(text, "0x%llx", (unsigned long long)item.bits);
    else text_bytes(text, specifier->start, (size_t)(end - specifier->start));
}

static void add_record(Text *text, const char *format, Reader *items) {
    Specifier specifier;
    for (const char *rest; (rest = next_specifier(format, &specifier)); format = rest) {
        text_bytes(text, format, (size_t)(specifier.start - format));
        if (specifier.letter == '%') text_char(text, '%');
        for (uint32_t i = 0; specifier.letter != '%' && i < specifier.count; i++) {
            if (i) text_char(text, ',');
            add_item(text, &specifier, rest, take_item(items));
        }
    }
    text_add(text, format);
}

void decode_records(Text *text, const char *const *formats, size_t format_count, const void *buffer, size_t size) {
    Reader whole = {text->arena->job, buffer, (const char *)buffer + size};
    take(&whole, PRINTED_WORDS);
    Reader records = take_part(&whole, take_word(&whole));
    while (records.at != records.end) {
        Reader items = take_part(&records, (size_t)take_word(&records) - 1);
        Item format = take_item(&items);
        if (format.kind == ItemInt && format.bits < format_count) format.text = formats[format.bits];
        if (!format.text)
            job_fail(whole.job, SMELT_INVALID_INPUT, "a record of the printf buffer has none of these formats");
        add_record(text, format.text, &items);
    }
}
