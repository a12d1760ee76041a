// Types and constants: questions about them, and making them.
//
// What is made here is interned: asking twice gives the same id, which is the input's own declaration if
// it has an undecorated one. SPIR-V keeps duplicate arrays, structs and pointers distinct, and so does Smelt.
#pragma once

#include "base/bits.h"
#include "ir/operands.h"

enum { MOST_COMPONENTS = 16 }; // of a vector, unless an extension allows any length

// The undecorated global with this shape, added at the end of the globals if there is none.
Id ir_intern(Module *module, Op op, Id type, const uint32_t *operands, uint32_t count);

// Adds a declaration that is in no list at the end of the globals, and returns its id; or, if `merges` and an
// equal one is there already, returns that one's and leaves it out.
Id ir_declare(Module *module, Inst *inst, bool merges);

// Call after changing or decorating a type or constant in place. Removing one needs no call.
void ir_forget_interned(Module *module);

// ---- Types ----

static inline Id type_void(Module *module) { return ir_intern(module, OpTypeVoid, 0, NULL, 0); }
static inline Id type_bool(Module *module) { return ir_intern(module, OpTypeBool, 0, NULL, 0); }
static inline Id type_int(Module *module, uint32_t width, bool is_signed) {
    return ir_intern(module, OpTypeInt, 0, WORDS(width, is_signed));
}
static inline Id type_uint32(Module *module) { return type_int(module, 32, false); }
static inline Id type_float(Module *module, uint32_t width) { return ir_intern(module, OpTypeFloat, 0, WORDS(width)); }
static inline Id type_pointer(Module *module, StorageClass storage, Id pointee) {
    return ir_intern(module, OpTypePointer, 0, WORDS(storage, pointee));
}

// The scalar itself for a count of 1.
static inline Id type_vector(Module *module, Id scalar, uint32_t count) {
    return count == 1 ? scalar : ir_intern(module, OpTypeVector, 0, WORDS(scalar, count));
}

// The component type of a vector; any other type itself.
static inline Inst *type_scalar(const Module *module, Id type) {
    Inst *inst = ir_get(module, type);
    return inst->op == OpTypeVector ? ir_operand(module, inst, TYPE_ELEMENT) : inst;
}

// The component count of a vector; 1 for any other type.
static inline uint32_t type_components(const Module *module, Id type) {
    const Inst *inst = ir_get(module, type);
    return inst->op == OpTypeVector ? inst->operands[TYPE_LENGTH] : 1;
}

// `scalar`, or a vector of it that is as long as `like`.
static inline Id type_like(Module *module, Id like, Id scalar) {
    return type_vector(module, scalar, type_components(module, like));
}

// The same for unsigned integers of this width.
static inline Id type_int_like(Module *module, Id like, uint32_t width) {
    return type_like(module, like, type_int(module, width, false));
}

// Each a scalar, or a vector of them.
static inline bool type_is_integer(const Module *module, Id type) { return type_scalar(module, type)->op == OpTypeInt; }
static inline bool type_is_float(const Module *module, Id type) { return type_scalar(module, type)->op == OpTypeFloat; }

static inline bool type_is_aggregate(const Module *module, Id type) {
    return ir_op(module, type) == OpTypeStruct || ir_op(module, type) == OpTypeArray;
}

// The bits in a number or in each component of a vector of numbers; 0 for any other type.
static inline uint32_t type_width(const Module *module, Id type) {
    const Inst *scalar = type_scalar(module, type);
    return scalar->op == OpTypeInt || scalar->op == OpTypeFloat ? scalar->operands[NUMBER_WIDTH] : 0;
}

// 0 unless it is a typed pointer.
static inline Id type_pointee(const Module *module, Id type) {
    const Inst *inst = ir_get(module, type);
    return inst->op == OpTypePointer ? inst->operands[POINTER_POINTEE] : 0;
}

static inline StorageClass storage_of(const Module *module, Id pointer) {
    return (StorageClass)ir_type_of(module, pointer)->operands[POINTER_STORAGE];
}

// What a variable holds; 0 for an untyped one that does not say.
static inline Id variable_data_type(const Module *module, const Inst *variable) {
    if (variable->op == OpVariable) return type_pointee(module, variable->type);
    return variable->count > UNTYPED_VARIABLE_DATA ? variable->operands[UNTYPED_VARIABLE_DATA] : 0;
}

// How many parts a vector, matrix, array or struct has; 0 for any other type, or if it is not yet fixed.
uint32_t type_part_count(const Module *module, Id type);

// The type of a composite's part; 0 if it has no such part.
Id type_part(const Module *module, Id type, uint32_t index);

// ---- Constants ----

// A bool, or a number with these bits, of which those past its width are ignored.
Id constant_scalar(Module *module, Id type, uint64_t bits);

// Likewise, in every component if the type is a vector.
Id constant_splat(Module *module, Id type, uint64_t bits);
Id constant_real(Module *module, Id type, double number); // likewise, of floats of 32 or 64 bits

static inline Id constant_bool(Module *module, bool value) { return constant_scalar(module, type_bool(module), value); }
static inline Id constant_uint32(Module *module, uint32_t value) {
    return constant_scalar(module, type_uint32(module), value);
}
static inline Id constant_null(Module *module, Id type) { return ir_intern(module, OpConstantNull, type, NULL, 0); }
static inline Id constant_undef(Module *module, Id type) { return ir_intern(module, OpUndef, type, NULL, 0); }

// Reads a scalar constant, zero-extended. False for anything else, specialization constants too.
bool constant_value(const Module *module, Id id, uint64_t *bits);

// A part of a composite constant, a null or an undefined value; 0 for anything else.
Id constant_part(Module *module, Id id, uint32_t index);
