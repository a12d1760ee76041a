// Types and constants.
#include <math.h>

#include "base/bits.h"
#include "builder/draft.h"

smelt_id smelt_build_void_type(smelt_builder *builder) {
    BEGIN_CALL(builder, 0);
    return draft_add(builder, OpTypeVoid, 0, NULL, 0);
}

smelt_id smelt_build_bool_type(smelt_builder *builder) {
    BEGIN_CALL(builder, 0);
    return draft_add(builder, OpTypeBool, 0, NULL, 0);
}

smelt_id smelt_build_int_type(smelt_builder *builder, uint32_t width, uint32_t is_signed) {
    BEGIN_CALL(builder, 0);
    return ADD(builder, OpTypeInt, 0, width, is_signed && !builder->is_kernel);
}

smelt_id smelt_build_float_type(smelt_builder *builder, uint32_t width) {
    BEGIN_CALL(builder, 0);
    return ADD(builder, OpTypeFloat, 0, width);
}

smelt_id smelt_build_vector_type(smelt_builder *builder, smelt_id component, uint32_t count) {
    BEGIN_CALL(builder, 0);
    return ADD(builder, OpTypeVector, 0, draft_get_type(builder, component)->id, count);
}

smelt_id smelt_build_pointer_type(smelt_builder *builder, const char *storage_class, smelt_id pointee) {
    BEGIN_CALL(builder, 0);
    uint32_t storage = draft_enumerant(builder, KindStorageClass, storage_class);
    return ADD(builder, OpTypePointer, 0, storage, draft_get_type(builder, pointee)->id);
}

smelt_id smelt_build_array_type(smelt_builder *builder, smelt_id element, smelt_id length, uint32_t stride) {
    BEGIN_CALL(builder, 0);
    element = draft_get_type(builder, element)->id;
    if (length) length = draft_get(builder, length)->id;
    // The key has three parts, so the first two are given a number.
    uint32_t *shape = map_at(builder->arena, &builder->array_shapes, map_key(element, length));
    if (!*shape) *shape = builder->array_shapes.count;
    Id *array = map_at(builder->arena, &builder->arrays, map_key(*shape, stride));
    if (*array) return *array;
    *array = length ? ADD(builder, OpTypeArray, 0, element, length) : ADD(builder, OpTypeRuntimeArray, 0, element);
    if (stride) draft_decorate(builder, *array, DecorationArrayStride, stride);
    return *array;
}

smelt_id smelt_build_struct_type(smelt_builder *builder, const smelt_id *members, const uint32_t *offsets,
                                 size_t count) {
    BEGIN_CALL(builder, 0);
    gather_first(builder, members, count);
    for (uint32_t i = 0; i < count; i++) draft_get_type(builder, members[i]);
    Id type = add_gathered(builder, OpTypeStruct, 0);
    for (uint32_t i = 0; offsets && i < count; i++) {
        ADD(builder, OpMemberDecorate, 0, type, i, DecorationOffset, offsets[i]);
    }
    return type;
}

static const Definition *scalar_of(Draft *draft, Id type) {
    const Definition *whole = draft_get_type(draft, type);
    return whole->op == OpTypeVector ? draft_get(draft, operand_of(whole, TYPE_ELEMENT)) : whole;
}

void append_number(Draft *draft, Words *to, const Definition *type, uint64_t bits) {
    uint32_t width = operand_of(type, NUMBER_WIDTH);
    bool is_signed = type->op == OpTypeInt && operand_of(type, INT_SIGNEDNESS);
    bits = is_signed ? (uint64_t)sign_extend(bits, width) : truncate_bits(bits, width);
    append_words(draft->arena, to, (const uint32_t[]){(uint32_t)bits, (uint32_t)(bits >> 32)}, width > 32 ? 2 : 1);
}

static Id add_number(Draft *draft, const Definition *type, uint64_t bits) {
    gather_first(draft, NULL, 0);
    append_number(draft, &draft->scratch, type, bits);
    return add_gathered(draft, OpConstant, type->id);
}

static Id splat(Draft *draft, Id type, Id scalar) {
    const Definition *whole = draft_get(draft, type);
    if (whole->op != OpTypeVector) return scalar;
    uint32_t count = operand_of(whole, TYPE_LENGTH);
    EXPECT(draft, count < MAX_INSTRUCTION_WORDS, "a vector cannot have %u components", count);
    gather_first(draft, NULL, 0);
    for (uint32_t i = 0; i < count; i++) gather(draft, &scalar, 1);
    return add_gathered(draft, OpConstantComposite, type);
}

smelt_id smelt_build_integer(smelt_builder *builder, smelt_id type, uint64_t value) {
    BEGIN_CALL(builder, 0);
    const Definition *scalar = scalar_of(builder, type);
    if (scalar->op == OpTypeBool) {
        return splat(builder, type, draft_add(builder, value ? OpConstantTrue : OpConstantFalse, scalar->id, NULL, 0));
    }
    uint32_t width = scalar->op == OpTypeInt ? operand_of(scalar, NUMBER_WIDTH) : 0;
    EXPECT(builder, width && width <= 64, "%%%u is not a type of bools or of integers of up to 64 bits", type);
    return splat(builder, type, add_number(builder, scalar, value));
}

// The nearest IEEE 754 float, with ties to even. Each step is exact, so the caller's rounding mode has no say.
static uint64_t nearest_float(double value, uint32_t width) {
    enum { DOUBLE_FRACTION_BITS = 52 };
    uint64_t bits = (DoubleBits){value}.bits;
    if (width == 64) return bits;
    int fraction_bits = width == 16 ? 10 : 23, least_exponent = width == 16 ? -14 : -126;
    uint64_t sign = bits >> 63 << (width - 1), unit = (uint64_t)1 << fraction_bits;
    uint64_t infinite = ((uint64_t)1 << (width - 1)) - unit;
    if (isinf(value)) return sign | infinite;
    if (isnan(value)) return sign | infinite | unit / 2 | (bits >> (DOUBLE_FRACTION_BITS - fraction_bits)) % unit;
    int exponent = value == 0 ? least_exponent : MAX(ilogb(value), least_exponent);
    double scaled = ldexp(fabs(value), fraction_bits - exponent);
    uint64_t significand = (uint64_t)(scaled - remainder(scaled, 1));
    return sign | MIN((uint64_t)(exponent - least_exponent) * unit + significand, infinite);
}

smelt_id smelt_build_real(smelt_builder *builder, smelt_id type, double value) {
    BEGIN_CALL(builder, 0);
    const Definition *scalar = scalar_of(builder, type);
    bool is_ieee = scalar->op == OpTypeFloat && scalar->count <= FLOAT_ENCODING;
    uint32_t width = is_ieee ? operand_of(scalar, NUMBER_WIDTH) : 0;
    EXPECT(builder, IS_ONE_OF(width, 16, 32, 64), "%%%u is not a type of floats of 16, 32 or 64 bits", type);
    return splat(builder, type, add_number(builder, scalar, nearest_float(value, width)));
}

smelt_id smelt_build_spec_constant(smelt_builder *builder, uint32_t spec_id, smelt_id default_value) {
    BEGIN_CALL(builder, 0);
    const Definition *value = draft_get(builder, default_value);
    EXPECT(builder, IS_ONE_OF(value->op, OpConstant, OpConstantTrue, OpConstantFalse), "%%%u is not a scalar constant",
           default_value);
    Op op = value->op == OpConstant       ? OpSpecConstant
            : value->op == OpConstantTrue ? OpSpecConstantTrue
                                          : OpSpecConstantFalse;
    gather_first(builder, value->operands.code->words.data + value->operands.offset, value->count);
    Id constant = add_gathered(builder, op, value->type);
    draft_decorate(builder, constant, DecorationSpecId, spec_id);
    return constant;
}
