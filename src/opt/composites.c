// Sees through the building and taking apart of composites, and through chains of access chains.
#include "opt/effects.h"
#include "opt/simplify.h"

// How far back through insertions an extraction looks, and the longest list of indexes that is made.
enum { LONGEST_SEARCH = 128, MOST_INDEXES = 16 };

// A part of a composite.
typedef struct Path {
    Id value;
    uint32_t count, indexes[MOST_INDEXES];
} Path;

static void descend(Path *path, Id value, uint32_t levels) {
    path->value = value;
    path->count -= levels;
    memmove(path->indexes, &path->indexes[levels], path->count * sizeof *path->indexes);
}

static bool step_through_insert(Path *path, const Inst *insert) {
    uint32_t depth = insert->count - INSERT_INDEXES;
    if (memcmp(path->indexes, &insert->operands[INSERT_INDEXES], MIN(depth, path->count) * sizeof(uint32_t)) != 0) {
        path->value = insert->operands[INSERT_COMPOSITE];
        return true;
    }
    if (depth <= path->count) descend(path, insert->operands[INSERT_OBJECT], depth);
    return path->value != insert->id;
}

static bool step_through_construct(const Module *module, Path *path, const Inst *construct) {
    if (!type_part_count(module, construct->type)) return false;
    if (ir_op(module, construct->type) != OpTypeVector) {
        if (path->indexes[0] >= construct->count) return false;
        descend(path, construct->operands[path->indexes[0]], 1);
        return true;
    }
    FOR_EACH_USE(part, construct) {
        if (ir_type_of(module, *part)->op == OpTypeVectorIdEXT) return false;
        uint32_t count = type_components(module, ir_type_id(module, *part));
        if (path->indexes[0] < count) {
            descend(path, *part, ir_type_of(module, *part)->op != OpTypeVector);
            return true;
        }
        path->indexes[0] -= count;
    }
    return false;
}

static bool step_through_shuffle(Module *module, Path *path, const Inst *shuffle) {
    const Inst *first = ir_type_of(module, shuffle->operands[SHUFFLE_FIRST]);
    if (first->op != OpTypeVector || SHUFFLE_COMPONENTS + path->indexes[0] >= shuffle->count) return false;
    uint32_t index = shuffle->operands[SHUFFLE_COMPONENTS + path->indexes[0]], count = first->operands[TYPE_LENGTH];
    if (index == SHUFFLE_UNDEFINED) index = 0;
    path->value = shuffle->operands[index < count ? SHUFFLE_FIRST : SHUFFLE_SECOND];
    path->indexes[0] = index < count ? index : index - count;
    return true;
}

static bool step_through_extract(Path *path, const Inst *extract) {
    uint32_t depth = extract->count - EXTRACT_INDEXES;
    if (path->count + depth > MOST_INDEXES || extract->annotations) return false;
    memmove(&path->indexes[depth], path->indexes, path->count * sizeof *path->indexes);
    memcpy(path->indexes, &extract->operands[EXTRACT_INDEXES], depth * sizeof *path->indexes);
    path->count += depth;
    path->value = extract->operands[EXTRACT_COMPOSITE];
    return true;
}

// Finds the same part in what the composite was made from. `type` is that of the part.
static bool step(Module *module, Path *path, Id type) {
    const Inst *inst = ir_get(module, path->value);
    switch (inst->op) {
    case OpCompositeInsert: return step_through_insert(path, inst);
    case OpCompositeConstruct: return step_through_construct(module, path, inst);
    case OpVectorShuffle: return step_through_shuffle(module, path, inst);
    case OpCompositeExtract: return step_through_extract(path, inst);
    case OpCopyLogical:
        if (!type_is_aggregate(module, type)) path->value = inst->operands[0];
        return path->value != inst->id;
    case OpUndef: descend(path, constant_undef(module, type), path->count); return true;
    case OpSpecConstantComposite: return step_through_construct(module, path, inst);
    default: return false;
    }
}

static Id simplify_extract(Module *module, Inst *inst) {
    Path path = {.value = inst->operands[EXTRACT_COMPOSITE], .count = inst->count - EXTRACT_INDEXES};
    if (path.count > MOST_INDEXES) return 0;
    memcpy(path.indexes, &inst->operands[EXTRACT_INDEXES], path.count * sizeof *path.indexes);
    uint32_t steps = 0;
    while (path.count && steps < LONGEST_SEARCH && step(module, &path, inst->type)) steps++;
    if (!steps || (path.count && steps == LONGEST_SEARCH)) return 0; // half-way back is no better
    if (!path.count) return path.value;
    uint32_t operands[EXTRACT_INDEXES + MOST_INDEXES] = {path.value};
    memcpy(&operands[EXTRACT_INDEXES], path.indexes, path.count * sizeof *path.indexes);
    ir_rewrite(module, inst, OpCompositeExtract, operands, EXTRACT_INDEXES + path.count);
    return inst->id;
}

static Id part_type(const Module *module, Id type, const uint32_t *indexes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) type = type_part(module, type, indexes[i]);
    return type;
}

// A composite that is put together from all the parts of another, in order, is that other.
static Id simplify_construct(Module *module, Inst *inst) {
    const Inst *model = ir_get(module, inst->count ? inst->operands[0] : 0);
    if (model->op != OpCompositeExtract || inst->count != type_part_count(module, inst->type)) return 0;
    uint32_t shared = model->count - 1U;
    for (uint32_t i = 0; i < inst->count; i++) {
        const Inst *part = ir_operand(module, inst, i);
        if (part->op != OpCompositeExtract || part->count != model->count || part->operands[shared] != i) return 0;
        if (memcmp(part->operands, model->operands, shared * sizeof(uint32_t)) != 0) return 0;
    }
    Id whole = model->operands[EXTRACT_COMPOSITE];
    if (part_type(module, ir_type_id(module, whole), &model->operands[EXTRACT_INDEXES], shared - 1) != inst->type)
        return 0;
    if (shared == EXTRACT_INDEXES) return whole;
    ir_rewrite(module, inst, OpCompositeExtract, model->operands, shared);
    return inst->id;
}

static bool same_indexes(const Inst *a, uint32_t a_first, const Inst *b, uint32_t b_first) {
    return a->count - a_first == b->count - b_first &&
           memcmp(&a->operands[a_first], &b->operands[b_first], (a->count - a_first) * sizeof(uint32_t)) == 0;
}

static Id simplify_insert(Module *module, Inst *inst) {
    const Inst *object = ir_operand(module, inst, INSERT_OBJECT), *base = ir_operand(module, inst, INSERT_COMPOSITE);
    if (object->op == OpUndef) return base->id;
    if (object->op == OpCompositeExtract && object->operands[EXTRACT_COMPOSITE] == base->id &&
        same_indexes(object, EXTRACT_INDEXES, inst, INSERT_INDEXES)) {
        return base->id;
    }
    if (base->op == OpCompositeInsert && same_indexes(base, INSERT_INDEXES, inst, INSERT_INDEXES)) {
        inst->operands[INSERT_COMPOSITE] = base->operands[INSERT_COMPOSITE];
        return inst->id;
    }
    uint32_t parts[MOST_INDEXES], index = inst->operands[INSERT_INDEXES];
    if (base->op != OpCompositeConstruct || inst->count != INSERT_INDEXES + 1 || base->count > COUNT_OF(parts) ||
        base->count != type_part_count(module, inst->type)) {
        return 0;
    }
    memcpy(parts, base->operands, base->count * sizeof *parts);
    parts[index] = object->id;
    ir_rewrite(module, inst, OpCompositeConstruct, parts, base->count);
    return inst->id;
}

static Id simplify_dynamic(Module *module, Inst *inst) {
    Id vector = inst->operands[0];
    uint64_t index;
    if (!constant_value(module, inst->operands[inst->count - 1], &index)) return 0;
    if (index >= type_part_count(module, ir_type_id(module, vector))) return 0;
    if (inst->op == OpVectorExtractDynamic)
        ir_rewrite(module, inst, OpCompositeExtract, WORDS(vector, (uint32_t)index));
    else ir_rewrite(module, inst, OpCompositeInsert, WORDS(inst->operands[1], vector, (uint32_t)index));
    return inst->id;
}

static Id simplify_chain(Module *module, Inst *inst) {
    const Inst *base = ir_operand(module, inst, CHAIN_BASE);
    if (inst->count == CHAIN_INDEXES) return base->type == inst->type ? base->id : 0;
    uint32_t operands[MOST_INDEXES], own = inst->count - CHAIN_INDEXES;
    if (!inst_is_chain(base) || base->count + own > COUNT_OF(operands) || ir_is_decorated(module, base)) return 0;
    memcpy(operands, base->operands, base->count * sizeof *operands);
    memcpy(&operands[base->count], &inst->operands[CHAIN_INDEXES], own * sizeof *operands);
    ir_rewrite(module, inst, base->op == inst->op ? inst->op : OpAccessChain, operands, base->count + own);
    return inst->id;
}

static Id simplify_logical_copy(Module *module, Inst *inst) {
    const Inst *source = ir_operand(module, inst, 0);
    if (source->op != OpCopyLogical) return 0;
    if (ir_type_id(module, source->operands[0]) == inst->type) return source->operands[0];
    inst->operands[0] = source->operands[0];
    return inst->id;
}

Id simplify_composite(Optimizer *optimizer, Inst *inst) {
    Module *module = optimizer->module;
    Id result = 0;
    switch (inst->op) {
    case OpCompositeExtract: return simplify_extract(module, inst);
    case OpCompositeConstruct: result = simplify_construct(module, inst); break;
    case OpCompositeInsert: result = simplify_insert(module, inst); break;
    case OpVectorShuffle: break;
    case OpVectorExtractDynamic:
    case OpVectorInsertDynamic: return simplify_dynamic(module, inst);
    case OpAccessChain:
    case OpInBoundsAccessChain: return simplify_chain(module, inst);
    case OpCopyLogical: return simplify_logical_copy(module, inst);
    case OpImage:
        return ir_op(module, inst->operands[0]) == OpSampledImage &&
                       ir_type_id(module, ir_operand(module, inst, 0)->operands[0]) == inst->type
                   ? ir_operand(module, inst, 0)->operands[0]
                   : 0;
    default: return 0;
    }
    return result ? result : simplify_vector(optimizer, inst);
}
