#include "text/symbols.h"

enum {
    TEXT_BYTES_PER_ID = 64, // a low first guess: spare room costs nothing until it is used, and to grow copies
    PLAIN_STEP = 1024,      // by_plain_number is cleared this far ahead
};

static uint32_t add_symbol(Symbols *symbols, Token name, uint32_t id) {
    VEC_PUSH(symbols->arena, &symbols->all,
             (Symbol){.name = (uint32_t)(name.text - symbols->text), .name_length = name.length, .id = id});
    symbols->bound = MAX(symbols->bound, id + 1);
    return symbols->all.count - 1;
}

static bool is_numeric(Token name, uint32_t *number) {
    uint64_t bits = 0;
    bool is_number = name.length > 1 && digit_value(name.text[1]) < 10 &&
                     !number_parse((NumberType){NumberUnsigned, 32}, name.text + 1, name.length - 1, &bits);
    *number = (uint32_t)bits;
    return is_number;
}

Symbols symbols_open(Arena *arena, Scanner scanner, bool preserve_numbers) {
    Symbols symbols = {.arena = arena, .text = scanner.token.text};
    uint32_t expected = (uint32_t)(scanner.end - scanner.cursor) / TEXT_BYTES_PER_ID;
    VEC_RESERVE(arena, &symbols.all, expected);
    table_reserve(arena, &symbols.by_name, expected / 6);
    symbols.plain_limit = expected * 6;
    symbols.by_plain_number = NEW_UNSET(arena, uint32_t, symbols.plain_limit);
    add_symbol(&symbols, (Token){symbols.text, 0}, 0);
    while (preserve_numbers && scanner.token.length) {
        Token token = scanner_take(&scanner);
        uint32_t number;
        if (token.text[0] != '%' || !is_numeric(token, &number)) continue;
        uint32_t *index = map_at(arena, &symbols.by_number, number);
        if (!*index) *index = add_symbol(&symbols, token, number);
    }
    return symbols;
}

static bool is_id(Token name) {
    for (uint32_t i = 1; i < name.length; i++) {
        if (!is_name_character(name.text[i])) return false;
    }
    return name.length > 1 && name.text[0] == '%';
}

static uint32_t add_fresh(Symbols *symbols, Token name) {
    do symbols->last_fresh++;
    while (symbols->by_number.count && map_get(&symbols->by_number, symbols->last_fresh));
    return add_symbol(symbols, name, symbols->last_fresh);
}

// The number in a name such as %27, or 0 for a name of any other form.
static uint32_t plain_number(Token name) {
    if (name.length > strlen("%999999999") || !token_begins(name, '%')) return 0;
    uint32_t number = 0;
    for (uint32_t i = 1; i < name.length; i++) {
        uint32_t digit = (uint8_t)name.text[i] - (uint32_t)'0';
        number = number * 10 + digit;
        if (digit > 9 || !number) return 0;
    }
    return number;
}

static uint32_t intern_plain(Symbols *symbols, Token name, uint32_t number) {
    if (number >= symbols->plain_count) {
        uint32_t count = MIN(number + PLAIN_STEP, symbols->plain_limit);
        memset(&symbols->by_plain_number[symbols->plain_count], 0, (count - symbols->plain_count) * sizeof(uint32_t));
        symbols->plain_count = count;
    }
    if (!symbols->by_plain_number[number]) symbols->by_plain_number[number] = add_fresh(symbols, name);
    return symbols->by_plain_number[number];
}

uint32_t symbols_intern(Symbols *symbols, Token name) {
    uint32_t number;
    if (symbols->by_number.count && token_begins(name, '%') && is_numeric(name, &number)) {
        return map_get(&symbols->by_number, number);
    }
    if ((number = plain_number(name)) && number < symbols->plain_limit) return intern_plain(symbols, name, number);
    uint32_t hash = hash_bytes(name.text, name.length), index;
    for (Probe probe = table_probe(&symbols->by_name, hash); (index = probe_next(&probe));) {
        Token known = symbol_token(symbols, &symbols->all.data[index]);
        if (known.length == name.length && same_bytes(known.text, name.text, name.length)) return index;
    }
    if (!is_id(name)) return 0;
    index = add_fresh(symbols, name);
    table_insert(symbols->arena, &symbols->by_name, hash, index);
    return index;
}
