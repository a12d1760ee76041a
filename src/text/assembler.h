// What the assembler's files share. A function that returns false has reported why, and the instruction is
// given up.
#pragma once

#include "grammar/grammar.h"
#include "text/source.h"
#include "text/symbols.h"

typedef struct Assembler {
    Scanner scanner;
    Symbols symbols;
    Source source;
    Arena *scratch, *arena; // the second holds the words
    Words words;

    // The instruction under way.
    Token opcode;
    const OpInfo *info;
    uint32_t type, last_id; // symbols: its result type, and the latest id among its operands
    uint32_t selector;      // the symbol whose type the cases of an OpSwitch have
    bool is_raw;            // the grammar has no say in its remaining operands
} Assembler;

static inline void emit_word(Assembler *assembler, uint32_t word) {
    VEC_PUSH(assembler->arena, &assembler->words, word);
}

static inline Symbol *symbol_at(const Assembler *assembler, uint32_t index) {
    return &assembler->symbols.all.data[index];
}

// Reports an error at the token, and returns false.
bool assembler_error(Assembler *assembler, Token token, const char *format, ...) PRINTF_LIKE(3);
const char *assembler_quote(const Assembler *assembler, Token token);

static inline const char *assembler_name(const Assembler *assembler, const Symbol *symbol) {
    return assembler_quote(assembler, symbol_token(&assembler->symbols, symbol));
}

// ---- operands.c ----

bool assemble_id(Assembler *assembler, Token token);
bool assemble_operand(Assembler *assembler, OperandKind kind);
bool assemble_operands(Assembler *assembler, Range specs);

// An id, a string, a 32-bit number or a !word: all that can be read without the grammar.
bool assemble_raw_operand(Assembler *assembler);
