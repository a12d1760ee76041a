// The printer. It walks what raising has left, and decides nothing but spelling.
#pragma once

#include "msl/tree.h"

typedef struct Record {
    const char **members; // NULL until they are needed
    bool is_defined, is_pointed_to;
} Record;

typedef struct FunctionConstant {
    const char *name;
    Id type;
} FunctionConstant;

typedef struct Printer {
    Msl *msl;
    Module *module;
    Text *text;

    // The parts of the output. A type or a constant is added to its part when it is first spelled.
    Text types, constants, functions;
    Ids structs;
    VEC(Record) records; // one for each of those
    Map record_places;   // from 1

    VEC(FunctionConstant) function_constants;
    Map function_constant_places; // by index, from 1

    const char **spellings; // by id: a name, a type or a literal
    Names member_names;
    uint32_t scope;       // for names: the function being printed
    uint32_t temporaries; // how many it has numbered
    uint32_t depth;       // of braces
} Printer;

static inline void put(Printer *printer, const char *string) { text_add(printer->text, string); }

// The source's name for it, unless names are being stripped. May be NULL.
const char *wished_name(const Printer *printer, Id id);

// ---- types.c ----

const char *spell_type(Printer *printer, Id type);
const char *member_name(Printer *printer, const Inst *type, uint32_t member);

// `pointee` in an address space, and then `declarator`: "*", "&" or nothing.
void print_in_space(Printer *printer, Text *text, Id pointee, StorageClass storage, const char *declarator);

// That of a kernel's variable or table, if it asks for one.
void print_alignment(const Printer *printer, Text *text, Id id);

// Defines the structs that have been spelled, each after those that it holds.
void define_structs(Printer *printer);

// ---- constants.c ----

// A literal, or the name of a constant at program scope.
const char *spell_constant(Printer *printer, const Inst *constant);
const char *spell_zero(Printer *printer, Id type);

// ---- expressions.c ----

// In parentheses if it binds more loosely than `loosest`.
void print_value(Printer *printer, Id id, Precedence loosest);

// What a pointer points to.
void print_place(Printer *printer, Id pointer, Precedence loosest);

// What an instruction computes, even if it has a name.
void print_expression(Printer *printer, const Inst *inst, Precedence loosest);

// ".member[2].x", into `type`.
void print_literal_steps(Printer *printer, Id type, const uint32_t *indexes, uint32_t count);

// Whether a parameter of this pointer type is a pointer in Metal too, and not a reference.
bool is_pointer_parameter(const Msl *msl, Id type);

// ---- statements.c ----

// Gives it a name in the current function, and prints that.
void print_new_name(Printer *printer, Id id);
void print_block(Printer *printer, const Statement *list);
