// The linker, as steps that a pipeline puts in order. Each is safe on a module that was loaded and not validated.
#pragma once

#include "ir/annotations.h"

// The part of a linked module that came from one input: the ids from `first` up to the next unit's.
typedef struct Unit {
    const char *name;
    Id first;
} Unit;

typedef struct Linker {
    Module *module;
    VEC(Unit) units; // in the module's arena
    bool allows_pointer_mismatch;
} Linker;

// Begins with this module, which the others join.
Linker link_begin(Module *module, const char *name);

// The name of the input that an instruction came from.
const char *link_unit_name(const Linker *linker, Id id);

// Moves all of `other`, a module of the same job, to the end of the linker's. It merges nothing, and the result has
// the higher of the two versions. Fails the job if their addressing or memory models differ.
void link_absorb(Linker *linker, Module *other, const char *name);

// Replaces each capability, extension, string, type and constant from `first` on by the earliest equal one.
void merge_declarations(Module *module, Id first);

// Replaces each import, and each spare copy of a LinkOnceODR symbol, by the definition, if there is one.
// Declarations must be merged. Fails the job on symbols that are doubled or mismatched.
void resolve_symbols(Linker *linker);

// Moves the variables, and the globals that use them, to the end, each after those that it uses.
void order_variables(Module *module);

// Each fails the job on what its name says.
void check_no_imports(const Linker *linker);
void check_entry_points_differ(const Linker *linker);

// Makes the definitions from `first` on private to the module.
void hide_exports(Module *module, Id first);

// Declares the capability Linkage if the module needs it, and not otherwise.
void settle_linkage_capability(Module *module);

// Adds to each entry point's interface the variables that it reaches and must list.
void complete_interfaces(Module *module);

// Whether each interface has as many ids as there are variables that it might have to list, as clang's do.
bool interfaces_are_full(const Module *module);

// ---- Symbols ----

// NULL if it has no linkage.
const char *symbol_name(const Module *module, Id id);

// It must have linkage.
LinkageType symbol_linkage(const Module *module, Id id);

// Replaces any linkage that it has.
void set_symbol(Module *module, Id id, const char *name, LinkageType linkage);

// The functions and variables that have linkage, in the order of their ids.
Ids find_symbols(Arena *arena, const Module *module);
