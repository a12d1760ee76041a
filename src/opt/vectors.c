// Traces each component of a shuffled, constructed or inserted-into vector to where it was computed, and says
// the same in one instruction if one can. Those that it bypasses are then often dead.
#include "opt/simplify.h"

enum { LONGEST_TRACE = 16 };

// Where a component is to be had: as a scalar, in a vector, or both. If neither, it is undefined.
typedef struct Source {
    Id scalar, vector;
    uint32_t index;
} Source;

typedef struct Sources {
    uint32_t count;
    Source of[MOST_COMPONENTS];
} Sources;

static uint32_t length_of(const Module *module, Id vector) {
    return type_components(module, ir_type_id(module, vector));
}
static bool is_vector(const Module *module, Id value) { return ir_type_of(module, value)->op == OpTypeVector; }

static Source scalar_source(const Module *module, Id scalar) {
    const Inst *inst = ir_get(module, scalar);
    if (inst->op == OpUndef) return (Source){0};
    if (inst->op != OpCompositeExtract || inst->count != EXTRACT_INDEXES + 1 ||
        !is_vector(module, inst->operands[EXTRACT_COMPOSITE])) {
        return (Source){.scalar = scalar};
    }
    return (Source){scalar, inst->operands[EXTRACT_COMPOSITE], inst->operands[EXTRACT_INDEXES]};
}

// One step back; the same source if there is none to take.
static Source step_back(Module *module, Source source) {
    const Inst *inst = ir_get(module, source.vector);
    uint32_t index = source.index;
    switch (inst->op) {
    case OpUndef: return (Source){0};
    case OpCompositeInsert:
        if (inst->operands[INSERT_INDEXES] == index) return scalar_source(module, inst->operands[INSERT_OBJECT]);
        return (Source){0, inst->operands[INSERT_COMPOSITE], index};
    case OpVectorShuffle: {
        Id first = inst->operands[SHUFFLE_FIRST], second = inst->operands[SHUFFLE_SECOND];
        if (!is_vector(module, first) || !is_vector(module, second)) return source;
        index = inst->operands[SHUFFLE_COMPONENTS + index];
        if (index == SHUFFLE_UNDEFINED) return (Source){0};
        return index < length_of(module, first) ? (Source){0, first, index}
                                                : (Source){0, second, index - length_of(module, first)};
    }
    case OpCompositeConstruct:
        FOR_EACH_USE(part, inst) {
            if (ir_type_of(module, *part)->op == OpTypeVectorIdEXT) return source;
            if (index < length_of(module, *part))
                return is_vector(module, *part) ? (Source){0, *part, index} : scalar_source(module, *part);
            index -= length_of(module, *part);
        }
        return source;
    default: return is_fixed(inst) ? scalar_source(module, constant_part(module, inst->id, index)) : source;
    }
}

static Source trace(Module *module, Source source, uint32_t steps) {
    for (; steps && source.vector && !source.scalar; steps--) {
        Source earlier = step_back(module, source);
        if (earlier.vector == source.vector) break;
        source = earlier;
    }
    return source;
}

static bool is_undefined(Source source) { return !source.scalar && !source.vector; }
static bool is_constant(const Module *module, Source source) { return is_fixed(ir_get(module, source.scalar)); }

static Id rewrite_if_other(Module *module, Inst *inst, Op op, const uint32_t *operands, uint32_t count) {
    if (inst->op == op && inst->count == count && memcmp(inst->operands, operands, count * sizeof *operands) == 0)
        return 0;
    ir_rewrite(module, inst, op, operands, count);
    return inst->id;
}

// A vector with the constant components in their places, and zeros between.
static Id gather_constants(Optimizer *optimizer, Id type, const Sources *sources) {
    Module *module = optimizer->module;
    Id parts[MOST_COMPONENTS];
    for (uint32_t i = 0; i < sources->count; i++) {
        parts[i] = is_constant(module, sources->of[i]) ? sources->of[i].scalar
                                                       : constant_scalar(module, type_scalar(module, type)->id, 0);
    }
    return make_composite(optimizer, type, parts, sources->count);
}

// Each of these returns whether the sources can take its form, and leaves what came of it in `result`.
static bool as_shuffle(Optimizer *optimizer, Inst *inst, const Sources *sources, Id *result) {
    Module *module = optimizer->module;
    uint32_t operands[SHUFFLE_COMPONENTS + MOST_COMPONENTS] = {0};
    Id *first = &operands[SHUFFLE_FIRST], *second = &operands[SHUFFLE_SECOND];
    bool has_constants = false, is_identity = true;
    for (uint32_t i = 0; i < sources->count; i++) {
        Source source = sources->of[i];
        if (source.vector && (!*first || *first == source.vector)) *first = source.vector;
        else if (source.vector && (!*second || *second == source.vector)) *second = source.vector;
        else if (is_constant(module, source)) has_constants = true;
        else if (!is_undefined(source)) return false;
        is_identity &= is_undefined(source) || source.index == i;
    }
    if (has_constants && (*second || !(*second = gather_constants(optimizer, inst->type, sources)))) return false;
    if (!*first) *result = *second ? *second : constant_undef(module, inst->type);
    else if (!*second && is_identity && ir_type_id(module, *first) == inst->type) *result = *first;
    if (*result) return true;
    for (uint32_t i = 0; i < sources->count; i++) {
        Source source = sources->of[i];
        uint32_t index = source.vector ? source.index : i;
        if (!is_undefined(source))
            operands[SHUFFLE_COMPONENTS + i] = source.vector == *first ? index : length_of(module, *first) + index;
    }
    if (!*second) *second = *first;
    *result = rewrite_if_other(module, inst, OpVectorShuffle, operands, SHUFFLE_COMPONENTS + sources->count);
    return true;
}

// The length of the vector whose components all follow in order from `start`; else 0.
static uint32_t whole_vector_at(const Module *module, const Sources *sources, uint32_t start) {
    Id vector = sources->of[start].vector;
    uint32_t length = vector ? length_of(module, vector) : 0;
    for (uint32_t i = 0; i < length; i++) {
        if (start + i >= sources->count || sources->of[start + i].vector != vector || sources->of[start + i].index != i)
            return 0;
    }
    return length;
}

static bool as_construct(Module *module, Inst *inst, const Sources *sources, Id *result) {
    Id parts[MOST_COMPONENTS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < sources->count;) {
        Source source = sources->of[i];
        uint32_t length = whole_vector_at(module, sources, i);
        if (!length && !source.scalar && source.vector) return false;
        if (is_undefined(source)) source.scalar = constant_undef(module, type_scalar(module, inst->type)->id);
        parts[count++] = length ? source.vector : source.scalar;
        i += MAX(length, 1);
    }
    *result = rewrite_if_other(module, inst, OpCompositeConstruct, parts, count);
    return true;
}

static bool as_insert(Module *module, Inst *inst, const Sources *sources, Id *result) {
    Id base = 0;
    uint32_t odd = NO_NODE;
    for (uint32_t i = 0; i < sources->count; i++) {
        Source source = sources->of[i];
        if (source.vector && source.index == i && ir_type_id(module, source.vector) == inst->type &&
            (!base || base == source.vector))
            base = source.vector;
        else if (source.scalar && odd == NO_NODE) odd = i;
        else if (!is_undefined(source)) return false;
    }
    if (!base || odd == NO_NODE) return false;
    *result = rewrite_if_other(module, inst, OpCompositeInsert, WORDS(sources->of[odd].scalar, base, odd));
    return true;
}

Id simplify_vector(Optimizer *optimizer, Inst *inst) {
    Module *module = optimizer->module;
    Sources sources;
    sources.count = type_components(module, inst->type);
    if (ir_op(module, inst->type) != OpTypeVector || sources.count > MOST_COMPONENTS) return 0;
    // Traced to the end, the components may come from too many places; then the operands alone may do.
    for (uint32_t steps = LONGEST_TRACE; steps; steps = steps > 1) {
        for (uint32_t i = 0; i < sources.count; i++) {
            sources.of[i] = trace(module, (Source){0, inst->id, i}, steps);
            if (sources.of[i].vector == inst->id) return 0;
        }
        Id result = 0;
        if (as_shuffle(optimizer, inst, &sources, &result) || as_insert(module, inst, &sources, &result) ||
            as_construct(module, inst, &sources, &result)) {
            return result;
        }
    }
    return 0;
}
