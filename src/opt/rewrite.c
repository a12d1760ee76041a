// Matches the rules of rules.c and builds their replacements. Recursion here follows a rule, not the input.
#include "opt/effects.h"
#include "opt/rules.h"
#include "opt/simplify.h"

typedef struct Match {
    Optimizer *optimizer;
    Module *module;
    const Rule *rule;
    Id values[VARIABLE_LIMIT - X];
    bool has_full_precision; // some operation in it is not RelaxedPrecision
} Match;

static const uint16_t *skip_expression(const uint16_t *term) {
    for (uint32_t pending = 1; pending; pending--, term++) pending += *term < X ? operation_arity(*term) : 0;
    return term;
}

static bool is_literal(const Module *module, Id value, Term literal) {
    Scalar scalar;
    for (uint32_t i = 0; i == 0 || i < type_components(module, ir_type_id(module, value)); i++) {
        if (!read_scalar(module, value, i, &scalar) || scalar.bits != literal_bits(literal, scalar.width)) return false;
    }
    return scalar.is_float == (literal >= FloatZero) && (scalar.width == 1) == (literal == False || literal == True);
}

// Even where the value is the same, the driver might fuse the replacement with what the original kept it from.
static bool allows(const Match *match, const Inst *inst) {
    if (!inst->annotations) return true;
    if (match->rule->liberty != Exact && (ir_decoration(match->module, inst->id, DecorationNoContraction) ||
                                          ir_decoration(match->module, inst->id, DecorationFPFastMathMode))) {
        return false;
    }
    return !is_modified(match->module, inst);
}

static bool match_expression(Match *match, const uint16_t *term, Id value);

static bool match_arguments(Match *match, const uint16_t *term, const Id *arguments, uint32_t count) {
    for (uint32_t i = 0; i < count; i++, term = skip_expression(term)) {
        if (!match_expression(match, term, arguments[i])) return false;
    }
    return true;
}

static bool match_expression(Match *match, const uint16_t *term, Id value) {
    const Inst *inst = ir_get(match->module, value);
    if (*term >= VARIABLE_LIMIT) return is_fixed(inst) && is_literal(match->module, value, *term);
    if (*term >= X) {
        Id *bound = &match->values[*term - X];
        if ((*term >= C && !is_fixed(inst)) || (*bound && *bound != value)) return false;
        *bound = value;
        return true;
    }
    if (operation_of(inst) != *term || !allows(match, inst)) return false;
    match->has_full_precision |= !ir_decoration(match->module, value, DecorationRelaxedPrecision);
    const Id *arguments = &inst->operands[operation_start(*term)];
    if (!operation_commutes(*term))
        return match_arguments(match, term + 1, arguments, inst->count - operation_start(*term));
    Match before = *match;
    if (match_arguments(match, term + 1, arguments, 2)) return true;
    *match = before;
    return match_arguments(match, term + 1, WORDS(arguments[1], arguments[0]));
}

// The value of an expression that needs no instruction, in this type; else 0.
static Id plain_value(const Match *match, const uint16_t *term, Id type) {
    Module *module = match->module;
    if (*term >= VARIABLE_LIMIT)
        return constant_splat(module, type, literal_bits(*term, MAX(type_width(module, type), 1)));
    if (*term >= X) return match->values[*term - X];
    uint32_t op = *term++, count = operation_arity(op);
    Inst *constant = ir_new_unset(module, op, type, count);
    for (uint32_t i = 0; i < count; i++, term = skip_expression(term)) {
        constant->operands[i] = plain_value(match, term, type);
        inst_kinds(constant)[i] = KindIdRef;
    }
    return fold_constants(match->optimizer, constant);
}

// A scalar condition may choose between vectors, but it is no operand for a vector's logic.
static bool has_shape_of(const Module *module, Id value, const Inst *inst) {
    Id type = ir_type_id(module, value);
    return (ir_op(module, type) == OpTypeVector) == (ir_op(module, inst->type) == OpTypeVector) &&
           type_components(module, type) == type_components(module, inst->type);
}

static Id replace_by_value(const Match *match, Inst *inst) {
    Module *module = match->module;
    Id value = plain_value(match, match->rule->replacement, inst->type);
    if (ir_type_id(module, value) == inst->type) return value;
    if (!has_shape_of(module, value, inst)) return 0;
    ir_rewrite(module, inst, OpBitcast, WORDS(value)); // an integer of the other signedness
    return inst->id;
}

static Id replace(const Match *match, Inst *inst) {
    Module *module = match->module;
    const uint16_t *term = match->rule->replacement;
    if (*term >= X) return replace_by_value(match, inst);
    uint32_t operation = *term++, start = operation_start(operation), count = start + operation_arity(operation);
    uint32_t operands[EXT_ARGUMENTS + MOST_ARGUMENTS] = {inst->operands[EXT_SET], operation - GLSL};
    for (uint32_t i = start; i < count; i++, term = skip_expression(term)) {
        operands[i] = plain_value(match, term, inst->type);
        bool is_condition = operation == OpSelect && i == SELECT_CONDITION;
        if (!operands[i] || (!is_condition && !has_shape_of(module, operands[i], inst))) return 0;
    }
    ir_rewrite(module, inst, start ? OpExtInst : operation, operands, count);
    return inst->id;
}

static bool is_permitted(const Optimizer *optimizer, const Rule *rule) {
    if (rule->liberty == Exact) return true;
    if (optimizer->has_float_modes) return false;
    return rule->liberty == KeepsSubnormals ||
           (optimizer_has(optimizer, OptimizeFastMath) && !optimizer->keeps_float_values);
}

static bool meets_condition(const Match *match) {
    Id constant = match->values[C - X];
    for (uint32_t i = 0;
         match->rule->condition && i < type_components(match->module, ir_type_id(match->module, constant)); i++) {
        Scalar scalar;
        if (!read_scalar(match->module, constant, i, &scalar) || !condition_holds(match->rule->condition, scalar))
            return false;
    }
    return true;
}

// ---- A quick look at the arguments ----
//
// Each argument of an instruction offers some of these bits, and a rule needs some. The rest stand for operations.
enum { HasConstant = 1 << 0, HasLiteral = 1 << 1, HasRepeat = 1 << 2, FIRST_OPERATION_BIT = 3 };

struct RuleIndex {
    uint8_t firsts[OPERATION_LIMIT]; // for each operation, one more than the index of its first rule
    uint32_t clues[OPERATION_LIMIT]; // and bits of which each of its rules needs one; 0 until they are worked out
    uint32_t needs[UINT8_MAX];       // for each rule
};

static uint32_t operation_bit(uint32_t operation) {
    return 1U << (FIRST_OPERATION_BIT + operation % (32 - FIRST_OPERATION_BIT));
}

static uint32_t needs_of(const Rule *rule) {
    uint32_t needs = 0;
    const uint16_t *term = &rule->pattern[1];
    for (uint32_t left = operation_arity(rule->pattern[0]); left; left--, term = skip_expression(term)) {
        if (*term < X) needs |= operation_bit(*term);
        else if (*term >= C) needs |= *term >= VARIABLE_LIMIT ? HasLiteral : HasConstant;
    }
    return needs ? needs : HasRepeat; // it names the same value twice
}

// A mere constant is too common to be a clue, unless it is all that the rule needs.
static NOT_INLINE void find_clues(RuleIndex *index, uint32_t operation) {
    for (uint32_t i = index->firsts[operation] - 1U; i < rewrite_rule_count && rewrite_rules[i].pattern[0] == operation;
         i++) {
        uint32_t needs = index->needs[i] = needs_of(&rewrite_rules[i]);
        index->clues[operation] |= needs == HasConstant ? needs : needs & ~(uint32_t)HasConstant;
    }
}

// False for most 32-bit scalars, which are most constants.
static bool may_be_literal(const Module *module, const Inst *constant) {
    enum { FLOAT_ONE = 0x3f800000 };
    if (constant->op != OpConstant || ir_get(module, constant->type)->operands[NUMBER_WIDTH] != 32) return true;
    uint32_t bits = constant->operands[0];
    return IS_ONE_OF(bits, 1, UINT32_MAX) || IS_ONE_OF(bits & INT32_MAX, 0, FLOAT_ONE);
}

static uint32_t offers_of(const Module *module, const Id *arguments, uint32_t count) {
    uint32_t offers = count > 1 && arguments[count - 2] == arguments[count - 1] ? HasRepeat : 0;
    for (uint32_t i = 0; i < count; i++) {
        const Inst *argument = ir_get(module, arguments[i]);
        if (is_fixed(argument)) offers |= HasConstant | (may_be_literal(module, argument) ? HasLiteral : 0);
        else offers |= operation_bit(operation_of(argument));
    }
    return offers;
}

static RuleIndex *index_rules(Optimizer *optimizer) {
    RuleIndex *index = NEW(optimizer->lasting_arena, RuleIndex);
    JOB_ASSERT(optimizer->module->job, rewrite_rule_count < UINT8_MAX);
    for (uint32_t i = rewrite_rule_count; i > 0; i--) index->firsts[rewrite_rules[i - 1].pattern[0]] = (uint8_t)i;
    return index;
}

Id apply_rules(Optimizer *optimizer, Inst *inst) {
    Module *module = optimizer->module;
    if (!optimizer->rule_index) optimizer->rule_index = index_rules(optimizer);
    RuleIndex *index = optimizer->rule_index;
    uint32_t operation = operation_of(inst), first = index->firsts[operation];
    if (!first) return 0;
    uint32_t start = operation_start(operation);
    uint32_t offers = offers_of(module, &inst->operands[start], inst->count - start);
    if (!index->clues[operation]) find_clues(index, operation);
    if (!(offers & index->clues[operation])) return 0;
    Op type = type_scalar(module, inst->type)->op;
    if (type != OpTypeInt && type != OpTypeFloat && type != OpTypeBool && operation != OpSelect) return 0;
    for (uint32_t i = first - 1; i < rewrite_rule_count && rewrite_rules[i].pattern[0] == operation; i++) {
        if (index->needs[i] & ~offers) continue;
        Match match = {.optimizer = optimizer, .module = module, .rule = &rewrite_rules[i]};
        if (!is_permitted(optimizer, match.rule) || !match_expression(&match, match.rule->pattern, inst->id)) continue;
        Id result = meets_condition(&match) ? replace(&match, inst) : 0;
        if (result == inst->id && inst->annotations) { // the new operation may wrap where the old one did not
            ir_remove_decoration(module, inst->id, DecorationNoSignedWrap);
            ir_remove_decoration(module, inst->id, DecorationNoUnsignedWrap);
            if (match.has_full_precision) ir_remove_decoration(module, inst->id, DecorationRelaxedPrecision);
        }
        if (result) return result;
    }
    return 0;
}
