// Metal's vectors end at four components. One of 8 or 16 becomes an array of vectors of four, its quarters, and
// each operation on it one on each of those. Memory is flat by now, so no layout depends on this.
#include "msl/kernel/kernel.h"

enum { MOST_QUARTERS = MOST_COMPONENTS / WIDEST_VECTOR };
enum { MOST_LANES = MOST_COMPONENTS * 8 }; // the bytes of the longest vector, into which a bitcast may split it

// Any other length is left for the check to refuse.
static uint32_t count_quarters(const Module *module, Id type) {
    uint32_t count = type_components(module, type);
    return count == 8 || count == MOST_COMPONENTS ? count / WIDEST_VECTOR : 0;
}

static bool is_wide(const Module *module, Id value) { return count_quarters(module, ir_type_id(module, value)); }

// The type of each quarter; any other type itself.
static Id quarter_type(Module *module, Id type) {
    return count_quarters(module, type) ? type_vector(module, type_scalar(module, type)->id, WIDEST_VECTOR) : type;
}

static Id build_quarter(Builder *builder, Id value, uint32_t index) {
    Module *module = builder->module;
    if (!is_wide(module, value)) return value;
    return BUILD(builder, OpCompositeExtract, quarter_type(module, ir_type_id(module, value)), value, index);
}

// ---- Component by component ----

typedef struct Components {
    Id values[MOST_LANES];
    uint32_t count;
} Components;

static Id build_lane(Builder *builder, Id value, uint32_t lane) {
    Module *module = builder->module;
    Id type = ir_type_id(module, value), scalar = type_scalar(module, type)->id;
    if (scalar == type) return value;
    if (!is_wide(module, value)) return BUILD(builder, OpCompositeExtract, scalar, value, lane);
    return BUILD(builder, OpCompositeExtract, scalar, build_quarter(builder, value, lane / WIDEST_VECTOR),
                 lane % WIDEST_VECTOR);
}

static void add_lanes(Builder *builder, Components *lanes, Id value) {
    uint32_t count = type_components(builder->module, ir_type_id(builder->module, value));
    for (uint32_t i = 0; i < count && lanes->count < MOST_LANES; i++)
        lanes->values[lanes->count++] = build_lane(builder, value, i);
}

static void become_lanes(Builder *builder, Inst *inst, const Components *lanes) {
    Module *module = builder->module;
    uint32_t count = count_quarters(module, inst->type);
    Id quarters[MOST_QUARTERS];
    for (uint32_t i = 0; i < count; i++) {
        quarters[i] = build(builder, OpCompositeConstruct, quarter_type(module, inst->type),
                            &lanes->values[(size_t)i * WIDEST_VECTOR], WIDEST_VECTOR);
    }
    if (count) ir_rewrite(module, inst, OpCompositeConstruct, quarters, count);
    else ir_rewrite(module, inst, lanes->count > 1 ? OpCompositeConstruct : OpCopyObject, lanes->values, lanes->count);
}

static void split_construction(Builder *builder, Inst *inst) {
    Module *module = builder->module;
    bool has_quarters = true;
    FOR_EACH_USE(use, inst) has_quarters &= ir_type_id(module, *use) == quarter_type(module, inst->type);
    if (has_quarters) return;
    Components lanes = {0};
    FOR_EACH_USE(use, inst) add_lanes(builder, &lanes, *use);
    become_lanes(builder, inst, &lanes);
}

static void split_shuffle(Builder *builder, Inst *inst) {
    Id first = inst->operands[SHUFFLE_FIRST], second = inst->operands[SHUFFLE_SECOND];
    uint32_t boundary = type_components(builder->module, ir_type_id(builder->module, first));
    Components lanes = {0};
    for (uint32_t i = SHUFFLE_COMPONENTS; i < inst->count && lanes.count < MOST_LANES; i++) {
        uint32_t lane = inst->operands[i] == SHUFFLE_UNDEFINED ? 0 : inst->operands[i];
        lanes.values[lanes.count++] =
            lane < boundary ? build_lane(builder, first, lane) : build_lane(builder, second, lane - boundary);
    }
    become_lanes(builder, inst, &lanes);
}

// The lanes are halved or paired until they have the result's width.
static void split_bitcast(Builder *builder, Inst *inst) {
    Module *module = builder->module;
    Id value = inst->operands[0];
    if (is_pointer(module, value)) value = BUILD(builder, OpConvertPtrToU, type_int(module, 64, false), value);
    uint32_t width = type_width(module, ir_type_id(module, value)), wanted = type_width(module, inst->type);
    Components lanes = {0};
    add_lanes(builder, &lanes, value);
    for (; wanted && width > wanted; width /= 2) {
        Components halves = {0};
        Id pair = type_vector(module, type_int(module, width / 2, false), 2);
        for (uint32_t i = 0; i < lanes.count; i++)
            add_lanes(builder, &halves, BUILD(builder, OpBitcast, pair, lanes.values[i]));
        lanes = halves;
    }
    for (; width < (wanted ? wanted : 64); width *= 2) {
        Id pair = type_vector(module, ir_type_id(module, lanes.values[0]), 2);
        lanes.count /= 2;
        for (size_t i = 0; i < lanes.count; i++) {
            Id both = build(builder, OpCompositeConstruct, pair, &lanes.values[2 * i], 2);
            lanes.values[i] = BUILD(builder, OpBitcast, type_int(module, width * 2, false), both);
        }
    }
    Id scalar = type_scalar(module, inst->type)->id;
    for (uint32_t i = 0; i < lanes.count; i++) {
        if (ir_type_id(module, lanes.values[i]) != scalar)
            lanes.values[i] = BUILD(builder, OpBitcast, scalar, lanes.values[i]);
    }
    become_lanes(builder, inst, &lanes);
}

// ---- Indexes ----

// `whole` is the operand that the literal indexes from `first` on lead into.
static void split_path(Builder *builder, Inst *inst, uint32_t whole, uint32_t first) {
    Module *module = builder->module;
    Id type = ir_type_id(module, inst->operands[whole]);
    if (inst->count == first) return;
    for (uint32_t i = first; i + 1 < inst->count; i++) type = type_part(module, type, inst->operands[i]);
    if (!count_quarters(module, type)) return;
    uint32_t operands[INSERT_INDEXES + MAX_TYPE_DEPTH + 2], lane = inst->operands[inst->count - 1];
    memcpy(operands, inst->operands, inst->count * sizeof *operands);
    operands[inst->count - 1] = lane / WIDEST_VECTOR;
    operands[inst->count] = lane % WIDEST_VECTOR;
    ir_rewrite(module, inst, inst->op, operands, inst->count + 1U);
}

static void split_dynamic_access(Builder *builder, Inst *inst) {
    Module *module = builder->module;
    Id vector = inst->operands[DYNAMIC_VECTOR], uint = type_uint32(module), results[MOST_QUARTERS] = {0};
    Id index = build_resize(builder, uint, inst->operands[inst->count - 1]);
    Id lane = BUILD(builder, OpBitwiseAnd, uint, index, constant_uint32(module, WIDEST_VECTOR - 1));
    Id chosen = BUILD(builder, OpShiftRightLogical, uint, index, constant_uint32(module, 2));
    Id type = quarter_type(module, ir_type_id(module, vector));
    uint32_t count = count_quarters(module, ir_type_id(module, vector));
    for (uint32_t i = 0; i < count; i++) {
        Id quarter = build_quarter(builder, vector, i);
        Id is_chosen = BUILD(builder, OpIEqual, type_bool(module), chosen, constant_uint32(module, i));
        if (inst->op == OpVectorExtractDynamic) {
            results[0] = i ? BUILD(builder, OpSelect, type, is_chosen, quarter, results[0]) : quarter;
        } else {
            Id changed = BUILD(builder, OpVectorInsertDynamic, type, quarter, inst->operands[DYNAMIC_COMPONENT], lane);
            results[i] = BUILD(builder, OpSelect, type, is_chosen, changed, quarter);
        }
    }
    if (inst->op == OpVectorExtractDynamic) ir_rewrite(module, inst, inst->op, WORDS(results[0], lane));
    else ir_rewrite(module, inst, OpCompositeConstruct, results, count);
}

// ---- Quarter by quarter ----

static void build_on_quarters(Builder *builder, const Inst *inst, Id type, uint32_t count, Id *results) {
    for (uint32_t i = 0; i < count; i++) {
        Inst *copy = ir_clone(builder->module, inst);
        copy->type = type;
        FOR_EACH_USE(use, copy) *use = build_quarter(builder, *use, i);
        ir_insert(builder->module, builder->block, builder->before, copy);
        results[i] = copy->id;
    }
}

static void split_reduction(Builder *builder, Inst *inst, uint32_t count, Op joiner) {
    Id results[MOST_QUARTERS] = {0};
    build_on_quarters(builder, inst, inst->type, count, results);
    for (uint32_t i = 1; i < count; i++) results[0] = BUILD(builder, joiner, inst->type, results[0], results[i]);
    ir_rewrite(builder->module, inst, OpCopyObject, results, 1);
}

// For OpIAddCarry and its kin, which give a struct of two.
static void split_pair(Builder *builder, Inst *inst, uint32_t count) {
    Module *module = builder->module;
    Id wide = type_part(module, inst->type, 0), quarter = quarter_type(module, wide), results[MOST_QUARTERS],
       members[2];
    build_on_quarters(builder, inst, ir_intern(module, OpTypeStruct, 0, WORDS(quarter, quarter)), count, results);
    for (uint32_t member = 0; member < COUNT_OF(members); member++) {
        Id parts[MOST_QUARTERS];
        for (uint32_t i = 0; i < count; i++) parts[i] = build_extract(builder, results[i], member);
        members[member] = build(builder, OpCompositeConstruct, wide, parts, count);
    }
    ir_rewrite(module, inst, OpCompositeConstruct, members, COUNT_OF(members));
}

static uint32_t most_quarters(const Module *module, const Inst *inst) {
    uint32_t count = count_quarters(module, inst->type);
    FOR_EACH_USE(use, inst) count = MAX(count, count_quarters(module, ir_type_id(module, *use)));
    return count;
}

static void split_instruction(Module *module, Inst *inst) {
    Builder builder = builder_before(module, inst);
    if (inst->op == OpCompositeExtract) split_path(&builder, inst, EXTRACT_COMPOSITE, EXTRACT_INDEXES);
    if (inst->op == OpCompositeInsert) split_path(&builder, inst, INSERT_COMPOSITE, INSERT_INDEXES);
    uint32_t count = most_quarters(module, inst);
    if (!count) return;
    Id results[MOST_QUARTERS];
    switch (inst->op) {
    case OpCompositeExtract:
    case OpCompositeInsert:
    case OpLoad:
    case OpPhi:
    case OpUndef:
    case OpCopyObject:
    case OpFunctionCall: return;
    case OpCompositeConstruct:
        if (is_wide(module, inst->id)) split_construction(&builder, inst);
        return;
    case OpVectorShuffle: split_shuffle(&builder, inst); return;
    case OpVectorExtractDynamic:
    case OpVectorInsertDynamic: split_dynamic_access(&builder, inst); return;
    case OpAny: split_reduction(&builder, inst, count, OpLogicalOr); return;
    case OpAll:
    case OpGroupNonUniformAllEqual: split_reduction(&builder, inst, count, OpLogicalAnd); return;
    case OpDot: split_reduction(&builder, inst, count, OpFAdd); return;
    case OpIAddCarry:
    case OpISubBorrow:
    case OpUMulExtended:
    case OpSMulExtended: split_pair(&builder, inst, count); return;
    case OpBitcast:
        if (type_width(module, inst->type) == type_width(module, ir_type_id(module, inst->operands[0]))) break;
        split_bitcast(&builder, inst);
        return;
    default: break;
    }
    if (!is_wide(module, inst->id)) return;
    build_on_quarters(&builder, inst, quarter_type(module, inst->type), count, results);
    inst->annotations = 0;
    ir_rewrite(module, inst, OpCompositeConstruct, results, count);
}

static void split_constant(Module *module, Inst *constant) {
    Id quarters[MOST_QUARTERS], type = quarter_type(module, constant->type);
    uint32_t count = count_quarters(module, constant->type);
    for (size_t i = 0; i < count; i++)
        quarters[i] =
            ir_intern(module, OpConstantComposite, type, &constant->operands[i * WIDEST_VECTOR], WIDEST_VECTOR);
    ir_rewrite(module, constant, OpConstantComposite, quarters, count);
}

void split_wide_vectors(Msl *msl) {
    Module *module = msl->module;
    Ids types = {0};
    FOR_EACH_INST(type, module, module->sections[SectionGlobals]) {
        if (count_quarters(module, type->id)) VEC_PUSH(msl->arena, &types, type->id);
    }
    if (!types.count) return;
    FOR_EACH_INST_IN_MODULE(inst, module) split_instruction(module, inst);
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (inst->op == OpConstantComposite && is_wide(module, inst->id)) split_constant(module, inst);
    }
    FOR_EACH_ITEM(Id, type, types) {
        Id length = constant_uint32(module, count_quarters(module, *type));
        ir_rewrite(module, ir_get(module, *type), OpTypeArray, WORDS(quarter_type(module, *type), length));
    }
    ir_forget_interned(module);
}
