// Gives a result to the arithmetic that C++ leaves undefined. A divisor that would trap counts as 1, a shift counts
// modulo the width, and conversion from float saturates and takes NaN to 0.
#include <math.h>

#include "msl/raise/robust.h"

enum { LEFT, RIGHT };
enum { FLOAT_DIGITS = 24 };

// Whether each component is a constant from `least` to `most`.
static bool is_within(Module *module, Id value, uint64_t least, uint64_t most) {
    uint32_t count = type_components(module, ir_type_id(module, value));
    for (uint32_t i = 0; i < count; i++) {
        uint64_t bits;
        if (!constant_value(module, count > 1 ? constant_part(module, value, i) : value, &bits)) return false;
        if (bits < least || bits > most) return false;
    }
    return true;
}

static Id build_equals(Builder *builder, Id value, uint64_t bits) {
    Module *module = builder->module;
    return build_comparison(builder, OpIEqual, value, constant_splat(module, ir_type_id(module, value), bits));
}

static void define_division(Module *module, Inst *inst, bool is_signed) {
    Id divisor = inst->operands[RIGHT], type = ir_type_id(module, divisor);
    uint32_t width = type_width(module, type);
    uint64_t all_ones = truncate_bits(UINT64_MAX, width);
    if (is_within(module, divisor, 1, all_ones - is_signed)) return;
    Builder builder = builder_before(module, inst);
    Id traps = build_equals(&builder, divisor, 0), truth = ir_type_id(module, traps);
    if (is_signed) {
        Id is_least = build_equals(&builder, inst->operands[LEFT], (uint64_t)1 << (width - 1));
        Id overflows = BUILD(&builder, OpLogicalAnd, truth, is_least, build_equals(&builder, divisor, all_ones));
        traps = BUILD(&builder, OpLogicalOr, truth, traps, overflows);
    }
    inst->operands[RIGHT] = BUILD(&builder, OpSelect, type, traps, constant_splat(module, type, 1), divisor);
}

static void define_shift(Module *module, Inst *inst) {
    Id amount = inst->operands[RIGHT], type = ir_type_id(module, amount);
    uint32_t most = type_width(module, inst->type) - 1;
    if (is_within(module, amount, 0, most)) return;
    Builder builder = builder_before(module, inst);
    inst->operands[RIGHT] = BUILD(&builder, OpBitwiseAnd, type, amount, constant_splat(module, type, most));
}

static void define_conversion(Module *module, Inst *inst, bool is_signed) {
    Builder builder = builder_before(module, inst);
    Id value = inst->operands[0], type = type_like(module, inst->type, type_float(module, 32));
    if (type_width(module, ir_type_id(module, value)) != 32) value = BUILD(&builder, OpFConvert, type, value);

    uint32_t digits = type_width(module, inst->type) - is_signed;
    uint64_t greatest = truncate_bits(UINT64_MAX, digits);
    uint64_t greatest_float = greatest - (digits > FLOAT_DIGITS ? greatest >> FLOAT_DIGITS : 0);
    Id low = constant_real(module, type, is_signed ? -ldexpf(1, (int)digits) : 0);
    Id high = constant_real(module, type, (float)greatest_float);
    Id is_nan = BUILD(&builder, OpIsNan, type_like(module, type, type_bool(module)), value);
    Id number = BUILD(&builder, OpSelect, type, is_nan, constant_splat(module, type, 0), value);
    inst->operands[0] = build_glsl(&builder, GlslFClamp, type, WORDS(number, low, high));
    if (greatest_float == greatest) return;
    Id converted = BUILD(&builder, inst->op, inst->type, inst->operands[0]);
    Id is_above = build_comparison(&builder, OpFOrdGreaterThan, value, high);
    ir_rewrite(module, inst, OpSelect, WORDS(is_above, constant_splat(module, inst->type, greatest), converted));
}

void define_arithmetic(Msl *msl, Routine *routine) {
    Module *module = msl->module;
    FOR_EACH_INST_IN(inst, module, routine->function) {
        switch (inst->op) {
        case OpUDiv:
        case OpUMod: define_division(module, inst, false); break;
        case OpSDiv:
        case OpSRem:
        case OpSMod: define_division(module, inst, true); break;
        case OpShiftLeftLogical:
        case OpShiftRightLogical:
        case OpShiftRightArithmetic: define_shift(module, inst); break;
        case OpConvertFToU:
        case OpConvertFToS: define_conversion(module, inst, inst->op == OpConvertFToS); break;
        default: break;
        }
    }
}
