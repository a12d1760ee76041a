// Constant folding. Floats are folded only where every device must agree: on zeros and normal numbers, under
// the default rounding, and never through a function such as sin whose last digits are the device's own.
#include "opt/effects.h"
#include "opt/simplify.h"

// An OpCompositeInsert into a constant copies each level that it passes through.
enum { WIDEST_COPY = 64, DEEPEST_INSERT = 8 };

static bool describe_scalar(const Module *module, Id type, Scalar *scalar) {
    const Inst *inst = type_scalar(module, type);
    uint32_t width = inst->op == OpTypeBool ? 1 : type_width(module, type);
    *scalar = (Scalar){.width = (uint8_t)width, .is_float = inst->op == OpTypeFloat};
    if (scalar->is_float) return inst->count == 1 && (width == 16 || width == 32 || width == 64);
    return width > 0 && width <= 64;
}

bool read_scalar(const Module *module, Id constant, uint32_t component, Scalar *scalar) {
    const Inst *inst = ir_get(module, constant);
    if (component >= MOST_COMPONENTS || !is_fixed(inst) || !describe_scalar(module, inst->type, scalar)) return false;
    if (inst->op == OpConstantComposite) constant = inst->operands[component];
    if (inst->op == OpConstantCompositeReplicateEXT) constant = inst->operands[0];
    return inst->op == OpConstantNull || constant_value(module, constant, &scalar->bits);
}

bool is_modified(const Module *module, const Inst *inst) {
    FOR_EACH_ANNOTATION(note, module, inst) {
        if (annotation_is_name(note)) continue;
        switch (note->operands[annotation_payload(note)]) {
        case DecorationRelaxedPrecision:
        case DecorationNoContraction:
        case DecorationNonUniform:
        case DecorationNoSignedWrap:
        case DecorationNoUnsignedWrap:
        case DecorationFPFastMathMode: break;
        default: return true;
        }
    }
    return false;
}

Id make_composite(Optimizer *optimizer, Id type, const Id *parts, uint32_t count) {
    if (type_is_storage_only(optimizer, type) || (type_traits(optimizer, type) & TraitOpaque)) return 0;
    for (uint32_t i = 0; i < count; i++) {
        Op part = ir_type_of(optimizer->module, parts[i])->op;
        if (part == OpTypePointer || part == OpTypeUntypedPointerKHR) return 0;
    }
    return ir_intern(optimizer->module, OpConstantComposite, type, parts, count);
}

static bool is_trusted(const Optimizer *optimizer, Scalar scalar) {
    return !scalar.is_float || (!optimizer->has_float_modes && scalar_is_ordinary(scalar));
}

static Id fold_components(Optimizer *optimizer, const Inst *inst, uint32_t operation) {
    Module *module = optimizer->module;
    uint32_t start = operation_start(operation), count = type_components(module, inst->type);
    Scalar results[MOST_COMPONENTS];
    if (inst->count - start > MOST_ARGUMENTS || count > MOST_COMPONENTS || type_is_storage_only(optimizer, inst->type))
        return 0;
    if (type_components(module, ir_type_id(module, inst->operands[start])) != count) return 0;
    bool only_moves = operation == OpBitcast || operation == OpSelect;
    for (uint32_t component = 0; component < count; component++) {
        Scalar arguments[MOST_ARGUMENTS] = {0}, *result = &results[component];
        for (uint32_t i = start; i < inst->count; i++) {
            if (!read_scalar(module, inst->operands[i], component, &arguments[i - start])) return 0;
            if (!only_moves && !is_trusted(optimizer, arguments[i - start])) return 0;
        }
        if (!describe_scalar(module, inst->type, result) || !evaluate_scalar(operation, arguments, result)) return 0;
        if (!only_moves && !is_trusted(optimizer, *result)) return 0;
    }
    Id parts[MOST_COMPONENTS], scalar = type_scalar(module, inst->type)->id;
    for (uint32_t i = 0; i < count; i++) parts[i] = constant_scalar(module, scalar, results[i].bits);
    return scalar == inst->type ? parts[0] : make_composite(optimizer, inst->type, parts, count);
}

static Id fold_any_or_all(Module *module, const Inst *inst) {
    bool decisive = inst->op == OpAny, result = !decisive;
    for (uint32_t i = 0; i < type_components(module, ir_type_id(module, inst->operands[0])); i++) {
        Scalar part;
        if (!read_scalar(module, inst->operands[0], i, &part)) return 0;
        if (part.bits == decisive) result = decisive;
    }
    return constant_scalar(module, inst->type, result);
}

// The order of the sum, and whether it is fused, are the device's choice: it is folded if they cannot matter,
// which is so when all the products are whole multiples of 2^-10 and add up to less than 2^13.
static Id fold_dot(Optimizer *optimizer, const Inst *inst) {
    Module *module = optimizer->module;
    double sum = 0, size = 0;
    for (uint32_t i = 0; i < type_components(module, ir_type_id(module, inst->operands[0])); i++) {
        Scalar a, b;
        if (!read_scalar(module, inst->operands[0], i, &a) || !read_scalar(module, inst->operands[1], i, &b)) return 0;
        if (a.width != 32 || !is_trusted(optimizer, a) || !is_trusted(optimizer, b)) return 0;
        double product = scalar_number(a) * scalar_number(b), steps = product * 0x1p10;
        size += product < 0 ? -product : product;
        if (size >= 0x1p13 || steps != (double)(int64_t)steps) return 0;
        sum += product;
    }
    return sum != 0 ? constant_scalar(module, inst->type, float_bits(sum, 32)) : 0;
}

static Id fold_insert(Optimizer *optimizer, const Inst *inst) {
    Module *module = optimizer->module;
    uint32_t depth = inst->count - INSERT_INDEXES;
    const uint32_t *indexes = &inst->operands[INSERT_INDEXES];
    Id levels[DEEPEST_INSERT] = {inst->operands[INSERT_COMPOSITE]}, parts[WIDEST_COPY];
    if (depth > DEEPEST_INSERT) return 0;
    for (uint32_t i = 1; i < depth; i++) levels[i] = constant_part(module, levels[i - 1], indexes[i - 1]);
    Id value = inst->operands[INSERT_OBJECT];
    while (value && depth--) {
        Id type = ir_type_id(module, levels[depth]);
        uint32_t count = type_part_count(module, type);
        if (!count || count > WIDEST_COPY || type_is_storage_only(optimizer, type)) return 0;
        for (uint32_t i = 0; i < count; i++)
            parts[i] = i == indexes[depth] ? value : constant_part(module, levels[depth], i);
        value = make_composite(optimizer, type, parts, count);
    }
    return value;
}

// A vector that is made of vectors, even of one component each, is left to simplify_vector.
static Id fold_construct(Optimizer *optimizer, const Inst *inst) {
    const Module *module = optimizer->module;
    const Inst *type = ir_get(module, inst->type);
    if (inst->count != type_part_count(module, inst->type) && type->op != OpTypeCooperativeMatrixKHR) return 0;
    for (uint32_t i = 0; type->op == OpTypeVector && i < inst->count; i++) {
        if (ir_type_id(module, inst->operands[i]) != type->operands[TYPE_ELEMENT]) return 0;
    }
    return make_composite(optimizer, inst->type, inst->operands, inst->count);
}

static Id fold_extract(Optimizer *optimizer, const Inst *inst) {
    Id value = inst->operands[EXTRACT_COMPOSITE];
    if (!type_part_count(optimizer->module, ir_type_id(optimizer->module, value))) return 0;
    for (uint32_t i = EXTRACT_INDEXES; value && i < inst->count; i++) {
        value = constant_part(optimizer->module, value, inst->operands[i]);
    }
    return value;
}

static Id fold_shuffle(Optimizer *optimizer, const Inst *inst) {
    Module *module = optimizer->module;
    uint32_t count = inst->count - SHUFFLE_COMPONENTS;
    uint32_t first_count = type_components(module, ir_type_id(module, inst->operands[SHUFFLE_FIRST]));
    Id parts[MOST_COMPONENTS];
    if (count > MOST_COMPONENTS || ir_op(module, inst->type) != OpTypeVector) return 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = inst->operands[SHUFFLE_COMPONENTS + i];
        if (index == SHUFFLE_UNDEFINED) index = 0;
        parts[i] = index < first_count ? constant_part(module, inst->operands[SHUFFLE_FIRST], index)
                                       : constant_part(module, inst->operands[SHUFFLE_SECOND], index - first_count);
        if (!parts[i]) return 0;
    }
    return make_composite(optimizer, inst->type, parts, count);
}

Id fold_constants(Optimizer *optimizer, const Inst *inst) {
    Module *module = optimizer->module;
    uint32_t operation = operation_of(inst), start = operation_start(operation);
    if (!operation || inst->count <= start) return 0;
    const uint8_t *kinds = inst_kinds(inst);
    for (uint32_t i = start; i < inst->count; i++) {
        if (kind_is_id(kinds[i]) && !is_fixed(ir_operand(module, inst, i))) return 0;
    }
    if (inst->annotations && is_modified(module, inst)) return 0;
    switch (operation) {
    case OpCompositeExtract: return fold_extract(optimizer, inst);
    case OpCompositeInsert: return fold_insert(optimizer, inst);
    case OpVectorShuffle: return fold_shuffle(optimizer, inst);
    case OpCompositeConstruct: return fold_construct(optimizer, inst);
    case OpAny:
    case OpAll: return fold_any_or_all(module, inst);
    case OpDot: return fold_dot(optimizer, inst);
    default: return inst->op == OpLoad ? 0 : fold_components(optimizer, inst, operation);
    }
}
