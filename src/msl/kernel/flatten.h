// Metal cannot say all that C can of layout (packed structs, wide vectors), and LLVM's pointer types mean little. So
// after flattening, a pointer points only to a unit: a number, or a vector of at most four. Members are reached by
// their offsets, and a variable is an array of units. Only a variable that is always reached by its own type, so that
// its layout cannot show, stays as it is.
#pragma once

#include "msl/kernel/kernel.h"

typedef struct Retyping {
    Inst *pointer;
    StorageClass storage;
    Id pointee;
} Retyping;

typedef struct Flattener {
    Msl *msl;
    Module *module;
    CLayout layout;
    Id index_type;
    bool *is_typed;     // by id: the pointers that keep their pointees: such variables, and the chains into them
    Id typed_limit;     // of those ids
    VEC(Inst *) users;  // the instructions that name a variable
    Map misaligned;     // pointers into packed structs
    VEC(Retyping) kept; // pointers whose pointee is no unit
} Flattener;

static inline bool is_typed(const Flattener *flattener, Id id) {
    return id < flattener->typed_limit && flattener->is_typed[id];
}

enum { LARGEST_WORD = 16 };

// The unit of so many bytes, a power of two up to that, in which memory is moved or kept whatever it holds.
static inline Id type_word(Module *module, uint64_t size) {
    return type_vector(module, type_int(module, (uint32_t)MIN(size, 4) * 8, false), (uint32_t)MAX(size / 4, 1));
}

// ---- flatten.c ----

// What a pointer to this type comes to point to; the type itself if it is opaque.
Id unit_of(Flattener *flattener, Id type);

static inline uint64_t size_of(const Flattener *flattener, Id type) { return c_extent(&flattener->layout, type).size; }

// A pointer to `unit`, that many bytes on.
Id build_address(Flattener *flattener, Builder *builder, Id pointer, uint64_t offset, Id unit);

// Gives the pointer this pointee once all others point to units.
void keep_pointee(Flattener *flattener, Inst *pointer, Id pointee);

// ---- flatten_variables.c ----

void find_typed_variables(Flattener *flattener);
void flatten_variables(Flattener *flattener);

// ---- flatten_accesses.c ----

void flatten_load(Flattener *flattener, Inst *load);
void flatten_store(Flattener *flattener, Inst *store);
void flatten_copy(Flattener *flattener, Inst *copy);
