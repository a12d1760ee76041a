// Metal has no 64-bit atomics that return a value. They are done under a lock, on the two halves: one lock for all of
// threadgroup memory, and for device memory one of those in a buffer that the host clears, chosen by the address.
#include "msl/kernel/kernel.h"

static Id build_lock(Msl *msl, Builder *builder, Id pointer, Id type) {
    Module *module = msl->module;
    Id uint = type_uint32(module);
    if (storage_of(module, pointer) != StorageClassWorkgroup) {
        if (!msl->lock_buffer) msl->lock_buffer = new_global(msl, StorageClassStorageBuffer, uint, "locks");
        Id count = constant_scalar(module, type_int(module, 64, false), SMELT_MSL_LOCK_BYTES / 4);
        return BUILD_OPERATOR(msl, builder, "(@)$ + reinterpret_cast<ulong>($) / 8ul % $", Sum, type, msl->lock_buffer,
                              pointer, count);
    }
    if (!msl->group_lock) {
        msl->group_lock = new_global(msl, StorageClassWorkgroup, uint, "lock");
        ir_rewrite(module, ir_get(module, msl->group_lock), OpVariable,
                   WORDS(StorageClassWorkgroup, constant_null(module, uint)));
    }
    return BUILD_OPERATOR(msl, builder, "(@)$", Unary, type, msl->group_lock);
}

// A load adds 0, and a subtraction adds the negative.
static Id build_operand(Msl *msl, Builder *builder, const Inst *inst, Id type) {
    if (inst->op == OpAtomicLoad) return constant_scalar(msl->module, type, 0);
    if (inst->count <= ATOMIC_VALUE)
        return constant_scalar(msl->module, type, inst->op == OpAtomicIIncrement ? 1 : UINT64_MAX);
    Id value = inst->operands[inst->op == OpAtomicCompareExchange ? EXCHANGE_VALUE : ATOMIC_VALUE];
    return inst->op == OpAtomicISub ? BUILD_LOWERED(msl, builder, OpSNegate, type, value)
                                    : build_convert(builder, type, value);
}

// The rule's text names the operation.
static void lower_atomic(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    Id pointer = inst->operands[ATOMIC_POINTER];
    StorageClass storage = storage_of(module, pointer);
    if (storage == StorageClassUniform) refuse(msl, inst, "Metal has no atomics in constant memory");
    if (type_width(module, pointee_of(module, pointer)) != 64) {
        lower_as_in_shaders(msl, inst, rule);
        return;
    }
    require(msl, inst, FeatureLockedAtomics);
    Builder builder = builder_before(module, inst);
    Id type = type_int(module, 64, rule->sign == AsSigned),
       atomic = type_pointer(module, storage, spelled_type(msl, "atomic_uint"));
    Id operands[] = {build_lock(msl, &builder, pointer, atomic),
                     BUILD_OPERATOR(msl, &builder, "(@)$", Unary, atomic, pointer),
                     build_operand(msl, &builder, inst, type), inst->operands[inst->count - 1]};
    bool compares = inst->op == OpAtomicCompareExchange;
    Form form = {arena_format(msl->arena, "smelt_locked<smelt_%s>($...%s)", rule->form.text, compares ? ", true" : ""),
                 .flags = FORM_READS | FORM_WRITES | FORM_CONVERGENT, .helper = HelperLocked};
    become_form_as(msl, inst, inst->type ? type : 0, form, operands, compares ? 4 : 3);
}

const Rule lock_rules[] = {
    {OpAtomicLoad, lower_atomic, {"sum"}},
    {OpAtomicStore, lower_atomic, {"second"}},
    {OpAtomicExchange, lower_atomic, {"second"}},
    {OpAtomicCompareExchange, lower_atomic, {"second"}},
    {OpAtomicIIncrement, lower_atomic, {"sum"}},
    {OpAtomicIDecrement, lower_atomic, {"sum"}},
    {OpAtomicIAdd, lower_atomic, {"sum"}},
    {OpAtomicISub, lower_atomic, {"sum"}},
    {OpAtomicSMin, lower_atomic, {"min"}, AsSigned},
    {OpAtomicUMin, lower_atomic, {"min"}},
    {OpAtomicSMax, lower_atomic, {"max"}, AsSigned},
    {OpAtomicUMax, lower_atomic, {"max"}},
    {OpAtomicAnd, lower_atomic, {"and"}},
    {OpAtomicOr, lower_atomic, {"or"}},
    {OpAtomicXor, lower_atomic, {"xor"}},
    {0},
};
