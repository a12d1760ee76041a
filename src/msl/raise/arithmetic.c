// Arithmetic, comparisons and bits. Signed overflow is undefined in Metal, so whatever could overflow is computed
// unsigned.
#include "msl/raise/rules.h"

static void lower_addition(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    uint32_t width = type_width(module, inst->type);
    uint64_t bits;
    if (constant_value(module, inst->operands[1], &bits) && sign_extend(bits, width) < 0 &&
        sign_extend(bits, width) > -1024) {
        inst->operands[1] = constant_scalar(module, inst->type, 0 - bits); // x - 1, not x + 4294967295
        rule = find_rule(msl, OpISub);
    }
    lower_plain(msl, inst, rule);
}

// Metal wants both sides of one type.
static void lower_shift(Msl *msl, Inst *inst, const Rule *rule) {
    Builder builder = builder_before(msl->module, inst);
    inst->operands[1] =
        build_convert(&builder, type_with_sign(msl->module, inst->type, rule->sign == AsSigned), inst->operands[1]);
    lower_plain(msl, inst, rule);
}

static void lower_bit_field(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    Builder builder = builder_before(module, inst);
    Id type = rule->sign == AsResult ? inst->type : type_with_sign(module, inst->type, rule->sign == AsSigned);
    uint32_t offset_place = inst->count - 2U; // the offset and the count come last
    for (uint32_t i = 0; i < inst->count; i++) {
        inst->operands[i] = build_convert(&builder, i < offset_place ? type : type_uint32(module), inst->operands[i]);
    }
    become_form_as(msl, inst, type, rule->form, inst->operands, inst->count);
}

// For a result that need not be as wide as the operand.
static void lower_in_operand_type(Msl *msl, Inst *inst, const Rule *rule) {
    Builder builder = builder_before(msl->module, inst);
    Id operand = build_signed(&builder, inst->operands[0], false);
    become_form_as(msl, inst, ir_type_id(msl->module, operand), rule->form, WORDS(operand));
}

// The four instructions that give a struct of a low half and a carry or high half.
static void lower_extended(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    Builder builder = builder_before(module, inst);
    Id left = inst->operands[0], right = inst->operands[1], type = ir_type_id(module, left), high;
    Op op = rule->key == OpIAddCarry ? OpIAdd : rule->key == OpISubBorrow ? OpISub : OpIMul;
    Id low = BUILD_LOWERED(msl, &builder, op, type, left, right);
    if (op == OpIMul) {
        left = build_signed(&builder, left, rule->sign == AsSigned);
        right = build_signed(&builder, right, rule->sign == AsSigned);
        high = BUILD_CALL(msl, &builder, "mulhi($, $)", ir_type_id(module, left), left, right);
    } else {
        high = BUILD_LOWERED(msl, &builder, OpULessThan, type_like(module, type, type_bool(module)),
                             op == OpIAdd ? low : left, right);
    }
    ir_rewrite(module, inst, OpCompositeConstruct, WORDS(low, build_convert(&builder, type, high)));
}

static Id build_dot_operand(Msl *msl, Builder *builder, Id operand, bool has_sign, Id result_type) {
    Module *module = msl->module;
    if (ir_type_of(module, operand)->op == OpTypeInt) { // four bytes, packed
        operand =
            BUILD_CALL(msl, builder, "as_type<@>($)", type_vector(module, type_int(module, 8, has_sign), 4), operand);
    }
    Id wide = type_like(module, ir_type_id(module, operand), type_with_sign(module, result_type, false));
    return build_convert(builder, wide, build_signed(builder, operand, has_sign));
}

// AsGiven stands for a signed vector and an unsigned one. The rule has a form only if it accumulates.
static void lower_integer_dot(Msl *msl, Inst *inst, const Rule *rule) {
    enum { ACCUMULATOR = 2 };
    Module *module = msl->module;
    Builder builder = builder_before(module, inst);
    bool has_sign = rule->sign != AsUnsigned;
    Id left = build_dot_operand(msl, &builder, inst->operands[0], has_sign, inst->type);
    Id right = build_dot_operand(msl, &builder, inst->operands[1], rule->sign == AsSigned, inst->type);
    Id type = ir_type_id(module, left), products = BUILD_LOWERED(msl, &builder, OpIMul, type, left, right);
    Id sum = build_extract(&builder, products, 0);
    for (uint32_t i = 1; i < type_components(module, type); i++) {
        sum = BUILD_LOWERED(msl, &builder, OpIAdd, ir_type_id(module, sum), sum, build_extract(&builder, products, i));
    }
    if (rule->form.text) {
        sum = build_signed(&builder, sum, has_sign);
        Id accumulator = build_signed(&builder, inst->operands[ACCUMULATOR], has_sign);
        sum = build_form(msl, &builder, rule->form, ir_type_id(module, sum), WORDS(sum, accumulator));
    }
    become_value(msl, inst, sum);
}

const Rule arithmetic_rules[] = {
    {OpIAdd, lower_addition, {"$ + $", Sum, FORM_COMPOUND}, AsUnsigned},
    {OpISub, lower_plain, {"$ - $", Sum, FORM_COMPOUND}, AsUnsigned},
    {OpIMul, lower_plain, {"$ * $", Product, FORM_COMPOUND}, AsUnsigned},
    {OpSNegate, lower_plain, {"-$", Unary}, AsUnsigned},
    {OpUDiv, lower_plain, {"$ / $", Product, FORM_COMPOUND}, AsUnsigned},
    {OpSDiv, lower_plain, {"$ / $", Product, FORM_COMPOUND}, AsSigned},
    {OpUMod, lower_plain, {"$ % $", Product, FORM_COMPOUND}, AsUnsigned},
    {OpSRem, lower_plain, {"smelt_rem($, $)", .helper = HelperSignedRemainder}, AsSigned},
    {OpSMod, lower_plain, {"smelt_smod($, $)", .helper = HelperSignedModulo}, AsSigned},
    {OpIAddCarry, lower_extended},
    {OpISubBorrow, lower_extended},
    {OpUMulExtended, lower_extended, .sign = AsUnsigned},
    {OpSMulExtended, lower_extended, .sign = AsSigned},
    {OpSDot, lower_integer_dot, .sign = AsSigned},
    {OpUDot, lower_integer_dot, .sign = AsUnsigned},
    {OpSUDot, lower_integer_dot, .sign = AsGiven},
    {OpSDotAccSat, lower_integer_dot, {"addsat($, $)"}, AsSigned},
    {OpUDotAccSat, lower_integer_dot, {"addsat($, $)"}, AsUnsigned},
    {OpSUDotAccSat, lower_integer_dot, {"addsat($, $)"}, AsGiven},

    {OpFAdd, lower_plain, {"$ + $", Sum, FORM_COMPOUND}},
    {OpFSub, lower_plain, {"$ - $", Sum, FORM_COMPOUND}},
    {OpFMul, lower_plain, {"$ * $", Product, FORM_COMPOUND}},
    {OpFDiv, lower_plain, {"$ / $", Product, FORM_COMPOUND}},
    {OpFNegate, lower_plain, {"-$", Unary}},
    {OpFRem, lower_plain, {"fmod($, $)"}},
    {OpFMod, lower_plain, {"smelt_mod($, $)", .helper = HelperFloatModulo}},
    {OpFmaKHR, lower_plain, {"fma($, $, $)"}},
    {OpDot, lower_plain, {"dot($, $)"}},
    {OpVectorTimesScalar, lower_plain, {"$ * $", Product, FORM_COMPOUND}},
    {OpMatrixTimesScalar, lower_plain, {"$ * $", Product}},
    {OpVectorTimesMatrix, lower_plain, {"$ * $", Product}},
    {OpMatrixTimesVector, lower_plain, {"$ * $", Product}},
    {OpMatrixTimesMatrix, lower_plain, {"$ * $", Product}},
    {OpTranspose, lower_plain, {"transpose($)"}},

    {OpBitwiseAnd, lower_plain, {"$ & $", BitAnd, FORM_COMPOUND}, AsResult},
    {OpBitwiseOr, lower_plain, {"$ | $", BitOr, FORM_COMPOUND}, AsResult},
    {OpBitwiseXor, lower_plain, {"$ ^ $", BitXor, FORM_COMPOUND}, AsResult},
    {OpNot, lower_plain, {"~$", Unary}, AsResult},
    {OpShiftLeftLogical, lower_shift, {"$ << $", Shift, FORM_COMPOUND}, AsUnsigned},
    {OpShiftRightLogical, lower_shift, {"$ >> $", Shift, FORM_COMPOUND}, AsUnsigned},
    {OpShiftRightArithmetic, lower_shift, {"$ >> $", Shift, FORM_COMPOUND}, AsSigned},
    {OpBitFieldInsert, lower_bit_field, {"insert_bits($...)"}, AsResult},
    {OpBitFieldSExtract, lower_bit_field, {"extract_bits($...)"}, AsSigned},
    {OpBitFieldUExtract, lower_bit_field, {"extract_bits($...)"}, AsUnsigned},
    {OpBitReverse, lower_plain, {"reverse_bits($)"}, AsResult},
    {OpBitCount, lower_in_operand_type, {"popcount($)"}},

    {OpLogicalAnd, lower_plain, {"$ && $", And, FORM_LAZY}},
    {OpLogicalOr, lower_plain, {"$ || $", Or, FORM_LAZY}},
    {OpLogicalNot, lower_plain, {"!$", Unary}},
    {OpLogicalEqual, lower_plain, {"$ == $", Equality}},
    {OpLogicalNotEqual, lower_plain, {"$ != $", Equality}},
    {OpAny, lower_plain, {"any($)"}},
    {OpAll, lower_plain, {"all($)"}},

    {OpIEqual, lower_plain, {"$ == $", Equality}, AsFirst},
    {OpINotEqual, lower_plain, {"$ != $", Equality}, AsFirst},
    {OpULessThan, lower_plain, {"$ < $", Relation}, AsUnsigned},
    {OpSLessThan, lower_plain, {"$ < $", Relation}, AsSigned},
    {OpULessThanEqual, lower_plain, {"$ <= $", Relation}, AsUnsigned},
    {OpSLessThanEqual, lower_plain, {"$ <= $", Relation}, AsSigned},
    {OpUGreaterThan, lower_plain, {"$ > $", Relation}, AsUnsigned},
    {OpSGreaterThan, lower_plain, {"$ > $", Relation}, AsSigned},
    {OpUGreaterThanEqual, lower_plain, {"$ >= $", Relation}, AsUnsigned},
    {OpSGreaterThanEqual, lower_plain, {"$ >= $", Relation}, AsSigned},
    {OpFOrdEqual, lower_plain, {"$ == $", Equality}},
    {OpFUnordNotEqual, lower_plain, {"$ != $", Equality}},
    {OpFOrdNotEqual, lower_plain, {"$ < $ || $ > $", Or}, .order = "0101"},
    {OpFUnordEqual, lower_plain, {"!($ < $ || $ > $)", Unary}, .order = "0101"},
    {OpFOrdLessThan, lower_plain, {"$ < $", Relation}},
    {OpFOrdLessThanEqual, lower_plain, {"$ <= $", Relation}},
    {OpFOrdGreaterThan, lower_plain, {"$ > $", Relation}},
    {OpFOrdGreaterThanEqual, lower_plain, {"$ >= $", Relation}},
    {OpFUnordLessThan, lower_plain, {"!($ >= $)", Unary}},
    {OpFUnordLessThanEqual, lower_plain, {"!($ > $)", Unary}},
    {OpFUnordGreaterThan, lower_plain, {"!($ <= $)", Unary}},
    {OpFUnordGreaterThanEqual, lower_plain, {"!($ < $)", Unary}},
    {OpIsNan, lower_plain, {"isnan($)"}},
    {OpIsInf, lower_plain, {"isinf($)"}},

    {OpDPdx, lower_plain, {"dfdx($)", .flags = FORM_CONVERGENT}},
    {OpDPdxFine, lower_plain, {"dfdx($)", .flags = FORM_CONVERGENT}},
    {OpDPdxCoarse, lower_plain, {"dfdx($)", .flags = FORM_CONVERGENT}},
    {OpDPdy, lower_plain, {"dfdy($)", .flags = FORM_CONVERGENT}},
    {OpDPdyFine, lower_plain, {"dfdy($)", .flags = FORM_CONVERGENT}},
    {OpDPdyCoarse, lower_plain, {"dfdy($)", .flags = FORM_CONVERGENT}},
    {OpFwidth, lower_plain, {"fwidth($)", .flags = FORM_CONVERGENT}},
    {OpFwidthFine, lower_plain, {"fwidth($)", .flags = FORM_CONVERGENT}},
    {OpFwidthCoarse, lower_plain, {"fwidth($)", .flags = FORM_CONVERGENT}},
    {OpDemoteToHelperInvocation, lower_demote},
    {OpIsHelperInvocationEXT, lower_plain, {"simd_is_helper_thread()", .flags = FORM_READS}, .feature = FeatureDemote},
    {0},
};
