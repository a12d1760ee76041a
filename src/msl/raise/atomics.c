// Atomics. Memory keeps its plain type, and each operation casts its address.
#include "msl/raise/rules.h"

static bool is_long_extreme(const Module *module, const Inst *inst) {
    Id pointer = inst->operands[ATOMIC_POINTER];
    return (inst->op == OpAtomicUMin || inst->op == OpAtomicUMax) && has_explicit_layout(storage_of(module, pointer)) &&
           type_width(module, pointee_of(module, pointer)) == 64;
}

static void check_extreme(Msl *msl, const Inst *inst) {
    if (is_long_extreme(msl->module, inst)) require(msl, inst, FeatureAtomic64);
}

// The type on which Metal works. Floats are moved as their bits, which every version and address space allows.
static Id atomic_type(Msl *msl, const Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    Id type = pointee_of(module, inst->operands[ATOMIC_POINTER]);
    StorageClass storage = storage_of(module, inst->operands[ATOMIC_POINTER]);
    bool is_word = type_width(module, type) == 32 && ir_op(module, type) != OpTypeVector;
    if (storage != StorageClassWorkgroup && !has_explicit_layout(storage)) {
        refuse(msl, inst, "Metal has atomics only in buffers and workgroup memory");
    } else if (!is_word && !is_long_extreme(module, inst)) {
        refuse(msl, inst, "Metal's atomics are 32-bit, but for the unsigned minimum and maximum in buffers");
    } else if (inst->op == OpAtomicFAddEXT && storage == StorageClassWorkgroup) {
        refuse(msl, inst, "Metal adds floats atomically only in buffers");
    }
    if (!type_is_integer(module, type)) return inst->op == OpAtomicFAddEXT ? type : type_uint32(module);
    return rule->sign == AsGiven ? type : type_with_sign(module, type, rule->sign == AsSigned);
}

static Id build_as(Msl *msl, Builder *builder, Id type, Id value) {
    return ir_type_id(msl->module, value) == type ? value : BUILD_LOWERED(msl, builder, OpBitcast, type, value);
}

static void lower_atomic(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    add_fences(msl, inst);
    if (storage_of(module, inst->operands[ATOMIC_POINTER]) == StorageClassImage) {
        lower_image_atomic(msl, inst, rule);
        return;
    }
    Builder builder = builder_before(module, inst);
    Id type = atomic_type(msl, inst, rule), pointer = build_addressable(msl, &builder, inst->operands[ATOMIC_POINTER]);
    // Raising may yet move a buffer to another address space, but only from constant to device.
    StorageClass storage =
        storage_of(module, pointer) == StorageClassWorkgroup ? StorageClassWorkgroup : StorageClassStorageBuffer;
    Id atomic = spelled_type(msl, arena_format(msl->arena, "atomic_%s", scalar_name(module, type)));
    Id operands[3] = {BUILD_OPERATOR(msl, &builder, "(@)$", Unary, type_pointer(module, storage, atomic), pointer)};
    uint32_t count = 1;
    if (inst->op == OpAtomicIIncrement || inst->op == OpAtomicIDecrement)
        operands[count++] = constant_scalar(module, type, 1);
    for (uint32_t i = inst->count > EXCHANGE_VALUE ? EXCHANGE_VALUE : ATOMIC_VALUE; i < inst->count; i++) {
        operands[count++] = build_as(msl, &builder, type, inst->operands[i]);
    }
    Form form = rule->form;
    form.flags = FORM_READS | FORM_WRITES;
    if (type_width(module, type) == 64) {
        form.text = inst->op == OpAtomicUMin ? "atomic_min_explicit($, $, memory_order_relaxed)"
                                             : "atomic_max_explicit($, $, memory_order_relaxed)";
        form.flags |= FORM_NO_RESULT;
        become_form(msl, inst, form, operands, count);
    } else if (!inst->type || inst->type == type) {
        become_form(msl, inst, form, operands, count);
    } else {
        become_value(msl, inst,
                     build_as(msl, &builder, inst->type, build_form(msl, &builder, form, type, operands, count)));
    }
}

const Rule atomic_rules[] = {
    {OpAtomicLoad, lower_atomic, {"atomic_load_explicit($, memory_order_relaxed)"}},
    {OpAtomicStore, lower_atomic, {"atomic_store_explicit($, $, memory_order_relaxed)"}},
    {OpAtomicExchange, lower_atomic, {"atomic_exchange_explicit($, $, memory_order_relaxed)"}},
    {OpAtomicCompareExchange, lower_atomic, {"smelt_compare_exchange($, $, $)", .helper = HelperCompareExchange}},
    {OpAtomicIIncrement, lower_atomic, {"atomic_fetch_add_explicit($, $, memory_order_relaxed)"}},
    {OpAtomicIDecrement, lower_atomic, {"atomic_fetch_sub_explicit($, $, memory_order_relaxed)"}},
    {OpAtomicIAdd, lower_atomic, {"atomic_fetch_add_explicit($, $, memory_order_relaxed)"}},
    {OpAtomicISub, lower_atomic, {"atomic_fetch_sub_explicit($, $, memory_order_relaxed)"}},
    {OpAtomicSMin, lower_atomic, {"atomic_fetch_min_explicit($, $, memory_order_relaxed)"}, AsSigned},
    {OpAtomicUMin,
     lower_atomic,
     {"atomic_fetch_min_explicit($, $, memory_order_relaxed)"},
     AsUnsigned,
     .check = check_extreme},
    {OpAtomicSMax, lower_atomic, {"atomic_fetch_max_explicit($, $, memory_order_relaxed)"}, AsSigned},
    {OpAtomicUMax,
     lower_atomic,
     {"atomic_fetch_max_explicit($, $, memory_order_relaxed)"},
     AsUnsigned,
     .check = check_extreme},
    {OpAtomicAnd, lower_atomic, {"atomic_fetch_and_explicit($, $, memory_order_relaxed)"}},
    {OpAtomicOr, lower_atomic, {"atomic_fetch_or_explicit($, $, memory_order_relaxed)"}},
    {OpAtomicXor, lower_atomic, {"atomic_fetch_xor_explicit($, $, memory_order_relaxed)"}},
    {OpAtomicFAddEXT,
     lower_atomic,
     {"atomic_fetch_add_explicit($, $, memory_order_relaxed)"},
     .feature = FeatureFloatAtomics},
    {0},
};
