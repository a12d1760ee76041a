// The ids of an assembly file: their numbers, and what later literals need to know of them.
#pragma once

#include "base/table.h"
#include "base/vec.h"
#include "text/number.h"
#include "text/scanner.h"

typedef struct Symbol {
    uint32_t name, name_length; // in Symbols.text, with its %
    uint32_t id;
    NumberType number; // that it declares if it is a type, and that it has if it is a value
    uint8_t ext_set;   // ExtSet, if it is an import
    bool is_type;
    bool is_faulty; // its definition had an error, of which its uses say no more
} Symbol;

typedef struct Symbols {
    Arena *arena;
    const char *text;
    VEC(Symbol) all; // the first is a blank, which stands for an id that is given as a raw word
    Table by_name;
    uint32_t *by_plain_number;         // most names are numbers, which need no hashing
    uint32_t plain_count, plain_limit; // only so many are set, since the rest are seldom needed
    Map by_number;                     // only the numbers that are preserved
    uint32_t last_fresh, bound;
} Symbols;

static inline Token symbol_token(const Symbols *symbols, const Symbol *symbol) {
    return (Token){symbols->text + symbol->name, symbol->name_length};
}

// With `preserve_numbers`, an id whose name is a number gets that number, and the others fill the gaps.
Symbols symbols_open(Arena *arena, Scanner scanner, bool preserve_numbers);

// The index in `all` of the symbol, which is new if this is its first use; 0 if the token is no id.
uint32_t symbols_intern(Symbols *symbols, Token name);
