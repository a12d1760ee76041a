// The part of the Itanium C++ ABI's section 5.1, "External Names", that OpenCL C's overloads use.
#include "base/bytes.h"
#include "base/text.h"
#include "link/describe.h"

enum { MOST_BYTES = 512, MOST_NESTING = 16 };

typedef struct Parser {
    Arena *arena;
    const char *at;
    VEC(const char *) substitutions;
} Parser;

static const char *const builtin_types['z' + 1] = {
    ['a'] = "char",  ['b'] = "bool",   ['c'] = "char", ['d'] = "double",    ['f'] = "float",
    ['h'] = "uchar", ['i'] = "int",    ['j'] = "uint", ['l'] = "long",      ['m'] = "ulong",
    ['s'] = "short", ['t'] = "ushort", ['v'] = "void", ['x'] = "long long", ['y'] = "unsigned long long",
    ['z'] = "...",
};

// The first four are OpenCL's address spaces.
static const struct {
    const char *code, *word;
} qualifiers[] = {
    {"U3AS1", "global"}, {"U3AS2", "constant"}, {"U3AS3", "local"}, {"U3AS4", "generic"},
    {"r", "restrict"},   {"V", "volatile"},     {"K", "const"},
};

static bool take(Parser *parser, const char *code) {
    if (!begins_with(parser->at, code)) return false;
    parser->at += strlen(code);
    return true;
}

static bool is_digit(char character) { return character >= '0' && character <= '9'; }

static uint32_t parse_number(Parser *parser) {
    uint32_t number = 0;
    while (is_digit(*parser->at) && number < MOST_BYTES) number = number * 10 + (uint32_t)(*parser->at++ - '0');
    return number;
}

static const char *parse_identifier(Parser *parser) {
    uint32_t length = parse_number(parser);
    if (!length || length > strlen(parser->at)) return NULL;
    parser->at += length;
    return arena_string(parser->arena, parser->at - length, length);
}

static const char *remember(Parser *parser, const char *text) {
    if (text) VEC_PUSH(parser->arena, &parser->substitutions, text);
    return text;
}

// After the S.
static const char *parse_substitution(Parser *parser) {
    uint32_t index = 0;
    if (is_digit(*parser->at)) index = (uint32_t)(*parser->at++ - '0') + 1;
    else if (*parser->at >= 'A' && *parser->at <= 'Z') index = (uint32_t)(*parser->at++ - 'A') + 11;
    return take(parser, "_") && index < parser->substitutions.count ? parser->substitutions.data[index] : NULL;
}

static const char *parse_name(Parser *parser) {
    if (!take(parser, "N")) return parse_identifier(parser);
    const char *name = take(parser, "S") ? parse_substitution(parser) : remember(parser, parse_identifier(parser));
    for (const char *part; name && (part = parse_identifier(parser));) {
        name = arena_format(parser->arena, "%s::%s", name, part);
        if (take(parser, "E")) return name;
        remember(parser, name);
    }
    return NULL;
}

static const char *parse_base_type(Parser *parser) {
    if (take(parser, "Dh")) return "half";
    if (take(parser, "S")) return parse_substitution(parser);
    if (*parser->at >= 'a' && *parser->at <= 'z') return builtin_types[(uint8_t)*parser->at++];
    return remember(parser, parse_name(parser));
}

// What wraps the type that follows.
typedef struct Wrapper {
    const char *before, *after;
} Wrapper;

static bool parse_wrapper(Parser *parser, Wrapper *wrapper) {
    *wrapper = (Wrapper){"", ""};
    if (take(parser, "P")) wrapper->after = "*";
    else if (take(parser, "R")) wrapper->after = "&";
    else if (take(parser, "U7_Atomic")) wrapper->before = "atomic_";
    else if (take(parser, "Dv")) {
        wrapper->after = arena_format(parser->arena, "%u", parse_number(parser));
        take(parser, "_");
    } else {
        for (size_t i = 0; i < COUNT_OF(qualifiers); i++) {
            if (!take(parser, qualifiers[i].code)) continue;
            wrapper->before = arena_format(parser->arena, "%s%s ", wrapper->before, qualifiers[i].word);
        }
    }
    return *wrapper->before || *wrapper->after;
}

static const char *parse_type(Parser *parser) {
    Wrapper wrappers[MOST_NESTING];
    uint32_t count = 0;
    while (count < MOST_NESTING && parse_wrapper(parser, &wrappers[count])) count++;
    const char *type = parse_base_type(parser);
    while (type && count--) {
        Wrapper wrapper = wrappers[count];
        bool is_on_pointer = *wrapper.before && type[strlen(type) - 1] == '*';
        type = remember(parser, is_on_pointer
                                    ? arena_format(parser->arena, "%s %s", type, wrapper.before)
                                    : arena_format(parser->arena, "%s%s%s", wrapper.before, type, wrapper.after));
    }
    return type;
}

const char *demangle(Arena *arena, const char *name) {
    Parser parser = {.arena = arena, .at = name};
    bool is_mangled = take(&parser, "_ZL") || take(&parser, "_Z"); // the first is for a static function
    const char *function = is_mangled && strlen(name) <= MOST_BYTES ? parse_name(&parser) : NULL;
    if (!function || !*parser.at) return function;
    Text text = {.arena = arena};
    text_format(&text, "%s(", function);
    if (strcmp(parser.at, "v") == 0) parser.at++;
    while (*parser.at) {
        const char *type = parse_type(&parser);
        if (!type) return NULL;
        text_format(&text, "%s%s", type, *parser.at ? ", " : "");
    }
    text_char(&text, ')');
    return text_string(&text);
}
