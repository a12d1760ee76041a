// The atomics that only kernels have, in terms of those that shaders have; and those on private memory, which Metal
// lacks and no other thread can see, as plain accesses.
#include "msl/kernel/kernel.h"

static void expand_flag(Builder *builder, Inst *inst) {
    Module *module = builder->module;
    Id pointer = inst->operands[ATOMIC_POINTER], type = pointee_of(module, pointer),
       clear = constant_null(module, type);
    Id scope = inst->operands[ATOMIC_SCOPE], semantics = inst->operands[ATOMIC_SEMANTICS];
    if (inst->op == OpAtomicFlagClear) {
        ir_rewrite(module, inst, OpAtomicStore, WORDS(pointer, scope, semantics, clear));
        expand_atomic(module, inst);
        return;
    }
    Id old = BUILD(builder, OpAtomicExchange, type, pointer, scope, semantics, constant_scalar(module, type, 1));
    expand_atomic(module, ir_get(module, old));
    ir_rewrite(module, inst, OpINotEqual, WORDS(old, clear));
}

static Id build_new_value(Builder *builder, const Inst *inst, Id old) {
    Module *module = builder->module;
    Id type = inst->type,
       value = inst->count > ATOMIC_VALUE ? inst->operands[ATOMIC_VALUE] : constant_scalar(module, type, 1);
    switch (inst->op) {
    case OpAtomicIIncrement:
    case OpAtomicIAdd: return BUILD(builder, OpIAdd, type, old, value);
    case OpAtomicIDecrement:
    case OpAtomicISub: return BUILD(builder, OpISub, type, old, value);
    case OpAtomicAnd: return BUILD(builder, OpBitwiseAnd, type, old, value);
    case OpAtomicOr: return BUILD(builder, OpBitwiseOr, type, old, value);
    case OpAtomicXor: return BUILD(builder, OpBitwiseXor, type, old, value);
    case OpAtomicFAddEXT: return BUILD(builder, OpFAdd, type, old, value);
    case OpAtomicSMin: return build_opencl(builder, OpenclSMin, type, WORDS(old, value));
    case OpAtomicUMin: return build_opencl(builder, OpenclUMin, type, WORDS(old, value));
    case OpAtomicSMax: return build_opencl(builder, OpenclSMax, type, WORDS(old, value));
    case OpAtomicUMax: return build_opencl(builder, OpenclUMax, type, WORDS(old, value));
    case OpAtomicFMinEXT: return build_opencl(builder, OpenclFmin, type, WORDS(old, value));
    case OpAtomicFMaxEXT: return build_opencl(builder, OpenclFmax, type, WORDS(old, value));
    case OpAtomicCompareExchange: {
        Id matches = BUILD(builder, OpIEqual, type_bool(module), old, inst->operands[EXCHANGE_COMPARATOR]);
        return BUILD(builder, OpSelect, type, matches, inst->operands[EXCHANGE_VALUE], old);
    }
    default: return value;
    }
}

static void expand_private(Builder *builder, Inst *inst) {
    Module *module = builder->module;
    Id pointer = inst->operands[ATOMIC_POINTER];
    if (inst->op == OpAtomicStore) {
        ir_rewrite(module, inst, OpStore, WORDS(pointer, inst->operands[ATOMIC_VALUE]));
        return;
    }
    Id old = build_load(builder, pointer);
    if (inst->op != OpAtomicLoad) BUILD(builder, OpStore, 0, pointer, build_new_value(builder, inst, old));
    ir_rewrite(module, inst, OpCopyObject, WORDS(old));
}

void expand_atomic(Module *module, Inst *inst) {
    Builder builder = builder_before(module, inst);
    if (inst->op == OpAtomicCompareExchangeWeak) inst->op = OpAtomicCompareExchange;
    if (inst->op == OpAtomicFlagClear || inst->op == OpAtomicFlagTestAndSet) expand_flag(&builder, inst);
    else if (storage_of(module, inst->operands[ATOMIC_POINTER]) == StorageClassFunction) expand_private(&builder, inst);
}
