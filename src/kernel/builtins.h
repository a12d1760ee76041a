// LLVM's SPIR-V back end leaves some of OpenCL C's built-ins as calls of imported functions.
#pragma once

#include "kernel/supply.h"

// Before a built-in's mangled name, this keeps LLVM from knowing it.
#define HIDDEN_BUILTIN "smelt."

// CLK_R and CLK_SNORM_INT8, from which OpenCL counts what SPIR-V counts from 0.
enum { FIRST_CHANNEL_ORDER = 0x10b0, FIRST_CHANNEL_TYPE = 0x10d0 };

// Returns the name in the source. `parameters` is the rest of a mangled symbol, or else "".
const char *split_symbol(Arena *arena, const char *symbol, const char **parameters);

// Whether it is the symbol of one of OpenCL C's convert_* functions.
bool is_conversion(Arena *arena, const char *symbol);

// Whether LLVM 22's back end makes wrong code of this function of LLVM IR, or fails on it.
bool is_mistranslated(Arena *arena, const char *symbol);

typedef struct BuiltinCall {
    Builder builder; // before the call
    Inst *inst;
    const char *name;       // as in the source
    const char *parameters; // their part of the mangled name
    const Id *arguments;
    uint32_t count;
} BuiltinCall;

// Each turns the call into an instruction, if it has such a name and signature; else returns false.
bool supply_synchronization(BuiltinCall *call); // atomics and fences
bool supply_conversion(BuiltinCall *call, const Inst *from, const Inst *to);

// What follows the prefix; NULL if the text is NULL or does not begin with it.
static inline const char *after_prefix(const char *text, const char *prefix) {
    return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

// The first argument, which is a pointer, as one to this type.
Id builtin_pointer_to(BuiltinCall *call, Id pointee);
