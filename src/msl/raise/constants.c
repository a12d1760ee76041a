// Specialization constants become function constants, which the host sets when it makes a pipeline. Types are fixed
// before then, so a constant that sizes one keeps its default.
#include "ir/report.h"
#include "msl/raise/raise.h"

enum { MAX_FUNCTION_CONSTANT = 65535 };

static bool has_fixed_operands(const Module *module, const Inst *inst) {
    FOR_EACH_USE(use, inst) {
        if (op_is_spec_constant(ir_op(module, *use))) return false;
    }
    return true;
}

// Leaves `scratch` set on each specialization constant that sizes a type. Returns whether there are any of either kind.
static bool mark_sizes(Module *module) {
    bool has_any = false;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        has_any |= op_is_spec_constant(inst->op);
        inst->scratch = false;
    }
    if (!has_any) return false;
    FOR_EACH_INST_BACKWARD(inst, module, module->sections[SectionGlobals]) {
        bool sizes = inst->op == OpTypeArray || inst->op == OpTypeCooperativeMatrixKHR;
        if (!sizes && !(op_is_spec_constant(inst->op) && inst->scratch)) continue;
        FOR_EACH_USE(use, inst) ir_get(module, *use)->scratch = true;
    }
    return true;
}

// Constants that have one SpecId share a function constant, so they are fixed together, and need like types.
static Map find_fixed_ids(Msl *msl) {
    Module *module = msl->module;
    Map fixed = {0}, types = {0};
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        const uint32_t *id = op_is_spec_scalar(inst->op) ? ir_decoration(module, inst->id, DecorationSpecId) : NULL;
        if (!id) continue;
        Id *type = map_at(msl->arena, &types, *id);
        if (!*type) *type = inst->type;
        bool is_alike = ir_op(module, *type) == ir_op(module, inst->type) &&
                        type_width(module, *type) == type_width(module, inst->type);
        if (inst->scratch || !is_alike || *id > MAX_FUNCTION_CONSTANT ||
            has_option(msl, SMELT_MSL_NO_FUNCTION_CONSTANTS)) {
            *map_at(msl->arena, &fixed, *id) = true;
        }
    }
    return fixed;
}

static void fix(Msl *msl, Inst *inst) {
    Module *module = msl->module;
    Op type = ir_op(module, inst->type);
    uint64_t bits;
    if (inst->op == OpSpecConstantComposite) inst->op = OpConstantComposite;
    else if (inst->op == OpSpecConstantCompositeReplicateEXT) inst->op = OpConstantCompositeReplicateEXT;
    else if ((type == OpTypeInt || type == OpTypeFloat || type == OpTypeBool) &&
             default_value(&msl->defaults, inst->id, &bits)) {
        const Inst *constant = ir_get(module, constant_scalar(module, inst->type, bits));
        ir_rewrite(module, inst, constant->op, constant->operands, constant->count);
    }
}

void fix_constants(Msl *msl) {
    Module *module = msl->module;
    msl->defaults = (Defaults){.module = module};
    msl->has_spec_constants = mark_sizes(module);
    if (!msl->has_spec_constants) return;
    Map fixed = find_fixed_ids(msl);
    msl->defaults = defaults_evaluate(msl->arena, module);
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (!op_is_spec_constant(inst->op)) continue;
        const uint32_t *id = ir_decoration(module, inst->id, DecorationSpecId);
        if (op_is_spec_scalar(inst->op) ? !id || map_get(&fixed, *id) : has_fixed_operands(module, inst))
            fix(msl, inst);
    }
}

static void check_indexes(Msl *msl, const Inst *inst, Id composite, const uint32_t *indexes) {
    const Module *module = msl->module;
    Id type = ir_type_id(module, composite);
    for (; indexes < &inst->operands[inst->count]; type = type_part(module, type, *indexes++)) {
        if (ir_op(module, type) != OpTypeArray || *indexes < type_part_count(module, type)) continue;
        refuse(msl, inst, "the index %u is past the end of %s, whose length is fixed at %u", *indexes,
               ir_describe_id(module, type), type_part_count(module, type));
    }
}

void check_default_lengths(Msl *msl) {
    const Module *module = msl->module;
    if (!msl->has_spec_constants) return;
    for (Id id = 1; id < msl->checked_count; id++) {
        const Inst *inst = ir_get(module, id);
        if (!msl->is_reached[id]) continue;
        bool is_operation = inst->op == OpSpecConstantOp;
        uint32_t op = is_operation ? inst->operands[SPEC_OPCODE] : inst->op;
        const uint32_t *operands = &inst->operands[is_operation ? SPEC_OPERANDS : 0];
        if (op == OpCompositeExtract) check_indexes(msl, inst, operands[EXTRACT_COMPOSITE], &operands[EXTRACT_INDEXES]);
        if (op == OpCompositeInsert) check_indexes(msl, inst, operands[INSERT_COMPOSITE], &operands[INSERT_INDEXES]);
        if (!IS_ONE_OF(op, OpConstantComposite, OpSpecConstantComposite, OpCompositeConstruct) ||
            ir_op(module, inst->type) != OpTypeArray || inst->count == type_part_count(module, inst->type))
            continue;
        refuse(msl, inst, "%u elements are given for %s, whose length is fixed at %u", inst->count,
               ir_describe_id(module, inst->type), type_part_count(module, inst->type));
    }
}

// Program scope has no statements, so an insertion builds the whole anew. `indexes` has `count` left.
static Id build_with_part(Builder *builder, Id whole, Id part, const uint32_t *indexes, uint32_t count) {
    if (!count) return part;
    Module *module = builder->module;
    Id type = ir_type_id(module, whole);
    uint32_t length = type_part_count(module, type);
    Id *parts = NEW_UNSET(module->arena, Id, length);
    for (uint32_t i = 0; i < length; i++) parts[i] = build_extract(builder, whole, i);
    parts[*indexes] = build_with_part(builder, parts[*indexes], part, indexes + 1, count - 1);
    return build(builder, OpCompositeConstruct, type, parts, length);
}

// What is computed from function constants becomes ordinary instructions, in a function that is printed at program
// scope.
void move_constants(Msl *msl) {
    Module *module = msl->module;
    msl->constants = new_function(msl, type_void(module), NULL);
    Builder builder = builder_at_end(module, msl->constants->function->first);
    for (Id next = module->sections[SectionGlobals].first; next;) {
        Inst *inst = ir_get(module, next);
        next = inst->next->id;
        bool is_composite = inst->op == OpSpecConstantComposite || inst->op == OpSpecConstantCompositeReplicateEXT;
        if ((!is_composite && inst->op != OpSpecConstantOp) || !msl->is_reached[inst->id]) continue;
        ir_unlink(module, inst);
        const uint32_t *operands = &inst->operands[SPEC_OPERANDS];
        if (is_composite) {
            inst->op = OpCompositeConstruct;
        } else if (inst->operands[SPEC_OPCODE] == OpCompositeInsert) {
            become_value(msl, inst,
                         build_with_part(&builder, operands[INSERT_COMPOSITE], operands[INSERT_OBJECT],
                                         &operands[INSERT_INDEXES], inst->count - SPEC_OPERANDS - INSERT_INDEXES));
        } else {
            ir_rewrite(module, inst, inst->operands[SPEC_OPCODE], operands, inst->count - SPEC_OPERANDS);
        }
        ir_insert(module, builder.block, 0, inst);
    }
    build(&builder, OpReturn, 0, NULL, 0);
}
