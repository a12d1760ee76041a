// What the passes on generic pointers share.
#pragma once

#include "opt/edit.h"
#include "opt/effects.h"

static inline bool type_is_generic(const Module *module, Id type) {
    const Inst *inst = ir_get(module, type);
    return inst->op == OpTypePointer && inst->operands[POINTER_STORAGE] == StorageClassGeneric;
}

static inline bool is_generic(const Module *module, Id value) {
    return ir_op(module, value) != OpFunction && type_is_generic(module, ir_type_id(module, value));
}

// The same pointee in another space.
static inline Id type_in_space(Module *module, Id pointer_type, StorageClass storage) {
    return type_pointer(module, storage, type_pointee(module, pointer_type));
}

// Whether an instruction reads or writes through this operand, and takes a pointer into any space there.
bool accesses_through(const Inst *inst, uint32_t operand);

// What OpGenericPtrMemSemantics says of a space.
uint32_t semantics_of_space(StorageClass storage);

// The 64-bit integer that stands for a pointer as a generic one (see tags.c), and the plain address in such an integer.
Id build_tagged(Builder *builder, Id pointer, bool can_be_null);
Id build_untagged(Builder *builder, Id tagged);
