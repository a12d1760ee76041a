#include "analysis/defaults.h"

bool default_value(const Defaults *defaults, Id id, uint64_t *bits) {
    if (constant_value(defaults->module, id, bits)) return true;
    uint32_t place = map_get(&defaults->places, id);
    *bits = place ? defaults->values.data[place - 1].bits[0] : 0;
    return place || ir_op(defaults->module, id) == OpUndef;
}

bool default_lanes(const Defaults *defaults, Id id, Lanes *lanes) {
    const Inst *inst = ir_get(defaults->module, id);
    uint32_t place = map_get(&defaults->places, id), count = type_components(defaults->module, inst->type);
    *lanes = place ? defaults->values.data[place - 1] : (Lanes){0};
    if (place || inst->op == OpConstantNull || inst->op == OpUndef) return true;
    if (count == 1) return constant_value(defaults->module, id, &lanes->bits[0]);
    if (count > DEFAULT_LANES || !op_is_constant(inst->op) || inst->op == OpSpecConstantOp) return false;
    for (uint32_t i = 0; i < count; i++) { // a replicated composite has the one operand
        if (!default_value(defaults, inst->operands[i % inst->count], &lanes->bits[i])) return false;
    }
    return true;
}

uint32_t default_array_length(const Defaults *defaults, const Inst *array) {
    uint64_t length;
    if (array->op != OpTypeArray || !default_value(defaults, array->operands[TYPE_LENGTH], &length)) return 0;
    return (uint32_t)MIN(length, UINT32_MAX);
}

static uint64_t divide_signed(uint32_t op, int64_t left, int64_t right) {
    if (right == 0) return 0;
    if (right == -1) return op == OpSDiv ? 0 - (uint64_t)left : 0;
    if (op == OpSDiv) return (uint64_t)(left / right);
    int64_t rest = left % right;
    return (uint64_t)(op == OpSMod && rest && (rest < 0) != (right < 0) ? rest + right : rest);
}

// `width` is that of the first operand.
static bool evaluate_lane(uint32_t op, uint32_t width, const uint64_t operands[3], uint64_t *result) {
    uint64_t a = operands[0], b = operands[1];
    int64_t signed_a = sign_extend(a, width), signed_b = sign_extend(b, width);
    switch (op) {
    case OpUConvert:
    case OpBitcast: *result = a; break;
    case OpSConvert: *result = (uint64_t)signed_a; break;
    case OpSNegate: *result = 0 - a; break;
    case OpNot: *result = ~a; break;
    case OpIAdd: *result = a + b; break;
    case OpISub: *result = a - b; break;
    case OpIMul: *result = a * b; break;
    case OpUDiv: *result = b ? a / b : 0; break;
    case OpUMod: *result = b ? a % b : 0; break;
    case OpSDiv:
    case OpSRem:
    case OpSMod: *result = divide_signed(op, signed_a, signed_b); break;
    case OpShiftLeftLogical: *result = a << (b % width); break;
    case OpShiftRightLogical: *result = a >> (b % width); break;
    case OpShiftRightArithmetic: *result = (uint64_t)(signed_a >> (b % width)); break;
    case OpLogicalOr:
    case OpBitwiseOr: *result = a | b; break;
    case OpLogicalAnd:
    case OpBitwiseAnd: *result = a & b; break;
    case OpBitwiseXor: *result = a ^ b; break;
    case OpLogicalNot: *result = !a; break;
    case OpLogicalEqual:
    case OpIEqual: *result = a == b; break;
    case OpLogicalNotEqual:
    case OpINotEqual: *result = a != b; break;
    case OpULessThan: *result = a < b; break;
    case OpULessThanEqual: *result = a <= b; break;
    case OpUGreaterThan: *result = a > b; break;
    case OpUGreaterThanEqual: *result = a >= b; break;
    case OpSLessThan: *result = signed_a < signed_b; break;
    case OpSLessThanEqual: *result = signed_a <= signed_b; break;
    case OpSGreaterThan: *result = signed_a > signed_b; break;
    case OpSGreaterThanEqual: *result = signed_a >= signed_b; break;
    case OpSelect: *result = a ? b : operands[2]; break;
    default: return false;
    }
    return true;
}

static bool evaluate_by_lane(const Defaults *defaults, const Inst *inst, Lanes *result) {
    const Module *module = defaults->module;
    const Id *ids = &inst->operands[SPEC_OPERANDS];
    uint32_t count = inst->count - SPEC_OPERANDS, lanes = type_components(module, inst->type);
    Lanes operands[3] = {0};
    if (count == 0 || count > COUNT_OF(operands)) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!default_lanes(defaults, ids[i], &operands[i])) return false;
    }
    uint32_t op = inst->operands[SPEC_OPCODE], width = MAX(type_width(module, ir_type_id(module, ids[0])), 1);
    uint32_t first_lanes = type_components(module, ir_type_id(module, ids[0]));
    if (first_lanes != lanes && op != OpSelect) return false;
    for (uint32_t i = 0; i < lanes; i++) {
        uint64_t values[3] = {operands[0].bits[i % first_lanes], operands[1].bits[i], operands[2].bits[i]};
        if (!evaluate_lane(op, width, values, &result->bits[i])) return false;
        result->bits[i] = truncate_bits(result->bits[i], MAX(type_width(module, inst->type), 1));
    }
    return true;
}

static bool evaluate_extract(const Defaults *defaults, const uint32_t *operands, uint32_t count, Lanes *result) {
    const Inst *whole = ir_get(defaults->module, operands[EXTRACT_COMPOSITE]);
    uint32_t next = EXTRACT_INDEXES;
    while (next < count && (whole->op == OpConstantComposite || whole->op == OpSpecConstantComposite)) {
        if (operands[next] >= whole->count) return false;
        whole = ir_operand(defaults->module, whole, operands[next++]);
    }
    if (!default_lanes(defaults, whole->id, result)) return false;
    if (next < count) *result = (Lanes){{result->bits[operands[next] % DEFAULT_LANES]}};
    return true;
}

static bool evaluate_operation(const Defaults *defaults, const Inst *inst, Lanes *result) {
    const uint32_t *operands = &inst->operands[SPEC_OPERANDS];
    uint32_t count = inst->count - SPEC_OPERANDS;
    Lanes first, second;
    switch (inst->operands[SPEC_OPCODE]) {
    case OpCompositeExtract: return evaluate_extract(defaults, operands, count, result);
    case OpCompositeInsert:
        return count == INSERT_INDEXES + 1 && default_lanes(defaults, operands[INSERT_COMPOSITE], result) &&
               default_value(defaults, operands[INSERT_OBJECT],
                             &result->bits[operands[INSERT_INDEXES] % DEFAULT_LANES]);
    case OpVectorShuffle: {
        if (!default_lanes(defaults, operands[SHUFFLE_FIRST], &first)) return false;
        if (!default_lanes(defaults, operands[SHUFFLE_SECOND], &second)) return false;
        uint32_t split = type_components(defaults->module, ir_type_id(defaults->module, operands[SHUFFLE_FIRST]));
        for (uint32_t i = 0; i < MIN(count - SHUFFLE_COMPONENTS, DEFAULT_LANES); i++) {
            uint32_t lane = operands[SHUFFLE_COMPONENTS + i];
            result->bits[i] = lane < split ? first.bits[lane] : second.bits[(lane - split) % DEFAULT_LANES];
        }
        return true;
    }
    default: return evaluate_by_lane(defaults, inst, result);
    }
}

static bool evaluate(const Defaults *defaults, const Inst *inst, Lanes *result) {
    const Module *module = defaults->module;
    uint32_t width = type_width(module, inst->type);
    if (!width && type_scalar(module, inst->type)->op != OpTypeBool) return false;
    if (width > 64 || type_components(module, inst->type) > DEFAULT_LANES) return false;
    switch (inst->op) {
    case OpSpecConstantTrue:
    case OpSpecConstantFalse: result->bits[0] = inst->op == OpSpecConstantTrue; return true;
    case OpSpecConstant: result->bits[0] = truncate_bits(number_bits(inst->operands, width), width); return true;
    case OpSpecConstantOp: return evaluate_operation(defaults, inst, result);
    default: return false;
    }
}

Defaults defaults_evaluate(Arena *arena, const Module *module) {
    Defaults defaults = {.module = module};
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        Lanes lanes = {0};
        if (!op_is_spec_constant(inst->op) || !evaluate(&defaults, inst, &lanes)) continue;
        VEC_PUSH(arena, &defaults.values, lanes);
        *map_at(arena, &defaults.places, inst->id) = defaults.values.count;
    }
    return defaults;
}
