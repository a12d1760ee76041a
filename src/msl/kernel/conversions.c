// Conversions that saturate or that choose their rounding, in terms of those that do neither.
#include <math.h>

#include "msl/kernel/kernel.h"

typedef struct Conversion {
    Builder builder;
    Id value, type, truth; // the operand, the result's type, and the type of a comparison
    bool from_signed, to_signed;
} Conversion;

static uint64_t largest(uint32_t width, bool has_sign) { return truncate_bits(UINT64_MAX, width - has_sign); }

// Halves are compared and rounded as floats, which hold all the integers' limits.
static Id build_float(Builder *builder, Id value) {
    Module *module = builder->module;
    Id type = type_like(module, ir_type_id(module, value), type_float(module, 32));
    return type == ir_type_id(module, value) ? value : BUILD(builder, OpFConvert, type, value);
}

// ---- To integers ----

static Id saturate_integer(Conversion *conversion) {
    Builder *builder = &conversion->builder;
    Module *module = builder->module;
    Id value = conversion->value, from = ir_type_id(module, value);
    uint32_t width = type_width(module, from), wanted = type_width(module, conversion->type);
    uint64_t high = largest(wanted, conversion->to_signed);
    if (conversion->from_signed && (!conversion->to_signed || wanted < width)) {
        Id low = constant_splat(module, from, conversion->to_signed ? ~high : 0);
        value = build_opencl(builder, OpenclSMax, from, WORDS(value, low));
    }
    if (high < largest(width, conversion->from_signed)) {
        value = build_opencl(builder, conversion->from_signed ? OpenclSMin : OpenclUMin, from,
                             WORDS(value, constant_splat(module, from, high)));
    }
    if (width == wanted) return value;
    return BUILD(builder, conversion->from_signed ? OpSConvert : OpUConvert, conversion->type, value);
}

// Of a float, against the range of an integer type. A NaN is none of the three.
typedef struct Fit {
    Id is_below, is_beyond;
    Id inside; // the float as that type if it fits, else 0
} Fit;

static Fit build_fit(Conversion *conversion, Id value, Id integer, bool has_sign) {
    Builder *builder = &conversion->builder;
    Module *module = builder->module;
    Id type = ir_type_id(module, value), truth = conversion->truth;
    float limit = ldexpf(1, (int)type_width(module, integer) - has_sign);
    Id low = constant_real(module, type, has_sign ? -limit : 0), beyond = constant_real(module, type, limit);
    Fit fit = {BUILD(builder, OpFOrdLessThan, truth, value, low)};
    fit.is_beyond = BUILD(builder, OpFOrdGreaterThanEqual, truth, value, beyond);
    Id fits = BUILD(builder, OpFOrdGreaterThanEqual, truth, value, low);
    fits = BUILD(builder, OpLogicalAnd, truth, fits, BUILD(builder, OpLogicalNot, truth, fit.is_beyond));
    value = BUILD(builder, OpSelect, type, fits, value, constant_null(module, type));
    fit.inside = BUILD(builder, has_sign ? OpConvertFToS : OpConvertFToU, integer, value);
    return fit;
}

static Id float_to_integer(Conversion *conversion, FPRoundingMode rounding, bool saturates) {
    static const OpenclOp rounders[] = {
        [FPRoundingModeRTE] = OpenclRint, [FPRoundingModeRTP] = OpenclCeil, [FPRoundingModeRTN] = OpenclFloor};
    Builder *builder = &conversion->builder;
    Module *module = builder->module;
    Id value = build_float(builder, conversion->value), type = conversion->type;
    if (rounding != FPRoundingModeRTZ)
        value = build_opencl(builder, rounders[rounding], ir_type_id(module, value), WORDS(value));
    if (!saturates) return BUILD(builder, conversion->to_signed ? OpConvertFToS : OpConvertFToU, type, value);
    uint64_t high = largest(type_width(module, type), conversion->to_signed);
    Fit fit = build_fit(conversion, value, type, conversion->to_signed);
    value = BUILD(builder, OpSelect, type, fit.is_beyond, constant_splat(module, type, high), fit.inside);
    if (!conversion->to_signed) return value;
    return BUILD(builder, OpSelect, type, fit.is_below, constant_splat(module, type, ~high), value);
}

// ---- To floats ----

// Of the nearest float, against the exact value.
typedef struct Error {
    Id is_under, is_over;
} Error;

static Error build_error(Conversion *conversion, Id nearest) {
    Builder *builder = &conversion->builder;
    Id exact = conversion->value, from = ir_type_id(builder->module, exact), truth = conversion->truth;
    nearest = build_float(builder, nearest);
    if (!type_is_integer(builder->module, from)) {
        exact = build_float(builder, exact);
        Id is_under = BUILD(builder, OpFOrdLessThan, truth, nearest, exact);
        return (Error){is_under, BUILD(builder, OpFOrdGreaterThan, truth, nearest, exact)};
    }
    Fit fit = build_fit(conversion, nearest, from, conversion->from_signed);
    Op less = conversion->from_signed ? OpSLessThan : OpULessThan;
    Id is_under = BUILD(builder, less, truth, fit.inside, exact),
       is_over = BUILD(builder, less, truth, exact, fit.inside);
    Id is_outside = BUILD(builder, OpLogicalOr, truth, fit.is_below, fit.is_beyond);
    is_under = BUILD(builder, OpSelect, truth, is_outside, fit.is_below, is_under);
    return (Error){is_under, BUILD(builder, OpSelect, truth, is_outside, fit.is_beyond, is_over)};
}

// Rounds to nearest, and takes the neighbour where that went the wrong way.
static Id round_to_float(Conversion *conversion, Op op, FPRoundingMode rounding) {
    Builder *builder = &conversion->builder;
    Module *module = builder->module;
    Id type = conversion->type, truth = conversion->truth, word = type_int_like(module, type, type_width(module, type));
    Id nearest = BUILD(builder, op, type, conversion->value), bits = BUILD(builder, OpBitcast, word, nearest);
    Error error = build_error(conversion, nearest);
    Id is_negative = BUILD(builder, OpSLessThan, truth, bits, constant_null(module, word));
    Id outward = constant_splat(module, word, 1), inward = constant_splat(module, word, UINT64_MAX), step = inward,
       is_wrong;
    if (rounding == FPRoundingModeRTZ) {
        is_wrong = BUILD(builder, OpSelect, truth, is_negative, error.is_under, error.is_over);
    } else {
        bool is_up = rounding == FPRoundingModeRTP;
        is_wrong = is_up ? error.is_under : error.is_over;
        step = BUILD(builder, OpSelect, word, is_negative, is_up ? inward : outward, is_up ? outward : inward);
    }
    Id neighbour = BUILD(builder, OpBitcast, type, BUILD(builder, OpIAdd, word, bits, step));
    return BUILD(builder, OpSelect, type, is_wrong, neighbour, nearest);
}

void expand_conversion(Module *module, Inst *inst) {
    Op op = inst->op;
    const uint32_t *rounding = ir_decoration(module, inst->id, DecorationFPRoundingMode);
    bool saturates = op == OpSatConvertSToU || op == OpSatConvertUToS ||
                     ir_decoration(module, inst->id, DecorationSaturatedConversion);
    if (!rounding && !saturates) return;
    Conversion conversion = {builder_before(module, inst),
                             inst->operands[0],
                             inst->type,
                             type_like(module, inst->type, type_bool(module)),
                             op == OpSConvert || op == OpSatConvertSToU || op == OpConvertSToF,
                             op == OpSConvert || op == OpSatConvertUToS || op == OpConvertFToS};
    bool touches_double = is_double(module, inst->type) || is_double(module, ir_type_id(module, conversion.value));
    Id result = 0;
    if (op == OpConvertFToS || op == OpConvertFToU) {
        result = float_to_integer(&conversion, rounding ? *rounding : FPRoundingModeRTZ, saturates);
    } else if (op == OpConvertSToF || op == OpConvertUToF || op == OpFConvert) {
        if (rounding && *rounding != FPRoundingModeRTE && !touches_double)
            result = round_to_float(&conversion, op, *rounding);
    } else if (saturates && type_is_integer(module, inst->type) && !is_pointer(module, conversion.value)) {
        result = saturate_integer(&conversion);
    }
    ir_remove_decoration(module, inst->id, DecorationFPRoundingMode);
    ir_remove_decoration(module, inst->id, DecorationSaturatedConversion);
    if (result) ir_rewrite(module, inst, OpCopyObject, WORDS(result));
}
