// Conversions between numbers, and casts of their bits.
#include "msl/raise/rules.h"

static void lower_conversion(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    Builder builder = builder_before(module, inst);
    Id value = inst->operands[0];
    bool has_sign = rule->sign == AsSigned;
    const uint32_t *rounding = ir_decoration(module, inst->id, DecorationFPRoundingMode);
    if (rounding && *rounding != FPRoundingModeRTE)
        refuse(msl, inst, "Metal converts floats only by rounding to nearest");
    if (type_is_integer(module, ir_type_id(module, value))) value = build_signed(&builder, value, has_sign);
    else if (type_with_sign(module, inst->type, has_sign) != inst->type)
        value = build_convert(&builder, type_with_sign(module, inst->type, has_sign), value);
    ir_rewrite(module, inst, OpMslConvert, WORDS(value));
}

static void lower_bitcast(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    Builder builder = builder_before(module, inst);
    Id value = inst->operands[0], number = is_pointer(module, value) ? inst->type : ir_type_id(module, value);
    if (is_pointer(module, value) != is_pointer(module, inst->id) &&
        type_width(module, number) * type_components(module, number) != 64) {
        refuse(msl, inst, "an address in Metal has 64 bits, and cannot be cast to or from any other number of them");
    } else if (is_pointer(module, value) && is_pointer(module, inst->id)) {
        become_form(msl, inst, (Form){"(@)$", Unary}, WORDS(value));
    } else if (is_pointer(module, inst->id)) {
        Id address = BUILD_LOWERED(msl, &builder, OpBitcast, type_int(module, 64, false), value);
        become_form(msl, inst, (Form){"reinterpret_cast<@>($)"}, WORDS(address));
    } else {
        if (is_pointer(module, value))
            value = BUILD_LOWERED(msl, &builder, OpConvertPtrToU, type_int(module, 64, false), value);
        Id from = ir_type_id(module, value);
        if (type_with_sign(module, from, is_signed(module, inst->type)) == inst->type)
            become_value(msl, inst, build_convert(&builder, inst->type, value));
        else become_form(msl, inst, rule->form, WORDS(value));
    }
}

static void lower_quantize(Msl *msl, Inst *inst, const Rule *rule) {
    Id half = type_like(msl->module, inst->type, type_float(msl->module, 16));
    become_form(msl, inst, rule->form, WORDS(half, inst->operands[0]));
}

const Rule conversion_rules[] = {
    {OpConvertFToS, lower_conversion, .sign = AsSigned},
    {OpConvertFToU, lower_conversion, .sign = AsUnsigned},
    {OpConvertSToF, lower_conversion, .sign = AsSigned},
    {OpConvertUToF, lower_conversion, .sign = AsUnsigned},
    {OpSConvert, lower_conversion, .sign = AsSigned},
    {OpUConvert, lower_conversion, .sign = AsUnsigned},
    {OpFConvert, lower_conversion},
    {OpBitcast, lower_bitcast, {"as_type<@>($)"}},
    {OpQuantizeToF16, lower_quantize, {"smelt_quantize<$>($)", .helper = HelperQuantize}},
    {0},
};
