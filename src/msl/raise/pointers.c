// Pointers as values: variable pointers and buffer device addresses.
#include "msl/raise/raise.h"
#include "msl/raise/rules.h"

Id build_addressable(Msl *msl, Builder *builder, Id pointer) {
    Module *module = msl->module;
    const Inst *chain = ir_get(module, pointer);
    if (chain->op != OpAccessChain || chain->count == CHAIN_INDEXES) return pointer;
    Id whole = last_container(module, chain);
    if (ir_op(module, whole) != OpTypeVector) return pointer;
    Id vector = build(builder, OpAccessChain, type_pointer(module, storage_of(module, pointer), whole), chain->operands,
                      chain->count - 1);
    Id first = build_form(msl, builder, (Form){"(@)$", Unary, FORM_CHEAP}, chain->type, WORDS(vector));
    return build_form(msl, builder, (Form){"$ + $", Sum, FORM_CHEAP}, chain->type,
                      WORDS(first, chain->operands[chain->count - 1]));
}

void address_components(Msl *msl, Routine *routine) {
    Module *module = msl->module;
    // In a kernel, flattening has left no such pointer.
    if (has_kernels(msl) || (!msl->has_pointer_values && !msl->has_cooperative_matrices)) return;
    FOR_EACH_INST_IN(inst, module, routine->function) {
        if (inst->op == OpAccessChain || inst->op == OpLoad) continue;
        FOR_EACH_USE(use, inst) {
            if (ir_op(module, *use) != OpAccessChain || (inst->op == OpStore && use == inst->operands) ||
                storage_of(module, *use) == StorageClassUniformConstant)
                continue;
            Builder builder = builder_for_use(module, inst, use);
            *use = build_addressable(msl, &builder, *use);
        }
    }
}

static void lower_call(Msl *msl, Inst *inst, const Rule *rule) {
    (void)rule;
    for (uint32_t i = CALL_ARGUMENTS; i < inst->count; i++) {
        if (ir_op(msl->module, inst->operands[i]) != OpAccessChain ||
            storage_of(msl->module, inst->operands[i]) == StorageClassUniformConstant)
            continue;
        Builder builder = builder_before(msl->module, inst);
        inst->operands[i] = build_addressable(msl, &builder, inst->operands[i]);
    }
}

static Id build_bytes(Msl *msl, Builder *builder, Id pointer) {
    return build_pointer_cast(msl, builder, build_addressable(msl, builder, pointer), type_int(msl->module, 8, true));
}

static void lower_element_chain(Msl *msl, Inst *inst, const Rule *rule) {
    (void)rule;
    enum { BASE, ELEMENT };
    Module *module = msl->module;
    Builder builder = builder_before(module, inst);
    Id base = inst->operands[BASE], type = ir_type_id(module, base), moved;
    Id element = build_signed(&builder, inst->operands[ELEMENT], true);
    const uint32_t *stride = ir_decoration(module, type, DecorationArrayStride);
    if (stride && has_explicit_layout(storage_of(module, base))) {
        Id wide = type_int(module, has_feature(msl, FeatureInt64) ? 64 : 32, true);
        Id bytes = BUILD_OPERATOR(msl, &builder, "$ * $", Product, wide, build_convert(&builder, wide, element),
                                  constant_scalar(module, wide, *stride));
        moved = build_pointer_offset(msl, &builder, build_addressable(msl, &builder, base), bytes,
                                     type_pointee(module, type));
    } else {
        moved = BUILD_OPERATOR(msl, &builder, "$ + $", Sum, type, build_addressable(msl, &builder, base), element);
    }
    inst->operands[ELEMENT] = moved;
    ir_erase_operands(inst, BASE, 1);
    inst->op = OpAccessChain;
}

static void lower_comparison(Msl *msl, Inst *inst, const Rule *rule) {
    Builder builder = builder_before(msl->module, inst);
    Id left = build_bytes(msl, &builder, inst->operands[0]);
    become_form(msl, inst, rule->form, WORDS(left, build_bytes(msl, &builder, inst->operands[1])));
}

static void lower_difference(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    const uint32_t *stride = ir_decoration(module, ir_type_id(module, inst->operands[0]), DecorationArrayStride);
    if (!stride || !*stride || !has_explicit_layout(storage_of(module, inst->operands[0]))) {
        become_form(msl, inst, rule->form, inst->operands, inst->count);
        return;
    }
    Builder builder = builder_before(module, inst);
    Id left = build_bytes(msl, &builder, inst->operands[0]), right = build_bytes(msl, &builder, inst->operands[1]);
    become_form(msl, inst, (Form){"@(($ - $) / $)"},
                WORDS(left, right, constant_scalar(module, type_int(module, 32, true), *stride)));
}

static void lower_from_address(Msl *msl, Inst *inst, const Rule *rule) {
    Builder builder = builder_before(msl->module, inst);
    Id address =
        build_convert(&builder, type_int(msl->module, 64, false), build_signed(&builder, inst->operands[0], false));
    become_form(msl, inst, rule->form, WORDS(address));
}

static void lower_to_address(Msl *msl, Inst *inst, const Rule *rule) {
    Builder builder = builder_before(msl->module, inst);
    Id pointer = build_addressable(msl, &builder, inst->operands[0]);
    become_form_as(msl, inst, type_int(msl->module, 64, false), rule->form, WORDS(pointer));
}

static void lower_array_length(Msl *msl, Inst *inst, const Rule *rule) {
    (void)rule;
    VEC_PUSH(msl->arena, &msl->array_lengths, inst->id);
}

const Rule pointer_rules[] = {
    {OpFunctionCall, lower_call},
    {OpPtrAccessChain, lower_element_chain},
    {OpInBoundsPtrAccessChain, lower_element_chain},
    {OpPtrEqual, lower_comparison, {"$ == $", Equality}},
    {OpPtrNotEqual, lower_comparison, {"$ != $", Equality}},
    {OpPtrDiff, lower_difference, {"@($ - $)"}},
    {OpConvertUToPtr, lower_from_address, {"reinterpret_cast<@>($)"}},
    {OpConvertPtrToU, lower_to_address, {"reinterpret_cast<@>($)"}},
    {OpArrayLength, lower_array_length},
    {0},
};
