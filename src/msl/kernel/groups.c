// What a whole work-group or sub-group does together: votes, broadcasts, reductions and scans.
#include "msl/kernel/kernel.h"

enum { SCRATCH_LENGTH = 32 }; // as in smelt_group_fold

bool is_for_subgroup(Msl *msl, const Inst *inst) {
    uint64_t scope = 0;
    constant_value(msl->module, inst->operands[GROUP_SCOPE], &scope);
    if (scope != ScopeSubgroup && scope != ScopeWorkgroup)
        refuse(msl, inst, "the scope of a group operation must be a constant: a work-group or a sub-group");
    return scope == ScopeSubgroup;
}

// Threadgroup memory through which values of this type pass.
static Id build_scratch(Msl *msl, Builder *builder, Id type) {
    Module *module = msl->module;
    Id *variable = map_at(msl->arena, &msl->group_scratch, type);
    if (!*variable) {
        Id array = ir_intern(module, OpTypeArray, 0, WORDS(type, constant_uint32(module, SCRATCH_LENGTH)));
        *variable = new_global(msl, StorageClassWorkgroup, array, "scratch");
    }
    return build_member(builder, *variable, 0);
}

uint32_t scratch_size(const Msl *msl, const Entry *entry) {
    const Module *module = msl->module;
    uint32_t size = 0;
    FOR_EACH_ITEM(Id, global, entry->routine->globals) {
        Id element = type_part(module, pointee_of(module, *global), 0);
        if (element && map_get(&msl->group_scratch, element) == *global)
            size += SCRATCH_LENGTH * size_of_unit(module, element);
        if (*global == msl->group_lock) size += sizeof(uint32_t);
    }
    return size;
}

// A bool goes as a number.
static Id build_passed(Builder *builder, Id value) {
    Id type = ir_type_id(builder->module, value);
    return type_width(builder->module, type) ? value
                                             : build_convert(builder, type_int_like(builder->module, type, 32), value);
}

static void become_subgroup_operation(Msl *msl, Inst *inst, Op op) {
    const Rule *rule = find_rule(msl, op);
    inst->op = (uint16_t)op;
    require(msl, inst, rule->feature);
    rule->lower(msl, inst, rule);
}

static void lower_broadcast(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    const Inst *id_type = ir_type_of(module, inst->operands[GROUP_LANE]);
    if (is_for_subgroup(msl, inst)) {
        if (id_type->op != OpTypeInt)
            refuse(msl, inst, "a sub-group has one dimension, so the id to broadcast from must be a scalar");
        else become_subgroup_operation(msl, inst, OpGroupNonUniformBroadcast);
        return;
    }
    if (is_aggregate(id_type) || type_components(module, id_type->id) > 3) { // a wide vector is an array by now
        refuse(msl, inst, "a work-group has three dimensions, so the id to broadcast from cannot have more");
        return;
    }
    Builder builder = builder_before(module, inst);
    Id value = build_passed(&builder, inst->operands[GROUP_VALUE]), source = inst->operands[GROUP_LANE];
    Id type = ir_type_id(module, value), place = build_built_in(msl, &builder, BuiltInLocalInvocationId, 3);
    place = build_swizzle(msl, &builder, place, 0, type_components(module, ir_type_id(module, source)));
    source = build_convert(&builder, ir_type_id(module, place), source);
    Id is_source = BUILD_CALL(msl, &builder, "all($ == $)", type_bool(module), place, source);
    become_form_as(msl, inst, type, rule->form, WORDS(build_scratch(msl, &builder, type), value, is_source));
}

static Op subgroup_fold(Op op) {
    switch (op) {
    case OpGroupIAdd: return OpGroupNonUniformIAdd;
    case OpGroupFAdd: return OpGroupNonUniformFAdd;
    case OpGroupFMin: return OpGroupNonUniformFMin;
    case OpGroupUMin: return OpGroupNonUniformUMin;
    case OpGroupSMin: return OpGroupNonUniformSMin;
    case OpGroupFMax: return OpGroupNonUniformFMax;
    case OpGroupUMax: return OpGroupNonUniformUMax;
    case OpGroupSMax: return OpGroupNonUniformSMax;
    case OpGroupAll: return OpGroupNonUniformLogicalAnd;
    default: return OpGroupNonUniformLogicalOr;
    }
}

static void become_fold(Msl *msl, Inst *inst, GroupOperation operation) {
    Module *module = msl->module;
    Builder builder = builder_before(module, inst);
    const Rule *fold = find_rule(msl, subgroup_fold(inst->op));
    Id value = build_signed(&builder, build_passed(&builder, inst->operands[inst->count - 1]), fold->sign == AsSigned);
    Id type = ir_type_id(module, value), uint = type_uint32(module);
    Id index = build_built_in(msl, &builder, BuiltInLocalInvocationIndex, 1), end = index;
    Id size = build_built_in(msl, &builder, BuiltInWorkgroupSize, 3);
    Id count = BUILD_OPERATOR(msl, &builder, "$.x * $.y * $.z", Product, uint, size, size, size);
    if (operation == GroupOperationReduce) end = count;
    else if (operation == GroupOperationInclusiveScan) end = BUILD_OPERATOR(msl, &builder, "$ + 1u", Sum, uint, index);
    Form form = {arena_format(msl->arena, "smelt_group_fold<smelt_%s>($...)", fold->form.text),
                 .flags = FORM_READS | FORM_WRITES | FORM_CONVERGENT, .helper = HelperGroupFold};
    Id identity = constant_splat(module, type, fold_identity(module, fold->key, type));
    become_form_as(msl, inst, type, form,
                   WORDS(build_scratch(msl, &builder, type), value, identity, index, end, count));
}

static void lower_fold(Msl *msl, Inst *inst, const Rule *rule) {
    if (!is_plain_fold(msl, inst)) return;
    if (is_for_subgroup(msl, inst)) become_subgroup_operation(msl, inst, subgroup_fold(rule->key));
    else become_fold(msl, inst, inst->operands[FOLD_OPERATION]);
}

static void lower_vote(Msl *msl, Inst *inst, const Rule *rule) {
    Op op = rule->key == OpGroupAll ? OpGroupNonUniformAll : OpGroupNonUniformAny;
    if (is_for_subgroup(msl, inst)) become_subgroup_operation(msl, inst, op);
    else become_fold(msl, inst, GroupOperationReduce);
}

const Rule group_rules[] = {
    {OpGroupBroadcast,
     lower_broadcast,
     {"smelt_group_broadcast($...)", .flags = FORM_READS | FORM_WRITES | FORM_CONVERGENT,
      .helper = HelperGroupBroadcast}},
    {OpGroupAll, lower_vote},
    {OpGroupAny, lower_vote},
    {OpGroupIAdd, lower_fold},
    {OpGroupFAdd, lower_fold},
    {OpGroupFMin, lower_fold},
    {OpGroupUMin, lower_fold},
    {OpGroupSMin, lower_fold},
    {OpGroupFMax, lower_fold},
    {OpGroupUMax, lower_fold},
    {OpGroupSMax, lower_fold},
    {0},
};
