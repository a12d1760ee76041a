// Metal has no double. It is refused, or demoted: computed as a float, while memory, arguments and aggregates keep
// its 64 bits, so that no layout changes. The two meet in OpFConvert, which a helper does in integers.
#include "ir/report.h"
#include "msl/kernel/kernel.h"

static bool is_printf(const Inst *inst) { return inst_is_ext(inst, ExtSetOpencl, OpenclPrintf); }

bool has_doubles(const Module *module) {
    FOR_EACH_INST(type, module, module->sections[SectionGlobals]) {
        if (type->op == OpTypeFloat && is_double(module, type->id)) return true;
    }
    return false;
}

static bool is_double_value(const Module *module, Id id) {
    return ir_op(module, id) != OpFunction && is_double(module, ir_type_id(module, id));
}

static bool touches_double(const Module *module, const Inst *inst) {
    bool touches = is_double(module, inst->type);
    FOR_EACH_USE(use, inst) touches |= is_double_value(module, *use);
    return touches && !inst_is_remark(inst);
}

// Whether it has no use for the number, only for its bits.
static bool keeps_bits(const Module *module, const Inst *inst) {
    switch (inst->op) {
    case OpLoad:
    case OpStore:
    case OpVariable:
    case OpBitcast:
    case OpFunctionCall:
    case OpReturnValue: return true;
    case OpCompositeExtract: return is_aggregate(ir_type_of(module, inst->operands[EXTRACT_COMPOSITE]));
    case OpCompositeInsert:
    case OpCompositeConstruct: return is_aggregate(ir_get(module, inst->type));
    case OpExtInst:
        switch (inst->ext_set == ExtSetOpencl ? inst->operands[EXT_NUMBER] : OpenclAcos) {
        case OpenclVloadn:
        case OpenclVstoren:
        case OpenclShuffle:
        case OpenclShuffle2:
        case OpenclSelect:
        case OpenclBitselect:
        case OpenclNan:
        case OpenclPrintf: return true;
        default: return false;
        }
    default: return grammar_op(inst->op)->op_class == ClassAtomic;
    }
}

void undo_printf_promotions(Module *module) {
    FOR_EACH_INST_IN_MODULE(inst, module) {
        if (!is_printf(inst)) continue;
        FOR_EACH_USE(use, inst) {
            if (ir_op(module, *use) == OpFConvert && is_double_value(module, *use))
                *use = ir_get(module, *use)->operands[0];
        }
    }
}

// LLVM may widen a float before it chooses what to print. Any other use of the choice is refused in its turn.
static bool is_part_of_printing(const Module *module, const Inst *inst) {
    if (inst->op == OpFConvert) return type_width(module, ir_type_id(module, inst->operands[0])) == 32;
    return is_printf(inst) || inst->op == OpSelect || inst->op == OpPhi;
}

void refuse_doubles(Msl *msl) {
    Module *module = msl->module;
    FOR_EACH_FUNCTION(function, module) {
        const Inst *first = NULL;
        FOR_EACH_INST_IN(inst, module, function) {
            if (!first && touches_double(module, inst) && !is_part_of_printing(module, inst)) first = inst;
        }
        if (!first) continue;
        refuse(msl, first, "%s uses double, which Metal lacks: give --fp64=demote to compute in float",
               ir_describe_id(module, function->id));
    }
}

// ---- Demoting ----

static Id type_demoted(Module *module, Id type) { return type_like(module, type, type_float(module, 32)); }

static Id build_widened(Builder *builder, Id value) {
    Module *module = builder->module;
    return BUILD(builder, OpFConvert, type_like(module, ir_type_id(module, value), type_float(module, 64)), value);
}

static void narrow_operands(Module *module, Inst *inst) {
    FOR_EACH_USE(use, inst) {
        if (!is_double_value(module, *use)) continue;
        Builder builder = builder_for_use(module, inst, use);
        *use = BUILD(&builder, OpFConvert, type_demoted(module, ir_type_id(module, *use)), *use);
    }
    if (inst->op != OpFConvert || ir_type_id(module, inst->operands[0]) != inst->type) return;
    ir_remove_decoration(module, inst->id, DecorationFPRoundingMode);
    inst->op = OpCopyObject;
}

// fract, modf and sincos store a second result.
static void redirect_second_result(Module *module, Inst *inst) {
    if (!inst_is_ext(inst, ExtSetOpencl, OpenclFract) && !inst_is_ext(inst, ExtSetOpencl, OpenclModf) &&
        !inst_is_ext(inst, ExtSetOpencl, OpenclSincos))
        return;
    Builder builder = builder_after(module, inst);
    Id *target = &inst->operands[inst->count - 1], local = ir_add_local(module, builder.block->function, inst->type);
    BUILD(&builder, OpStore, 0, *target, build_widened(&builder, build_load(&builder, local)));
    *target = local;
}

// Whether it builds a vector or takes one apart, from values none of which has been demoted.
static bool rearranges_bits(const Module *module, const Inst *inst) {
    FOR_EACH_USE(use, inst) {
        if (type_is_float(module, ir_type_id(module, *use)) && !is_double_value(module, *use)) return false;
    }
    return grammar_op(inst->op)->op_class == ClassComposite;
}

void demote_doubles(Msl *msl) {
    Module *module = msl->module;
    VEC(Inst *) users = {0};
    Map computes = {0}, is_demoted = {0};
    FOR_EACH_INST_IN_MODULE(inst, module) {
        if (touches_double(module, inst)) VEC_PUSH(msl->arena, &users, inst);
    }
    FOR_EACH_ITEM(Inst *, user, users) {
        if (keeps_bits(module, *user) || rearranges_bits(module, *user)) continue;
        *map_at(msl->arena, &computes, (*user)->id) = true;
        if (!is_double(module, (*user)->type)) continue;
        (*user)->type = type_demoted(module, (*user)->type);
        *map_at(msl->arena, &is_demoted, (*user)->id) = true;
        redirect_second_result(module, *user);
    }
    FOR_EACH_ITEM(Inst *, user, users) {
        if (map_get(&computes, (*user)->id)) {
            narrow_operands(module, *user);
            continue;
        }
        Builder builder = builder_before(module, *user);
        FOR_EACH_USE(use, *user) {
            if (map_get(&is_demoted, *use)) *use = build_widened(&builder, *use);
        }
    }
}

// ---- What is left of them ----

static bool only_moves(const Module *module, const Inst *inst) {
    return keeps_bits(module, inst) || grammar_op(inst->op)->op_class == ClassComposite || inst->op == OpPhi ||
           inst->op == OpSelect || inst->op == OpUndef;
}

void keep_doubles_as_bits(Msl *msl) {
    Module *module = msl->module;
    FOR_EACH_INST_IN_MODULE(inst, module) {
        if (!touches_double(module, inst) || only_moves(module, inst)) continue;
        if (inst->op == OpFConvert &&
            MIN(type_width(module, inst->type), type_width(module, ir_type_id(module, inst->operands[0]))) == 32)
            continue;
        refuse(msl, inst, "a double in a constant expression or a library function is not demoted");
    }
    FOR_EACH_INST(type, module, module->sections[SectionGlobals]) {
        if (type->op == OpTypeFloat && is_double(module, type->id))
            ir_rewrite(module, type, OpTypeInt, WORDS(64, false));
    }
    ir_forget_interned(module);
}

static void lower_conversion(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    Id value = inst->operands[0], parts[WIDEST_VECTOR] = {0}, scalar = type_scalar(module, inst->type)->id;
    if (!type_is_integer(module, inst->type) && !type_is_integer(module, ir_type_id(module, value))) {
        lower_as_in_shaders(msl, inst, rule);
        return;
    }
    Builder builder = builder_before(module, inst);
    Form form = type_is_integer(module, inst->type) ? (Form){"smelt_double_bits($)", .helper = HelperDoubleBits}
                                                    : (Form){"smelt_demote($)", .helper = HelperDemote};
    uint32_t count = type_components(module, inst->type);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = build_form(msl, &builder, form, scalar, WORDS(build_swizzle(msl, &builder, value, i, 1)));
    become_form(msl, inst, (Form){count > 1 ? "@($...)" : "$"}, parts, count);
}

const Rule double_rules[] = {{OpFConvert, lower_conversion}, {0}};
