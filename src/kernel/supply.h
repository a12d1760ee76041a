// Smelt's own code for the OpenCL.std instructions that libclc lacks.
//
// Each function builds before `inst`, which is valid, and may use further OpenCL.std instructions.
#pragma once

#include "ir/annotations.h"
#include "ir/builder.h"

// Fails the job if the instruction takes or gives a vector of a length that OpenCL lacks.
void check_vector_lengths(const Module *module, Inst *inst);

// All code for kernels is on unsigned integers, but validation holds only the 32-bit ones to that. Casts the signed
// operands, and returns true if the instruction had to be replaced for its result's sake.
bool drop_signs(Module *module, Inst *inst);

// Halves go through float. A second result goes through a private variable, from which it can be stored in any address
// space, the generic one included. Replaces the instruction, or returns false if neither is needed.
bool adapt_to_libclc(Module *module, Inst *inst);

// Each replaces the instruction, or returns false if it is none of its own.
bool supply_by_formula(Module *module, Inst *inst);
bool supply_vector_access(Module *module, Inst *inst); // loads, stores and shuffles
bool supply_gamma(Module *module, Inst *inst);

// Likewise, by code round instructions that libclc is still to supply. Those are noted in `is_mended`.
bool mend_library_call(Arena *arena, Module *module, Inst *inst, Map *is_mended);

// The float for each 16-bit integer that holds a half, and the reverse, which takes doubles too. Neither needs the
// capability Float16.
Id build_half_to_float(Builder *builder, Id halves, Id type);
Id build_float_to_half(Builder *builder, Id set, Id floats, FPRoundingMode rounding);

// The value itself if it has the type, and otherwise its conversion.
Id coerce(Builder *builder, Op conversion, Id value, Id type);

// Keeps floating-point arithmetic from being rearranged; leaves any other instruction alone.
void mark_exact(Module *module, Inst *inst);

// Declares Int64, Vector16 and the like for the types that the module has.
void declare_capabilities_for_types(Module *module);
bool is_capability_for_types(Capability capability);
